package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/base/retry"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/formats/perf"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/traffic"
)

const (
	// A load is over once the page has made no request for quietTime.
	quietTime    = time.Second
	quietTimeout = 15 * time.Second
	// traceTime is kept for reading the trace.
	traceTime = 12 * time.Second
	// noticeable is the duration in milliseconds from which a probe mentions a handler.
	noticeable = 100
)

type perfArgs struct {
	Action string `json:"action" enum:"load,start,stop" doc:"load (default) reloads; or start, act, then stop"`
	Path   string `json:"path" doc:"Save the trace to this new file"`
	Common
}

var perfTool = define("browser_perf", acts,
	"Measure LCP, CLS, INP, long tasks and render-blocking requests, with their causes.", measure)

func measure(c *call, args perfArgs) error {
	if args.Action == "stop" {
		if err := c.Use(control.Read); err != nil {
			return err
		}
		return finishMeasuring(c, args.Path, false)
	}
	if err := c.Use(control.Act); err != nil {
		return err
	}
	if err := c.Read(c.Page.Tracer.Start); err != nil {
		return err
	}
	if args.Action == "start" {
		c.reply.say(c.header(),
			"Measuring. Act or navigate, then call again with action stop. Meanwhile actions do not wait for the page's timers.")
		if args.Path != "" {
			c.reply.say("Give the path then.")
		}
		return nil
	}
	defer c.Page.Tracer.Drop()
	if err := c.StartNavigation("reload", ""); err != nil {
		return err
	}
	c.Last().Op = "perf"
	if _, err := c.Arrive(); err != nil || c.Last().After.Dialog != nil {
		return c.report(nil, err)
	}
	if !awaitQuiet(c) {
		c.reply.say("The page was still loading when the measurement ended.")
	}
	return finishMeasuring(c, args.Path, true)
}

// awaitQuiet runs nothing in the page.
func awaitQuiet(c *call) bool {
	deadline, _ := c.Ctx.Deadline()
	ctx, done := c.briefly(min(quietTimeout, time.Until(deadline)-traceTime))
	defer done()
	since := time.Now()
	loading := func(r traffic.Request) bool {
		return c.isPresent(r.Visit) && !r.Streams() && !r.Recurring && (r.Ended.IsZero() || r.Ended.After(since))
	}
	return retry.Until(retry.Every(ctx, quietTime/20), func(time.Duration) (bool, error) {
		if requests, _ := c.Page.Requests().After(0); !c.Page.State().Loaded || slices.ContainsFunc(requests, loading) {
			since = time.Now()
		}
		return time.Since(since) >= quietTime, nil
	}) == nil
}

func finishMeasuring(c *call, path string, ofLoad bool) error {
	var document *page.Document
	if err := c.Read(func(ctx context.Context) (err error) {
		if document, err = c.Page.Main(ctx); err == nil {
			// An interaction is only timed once it has been drawn.
			err = action.NextChange(ctx, c.Page)
		}
		return err
	}); err != nil {
		return err
	}
	trace, err := c.Page.Tracer.Stop(c.Ctx)
	if err != nil {
		return err
	}
	report, err := perf.Read(trace, string(document.Frame.ID))
	if err != nil {
		return fault.New(fault.BrowserUnavailable, "The browser's trace could not be read (%w). Measure again.", err)
	}
	if ofLoad {
		// The others belong to the previous page.
		report.Tasks = slices.DeleteFunc(report.Tasks, func(task perf.Task) bool { return task.Start < 0 })
	}
	c.LearnSecrets(c.Ctx, c.Page)
	c.reply.limit = perfLimit
	c.reply.say(c.header())
	if path != "" {
		err = saveTrace(c, path, trace)
	}
	sayReport(c, document, report)
	return err
}

func saveTrace(c *call, path string, trace []byte) error {
	count := 0
	masked, err := perf.Masked(trace, func(text string) string {
		safe := c.Redactor.Text(text)
		count += strings.Count(safe, redact.Mask)
		return safe
	})
	if err == nil {
		path, err = c.Save(path, masked)
	}
	if err != nil {
		return step.Explained(fault.CodeOf(err), fault.NoAdvice,
			"The page was measured, but the trace was not saved. %s", fault.MessageOf(err))
	}
	c.reply.say(fmt.Sprintf("Saved %s (%d bytes)", path, len(masked)), maskedNote(count))
	return nil
}

// watchForBlocking profiles the page's scripts until the returned function is called. That function returns a line
// naming a handler that blocked the page.
func watchForBlocking(c *call) func() string {
	if c.Tab.Kind == driver.Personal {
		// Chromium gives an extension no Profiler domain.
		return func() string {
			return "blocked: not measured in the person's browser; use browser_perf with start and stop"
		}
	}
	sampled := c.Page
	ctx, done := c.briefly(objectsTimeout)
	defer done()
	stop := sampled.Tracer.Profile(ctx)
	return func() string {
		guarded, unguard := sampled.Guard(c.Ctx)
		defer unguard()
		ctx, cancel := context.WithTimeout(guarded, objectsTimeout)
		defer cancel()
		profile := stop(ctx)
		if profile == nil || c.Page != sampled {
			return ""
		}
		task := perf.Longest(profile, page.TimerFunctions)
		if task.Duration < noticeable {
			return ""
		}
		places, done := c.places()
		defer done()
		return fmt.Sprintf("blocked: script held the page for %.0f ms: %s", task.Duration, causesOf(places, task))
	}
}
