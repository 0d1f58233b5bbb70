package tools

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/formats/perf"
	"pillion/backend/internal/formats/stack"
	"pillion/backend/internal/tab/page"
)

const (
	perfLimit = 2000
	// worstFew is how many of each kind a report names.
	worstFew = 3
)

// rating uses the bounds of the Core Web Vitals.
func rating(value, good, poor float64) string {
	switch {
	case value <= good:
		return "good"
	case value <= poor:
		return "needs improvement"
	}
	return "poor"
}

func sayReport(c *call, document *page.Document, report perf.Report) {
	places, done := c.places()
	defer done()
	ctx, cancel := c.briefly(sourceMapsTimeout)
	defer cancel()
	element := func(node page.Node) string { return sketch(ctx, c, document, node) }

	rows := []string{quote.Cut(c.inForce(c.Tab, nil), 200)}
	switch lcp := report.LCP; {
	case lcp.Time > 0:
		rows = append(rows, fmt.Sprintf("LCP %.0f ms (%s): %s; first paint of content at %.0f ms",
			lcp.Time, rating(lcp.Time, 2500, 4000), element(lcp.Node), report.FCP))
	case report.Navigated:
		rows = append(rows, "LCP: nothing was painted, or the tab was hidden")
	default:
		rows = append(rows, "LCP: no page loaded; use action load")
	}
	rows = append(rows, fmt.Sprintf("CLS %.3f (%s)", report.CLS, rating(report.CLS, 0.1, 0.25)))
	for _, move := range report.Moved[:min(len(report.Moved), worstFew)] {
		rows = append(rows, fmt.Sprintf("  %s moved%s at %.0f ms", element(move.Node), distance(move), move.At))
	}
	if inp := report.INP; report.Interactions > 0 {
		rows = append(rows,
			fmt.Sprintf("INP %.0f ms (%s) of %d interactions: "+
				"%s on %s waited %.0f ms, ran handlers for %.0f, and took %.0f to draw",
				inp.Duration, rating(inp.Duration, 200, 500), report.Interactions, plain(inp.Type), element(inp.Node),
				inp.Delay, inp.Handlers, max(0, inp.Duration-inp.Delay-inp.Handlers)))
	} else {
		rows = append(rows, "INP: no click or key; use action start, act, then stop")
	}
	if report.Navigated {
		rows = append(rows, fmt.Sprintf("render-blocking requests: %d", len(report.Blocking)))
	}
	for _, request := range report.Blocking[:min(len(report.Blocking), worstFew)] {
		rows = append(rows,
			fmt.Sprintf("  %s %.0f ms", quote.Cut(places.name(stack.Frame{URL: request.URL}), 80), request.Duration))
	}
	rows = append(rows, fmt.Sprintf("long tasks: %d", len(report.Tasks)))
	for _, task := range report.Tasks[:min(len(report.Tasks), worstFew)] {
		rows = append(rows, fmt.Sprintf("  %.0f ms at %.0f ms: %s", task.Duration, task.Start, causesOf(places, task)))
	}
	c.reply.say(rows...)
}

func sketch(ctx context.Context, c *call, document *page.Document, node page.Node) string {
	selector, text := document.Sketch(ctx, node)
	if selector == "" {
		return "an element that has gone"
	}
	if selector = plain(quote.Cut(selector, 40)); text == "" {
		return selector
	}
	return selector + " " + quote.Text(quote.Cut(c.Redactor.Text(text), 40))
}

func distance(move perf.Move) (text string) {
	for _, axis := range []struct {
		by          float64
		back, ahead string
	}{{move.Down, "up", "down"}, {move.Right, "left", "right"}} {
		if axis.by <= -1 {
			axis.ahead = axis.back
		}
		if math.Abs(axis.by) >= 1 {
			text += fmt.Sprintf(" %.0f px %s", math.Abs(axis.by), axis.ahead)
		}
	}
	return text
}

// causesOf names what took a fifth of a task or more, and always its costliest function.
func causesOf(places places, task perf.Task) string {
	var causes []string
	costs, total := task.Functions(places.maps.Originals), 0.0
	for _, cost := range costs {
		total += cost.Time
	}
	for i, cost := range costs {
		if i == 0 && cost.Time < total/2 {
			causes = append(causes, fmt.Sprintf("%.0f ms in %d functions, of which %.0f ms at %s",
				total, len(costs), cost.Time, places.line(cost.Frame, 60)))
		} else if i == 0 {
			causes = append(causes, fmt.Sprintf("%.0f ms at %s", cost.Time, places.line(cost.Frame, 60)))
		} else if i == 1 && cost.Time >= task.Duration/5 {
			causes = append(causes, fmt.Sprintf("%.0f ms at %s", cost.Time, places.name(cost.Frame)))
		}
	}
	if task.Rendering >= task.Duration/5 {
		causes = append(causes, fmt.Sprintf("%.0f ms of style, layout and paint", task.Rendering))
	}
	if task.Parsing >= task.Duration/5 {
		causes = append(causes, fmt.Sprintf("%.0f ms parsing HTML", task.Parsing))
	}
	return cmp.Or(strings.Join(causes, "; "), "running or compiling script")
}
