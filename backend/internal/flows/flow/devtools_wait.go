package flow

import (
	"cmp"
	"maps"
	"math"

	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/tab/locator"
)

// longestWaitMs is the most that wait_for takes.
const longestWaitMs = 40_000

// satisfiedBy reports whether a waitForElement ends when this many elements match. Visible false negates the test.
func (r recorded) satisfiedBy(matches int) bool {
	count := *cmp.Or(r.Count, new(1))
	holds := matches >= count
	switch {
	case r.Operator == "<=":
		holds = matches <= count
	// The schema's default is "==" and its runner's is ">=", which for 0 would wait for nothing.
	case r.Operator == "==", r.Operator == "" && count == 0:
		holds = matches == count
	}
	return holds == *cmp.Or(r.Visible, new(true))
}

// wait describes its element in With, because a target must match exactly one.
func (in *importer) wait(r recorded, t locator.Locator) {
	none, one, many := r.satisfiedBy(0), r.satisfiedBy(1), r.satisfiedBy(math.MaxInt)
	inspects := len(r.Attributes)+len(r.Properties) > 0
	state := "visible"
	switch {
	case none && (one || many || inspects), inspects && !*cmp.Or(r.Visible, new(true)):
		in.note(r, "is left out: a flow can wait for an element to come or go, and not for a count, attribute or property.")
		return
	case none:
		state = "hidden"
	case !one || !many || inspects:
		in.note(r, "waits only for one such element to show: a flow cannot check a count, attribute or property.")
	}
	if css, _ := r.css(); t.Section != "" && css != "" {
		t.Selector = css
	} else if t.Section != "" {
		in.note(r, "looks at the whole page: a wait cannot be limited to %s.", quoted(t.Section))
	}
	with := map[string]any{"role": t.Role, "name": t.Name, "selector": t.Selector, "state": state}
	if t.Text != "" {
		with["text"] = pattern.Literal(r.text())
	}
	maps.DeleteFunc(with, func(_ string, value any) bool { return value == "" })
	if r.Timeout > 0 {
		with["timeoutMs"] = math.Ceil(min(r.Timeout, longestWaitMs))
	}
	if r.Timeout > longestWaitMs {
		in.note(r, "waits for %d ms, the most that a flow can.", longestWaitMs)
	}
	in.keep(r, Step{Op: WaitFor, With: with})
}
