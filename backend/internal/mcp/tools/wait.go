package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/retry"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
	"pillion/backend/internal/tab/snapshot"
)

const (
	defaultWait = 10 * time.Second
	longestWait = 40 * time.Second
	// lookLimit lets one check of a slow page finish, however short the wait.
	lookLimit = 2 * time.Second
	idleAfter = 500 * time.Millisecond
)

type waitArgs struct {
	Text        string `json:"text" is:"words" doc:"Text to appear; with state, the target's text"`
	Gone        string `json:"gone" is:"words" doc:"Text to disappear"`
	URL         string `json:"url" is:"words" doc:"Exact URL; * matches anything"`
	URLIncludes string `json:"urlIncludes"`
	URLChanged  bool   `json:"urlChanged" doc:"From the URL in your last reply"`
	Load        string `json:"load" enum:"load|true|complete,domcontentloaded,networkidle,|false"`
	step.Described
	State     string `json:"state" enum:"visible,hidden,enabled" doc:"Of the target; default visible"`
	TimeoutMs int    `json:"timeoutMs" doc:"Default 10000, at most 40000"`
	Common
}

var waitTool = define("browser_wait", reads, "Wait until every given condition holds, then return what changed.", wait)

func (a waitArgs) plan(plan *step.Plan) {
	if target := cmp.Or(a.Text, a.Name, a.Label, a.Placeholder); target != "" && a.State != "hidden" {
		plan.Op, plan.Subject = "wait_for", target
	} else if gone := cmp.Or(a.Gone, target); gone != "" {
		plan.Op, plan.Subject = "wait_gone", gone
	} else if address := cmp.Or(a.URL, a.URLIncludes); address != "" {
		plan.Op, plan.Subject = "wait_url", address
	}
}

// condition is one thing to wait for.
type condition struct {
	name string
	met  func(context.Context) (bool, error)
}

func timeoutOf(timeoutMs int) time.Duration {
	if timeoutMs <= 0 {
		return defaultWait
	}
	return min(time.Duration(timeoutMs)*time.Millisecond, longestWait)
}

func wait(c *call, args waitArgs) error {
	if len(conditionsOf(c, args, "")) == 0 {
		return fault.Invalid(
			"Give a condition to wait for: text, gone, url, urlIncludes, urlChanged, load, or a target with state.")
	}
	if err := c.Use(control.Read); err != nil {
		return err
	}
	c.RecordTarget(args.Ref)
	conditions := conditionsOf(c, args, cmp.Or(c.ShownURL(), c.Page.State().URL))
	timeout := min(timeoutOf(args.TimeoutMs), longestWait-time.Since(c.Began))
	unmet, err := awaitAll(c, conditions, timeout)
	if err != nil {
		return err
	}
	if len(unmet) > 0 {
		return fault.New(fault.Timeout, "After %s, this did not hold: %s. The tab is %s. Take a snapshot, or wait again.",
			timeout.Round(time.Millisecond), strings.Join(unmet, "; "), c.describeTab(c.Tab))
	}
	c.reply.say("Every condition holds.")
	return c.showOrDialog(c.Changes)
}

func awaitAll(c *call, conditions []condition, timeout time.Duration) (unmet []string, err error) {
	guarded, unguard := c.Page.Guard(c.Ctx)
	defer unguard()
	ctx, cancel := context.WithTimeout(guarded, max(timeout, lookLimit))
	defer cancel()
	unmet = []string{"the page did not answer, or is still loading"}
	err = retry.Until(action.Changes(ctx, c.Page), func(waited time.Duration) (bool, error) {
		var now []string
		err := c.Ready(ctx)
		if err == nil {
			now, err = unmetOf(ctx, conditions)
		}
		if snapshot.Changing(err) {
			return false, nil
		} else if err == nil {
			unmet = now
		}
		return len(unmet) == 0 || waited > timeout, err
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return unmet, nil
	}
	return unmet, err
}

func unmetOf(ctx context.Context, conditions []condition) (unmet []string, err error) {
	for _, one := range conditions {
		met, err := one.met(ctx)
		if err != nil {
			return nil, err
		}
		if !met {
			unmet = append(unmet, one.name)
		}
	}
	return unmet, nil
}

func conditionsOf(c *call, args waitArgs, lastURL string) (all []condition) {
	add := func(given bool, name string, met func(context.Context) (bool, error)) {
		if given {
			all = append(all, condition{name, met})
		}
	}
	onState := func(given bool, name string, met func(page.State) bool) {
		add(given, name, func(context.Context) (bool, error) { return met(c.Page.State()), nil })
	}
	text, gone := quote.Squeeze(args.Text), quote.Squeeze(args.Gone)
	target := args.Target("")
	if !target.Given() && args.State != "" && args.State != "visible" {
		target, text = args.Target(text), ""
	}
	add(text != "", "text "+quote.Text(text), func(ctx context.Context) (bool, error) { return c.View.Shows(ctx, text) })
	add(gone != "", "gone "+quote.Text(gone), func(ctx context.Context) (bool, error) {
		shows, err := c.View.Shows(ctx, gone)
		return !shows, err
	})
	wanted := regexp.MustCompile("^" +
		strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSuffix(args.URL, "/")), `\*`, ".*") + "/?$")
	onState(args.URL != "", "url "+quote.Text(args.URL), func(state page.State) bool { return wanted.MatchString(state.URL) })
	onState(args.URLIncludes != "", "urlIncludes "+quote.Text(args.URLIncludes), func(state page.State) bool {
		return strings.Contains(state.URL, args.URLIncludes)
	})
	onState(args.URLChanged, "urlChanged", func(state page.State) bool { return state.URL != lastURL })
	onState(args.Load != "", "load "+args.Load, func(state page.State) bool {
		return state.Parsed && (args.Load == "domcontentloaded" ||
			state.Loaded && (args.Load == "load" || c.Page.Requests().IdleFor(idleAfter)))
	})
	state := cmp.Or(args.State, "visible")
	add(target.Given(), fmt.Sprintf("%s %s", cmp.Or(target.Ref, target.Description.String()), state),
		func(ctx context.Context) (bool, error) {
			return inState(ctx, c, target, state)
		})
	return all
}

// inState counts a target that matches nothing as hidden.
func inState(ctx context.Context, c *call, target action.Target, wanted string) (bool, error) {
	var states []script.State
	if target.Ref != "" {
		element, err := c.View.Resolve(ctx, target.Ref, true)
		if code := fault.CodeOf(err); (code == fault.StaleRef || code == fault.DocumentChanged) && wanted == "hidden" &&
			c.View.Knew(target.Ref) {
			return true, nil
		}
		if err != nil {
			return false, err
		}
		state, err := action.StateOf(ctx, element)
		if err != nil {
			return false, err
		}
		states = append(states, state)
	} else {
		matches, err := c.View.Find(ctx, target.Description)
		if err != nil {
			return false, err
		}
		for i, match := range matches {
			if target.Index == nil || *target.Index == i {
				states = append(states, script.State{Visible: match.Visible, Disabled: match.Disabled})
			}
		}
	}
	found := slices.ContainsFunc(states, func(state script.State) bool {
		return state.Visible && (wanted != "enabled" || !state.Disabled)
	})
	return found != (wanted == "hidden"), nil
}
