package snapshot

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pillion/backend/internal/base/quote"
)

const (
	maxRemovals = 12
	// maxRestless is the most lines shown of those that changed independently of the action.
	maxRestless = 4
	// A diff that replaces most of at least this many lines is harder to read than a snapshot.
	largeChange = 40
)

// Changed reports whether anything differs, other than the focus and what changes by itself.
func (c *Comparison) Changed() bool {
	return c.now == nil || slices.ContainsFunc(c.edits, func(e edit) bool { return !e.focusOnly() })
}

// Told omits an element from the diff if only its value changed and same reports that the reply already has that value.
func (c *Comparison) Told(ref string, same func(value string) bool) {
	for _, e := range c.edits {
		if known := c.view.memory.byKey[e.line.key]; known != nil && known.ref == ref && e.valueOnly() && same(e.line.Value) {
			c.told[e.line.key] = true
		}
	}
}

// news returns the edits, except those already in the reply and a loss of focus to another line.
func (c *Comparison) news() []edit {
	focusTaken := slices.ContainsFunc(c.edits, func(e edit) bool { return !e.focusOnly() || e.line.Has(stateFocused) })
	return slices.DeleteFunc(slices.Clone(c.edits), func(e edit) bool {
		return c.told[e.line.key] || focusTaken && e.focusOnly() && !e.line.Has(stateFocused)
	})
}

// Report returns the diff, or a snapshot when that is clearer, and records it as seen. With focus, a move of the
// keyboard focus alone counts as a change.
func (c *Comparison) Report(ctx context.Context, budget int, focus bool) (string, error) {
	v := c.view
	if c.now == nil || c.tooLarge(budget) {
		return c.snapshot(ctx, budget)
	}
	v.memory.beginRead()
	var rows []string
	switch {
	case !c.Changed() && c.Restyled:
		rows = []string{"The target looks different now: its class or picture changed, and no text did."}
	case !c.Changed() && (!focus || len(c.edits) == 0):
		rows = []string{NoChange(c.Open)}
	default:
		rows = c.write(c.news())
	}
	if len(c.restless) > 0 {
		shown := c.restless[max(0, len(c.restless)-maxRestless):]
		rows = append(rows, "… the page also changed by itself:")
		rows = append(rows, c.write(shown)...)
		if more := len(c.restless) - len(shown); more > 0 {
			rows = append(rows, fmt.Sprintf("… and %d more such lines: take a snapshot to see them", more))
		}
	}
	if c.overflow {
		rows = append(rows, "… more may have changed elsewhere on the page: use query or a snapshot")
	}
	if c.leftOut > v.leftOut {
		rows = append(rows, LeftOutNote)
	}
	v.window, v.stale, v.warned, v.leftOut = c.now, false, warningsIn(c.now.all()), c.leftOut
	v.landmarks.forgetChanged(c.now)
	v.acceptRedraws(c.now.all())
	return strings.Join(rows, "\n"), nil
}

// Fits reports whether Report would give a diff within a budget, and not a snapshot.
func (c *Comparison) Fits(budget int) bool { return c.now != nil && !c.tooLarge(budget) }

// snapshot stands in for a diff. If it is only a part of the page, what it lacks might be thought to be further on.
func (c *Comparison) snapshot(ctx context.Context, budget int) (string, error) {
	note := ""
	if removals := countRemovals(c.edits); removals > 0 {
		note = fmt.Sprintf("… %d lines that you saw were removed; this is the page now:\n", removals)
	} else if c.now == nil && c.view.window != nil {
		note = "… too much changed for a diff, and lines that you saw may have been removed; this is the page now:\n"
	}
	text, err := c.view.Snapshot(ctx, Options{Budget: budget - len(note), Collapse: true})
	if err == nil && c.view.Partial() {
		text = note + text
	}
	return text, err
}

func countRemovals(edits []edit) int {
	return len(slices.DeleteFunc(slices.Clone(edits), func(e edit) bool { return e.mark != removed }))
}

func (c *Comparison) tooLarge(budget int) bool {
	fresh, removals := 0, 0
	for _, e := range slices.Concat(c.edits, c.restless[max(0, len(c.restless)-maxRestless):]) {
		if e.mark == removed {
			if removals++; removals > maxRemovals {
				continue
			}
		} else {
			fresh++
		}
		budget -= e.line.cost() + len(" moved after=e1234567")
	}
	// What a filter leaves is worth more than what it took away.
	fewLeft := removals >= largeChange && removals > len(c.now.lines) && !c.now.partial()
	return budget < 2*noteRoom || fewLeft || fresh >= largeChange && fresh*3 > len(c.now.lines)*2
}

func (c *Comparison) write(edits []edit) (rows []string) {
	v := c.view
	edits, unlisted := fewRemovals(edits)
	base := 0
	for i, e := range edits {
		// A group of lines keeps its shape, without the indentation that it has in the page.
		if i == 0 || e.mark != edits[i-1].mark || e.mark == altered || e.line.depth < base {
			base = e.line.depth
		}
		shifted := e.line
		shifted.depth -= base
		if e.mark == added && i > 0 && shifted.depth > 0 {
			shifted = shifted.inPlace()
		}
		if e.mark != removed {
			if e.was != nil && !v.Unseen() {
				shifted.Value = changedPart(e.was.Value, e.line.Value)
			}
			rows = append(rows, fmt.Sprintf("%s %s[%s] %s%s", e.mark, shifted.indent(), v.noteShown(e.line), shifted, c.move(e)))
			continue
		}
		shifted.Name, shifted.Value, shifted.States = quote.Cut(shifted.Name, 80), "", nil
		rows = append(rows, fmt.Sprintf("- %s[%s] %s", shifted.indent(), v.know(e.line).ref, shifted))
	}
	if len(unlisted) > 0 {
		// Beside the removals that are listed, so that it outlasts a cut.
		after := slices.IndexFunc(edits, func(e edit) bool { return e.mark != removed })
		if after < 0 {
			after = len(rows)
		}
		rows = slices.Insert(rows, after, fmt.Sprintf("… and %d more lines removed%s", len(unlisted), v.refRanges(unlisted)))
	}
	return rows
}

// fewRemovals keeps only the first outermost of many removed lines, and counts the others.
func fewRemovals(edits []edit) (kept []edit, dropped []key) {
	if countRemovals(edits) <= maxRemovals {
		return edits, nil
	}
	listed := map[key]bool{}
	kept = slices.DeleteFunc(slices.Clone(edits), func(e edit) bool {
		if e.mark != removed {
			return false
		}
		if len(listed) < maxRemovals/3 && !slices.ContainsFunc(e.line.start.steps(), func(k key) bool { return listed[k] }) {
			listed[e.line.key] = true
		}
		if !listed[e.line.key] {
			dropped = append(dropped, e.line.key)
		}
		return !listed[e.line.key]
	})
	return kept, dropped
}

// refRanges names the refs of some lines, so that the agent can tell which others stay. It is empty if that takes long.
func (v *View) refRanges(keys []key) string {
	const most = 8
	var numbers []int
	for _, k := range keys {
		if e := v.memory.byKey[k]; e != nil {
			number, _ := strconv.Atoi(e.ref[1:])
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	var ranges []string
	for from, i := 0, 0; i < len(numbers); i++ {
		if i+1 < len(numbers) && numbers[i+1] == numbers[i]+1 {
			continue
		}
		if ranges = append(ranges, fmt.Sprint("e", numbers[from])); i > from {
			ranges[len(ranges)-1] += fmt.Sprint(" to e", numbers[i])
		}
		from = i + 1
	}
	if len(numbers) < len(keys) || len(ranges) > most {
		return ""
	}
	return ": " + strings.Join(ranges, ", ")
}

func (c *Comparison) move(e edit) string {
	if !e.moved {
		return ""
	}
	if before := c.view.memory.byKey[e.after]; before != nil {
		return " moved after=" + before.ref
	}
	return " moved"
}

// NoChange words a step that has changed nothing. Open says whether something that it started may yet do so.
func NoChange(open bool) string {
	if open {
		return "Nothing has changed yet."
	}
	return "No change seen."
}
