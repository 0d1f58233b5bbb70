package flow

import (
	"slices"
	"strings"
	"unicode"

	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/evidence"
)

const (
	// fewLines is the most new lines of which the first is taken for the page's answer, with nothing to mark it as one.
	fewLines = 4
	// Redirected ends a recorded write whose answer led to another address.
	Redirected = " redirected"
)

// Proves reports whether the step was recorded with evidence of its own.
func (e Expect) Proves() bool { return len(e.Writes) > 0 || e.Appears != "" || e.Gone != "" }

// prove keeps of a step's evidence what will hold with other values too. IsLast is set for the last step on its page.
func (c *Composer) prove(e *Expect, s Step, found evidence.Evidence, isLast bool) {
	m := c.marker
	keep := func(list *[]string, template string) {
		if template != "" && !slices.Contains(*list, template) {
			*list = append(*list, template)
		}
	}
	hasOwn := slices.ContainsFunc(found.Writes, func(w evidence.Write) bool { return w.Own })
	e.FailedRequests = found.Failed != ""
	for _, w := range found.Writes {
		switch {
		case !w.Own && (hasOwn || !w.API) || c.Redact(pattern.PagePart(w.URL)) != pattern.PagePart(w.URL):
		case w.Lost || w.Refusal != "":
			e.FailedRequests = true
		// A search proves nothing, and pages store preferences as they load or unfold, often only the first time.
		// A refusal of either still stops a replay.
		case w.Own && (w.Reads || w.OnArrival || s.Is(action.Expand, action.Collapse)):
		default:
			keep(&e.Writes, w.Method+" "+m.loosenAddress(w.URL, false)+map[bool]string{true: Redirected}[w.Redirected])
		}
	}
	wrote := len(e.Writes) > 0
	for _, message := range found.Messages {
		if template := c.loosened(message.Text); message.Kind == evidence.Error || message.Kind == evidence.Alert {
			keep(&e.Allows, template)
		}
	}
	for _, field := range found.Invalid {
		keep(&e.Allows, c.loosened(field))
	}
	// What a field says of its suggestions depends on the value, and on how fast they came.
	suggests := s.Is(action.SetValue, action.Type) && s.Target != nil && s.Target.Role == "combobox"
	if !wrote && !s.Has(action.Submits) || suggests || e.Download != "" || e.Opens > 0 {
		return
	}
	// On another page, only a write has messages of its own. The rest are that page's.
	for _, message := range found.Messages {
		if template := c.loosened(message.Text); template != "" && message.Kind != evidence.Error && (wrote || !found.Moved) {
			e.Appears = template
		}
	}
	if e.Appears == "" && s.Has(action.Submits) && (wrote || isLast || found.Reloaded) {
		c.proveByLines(e, s, found)
	}
	e.Allows = slices.DeleteFunc(e.Allows, func(template string) bool { return template == e.Appears })
}

// proveByLines looks for the row that a step has removed or added, a plain message, or the next page's heading.
func (c *Composer) proveByLines(e *Expect, s Step, found evidence.Evidence) {
	has := func(lines []string, template string) bool {
		plain := Step{Value: &template}.Fill(c.Params).Value
		return slices.ContainsFunc(lines, pattern.Matcher(pattern.Any+*plain+pattern.Any))
	}
	if t := s.Target; t != nil && t.Row != "" && !found.Moved && has(found.Gone, t.Row) && !has(found.Lines, t.Row) {
		e.Gone = t.Row
		return
	}
	candidates := found.Headings
	if len(found.Lines) <= fewLines && !found.Moved {
		// A line with a digit may be a count or a time.
		candidates = slices.DeleteFunc(slices.Clone(found.Lines), func(line string) bool {
			return len(found.Lines) > 1 && strings.ContainsFunc(line, unicode.IsDigit)
		})
	}
	for _, typed := range slices.Backward(c.entered) {
		first, _, _ := strings.Cut(typed, "\n")
		if !found.Moved && len(first) > 2 && len(first) < 100 && has(found.Lines, first) {
			e.Appears = first
			return
		}
	}
	for _, line := range candidates {
		if e.Appears = c.loosened(line); e.Appears != "" {
			return
		}
	}
}

// loosened is empty for a text with a secret.
func (c *Composer) loosened(text string) string {
	if strings.Contains(c.Redact(text), redact.Mask) {
		return ""
	}
	return c.marker.loosenMessage(text)
}

// markUnproven flags a flow's last press if the site refused it, or nothing followed that a replay could look for.
func markUnproven(steps []Step, last Draft) {
	s := &steps[len(steps)-1]
	if last.Followed.Evidence == nil || !s.Has(action.Submits) {
		return
	}
	if e, found := s.Expect, last.Followed.Evidence.Load(); wasRefused(*found) {
		s.Expect = Expect{Dialog: e.Dialog, Unproven: true}
	} else if !e.Proves() && e.Dialog+e.Download == "" && e.Opens == 0 && !e.Closes {
		s.Expect.Unproven = !found.Moved && (found.Messaged || len(found.Lines)+len(found.Gone) == 0)
	}
}

// wasRefused needs the page's word, since many a page has a request that always fails.
func wasRefused(found evidence.Evidence) bool {
	failed := slices.ContainsFunc(found.Writes, func(w evidence.Write) bool { return w.Own && w.Refusal != "" })
	for _, message := range found.Messages {
		if message.Kind != evidence.Error && (message.Kind != evidence.Alert || !failed) {
			return false
		}
	}
	return len(found.Messages) > 0 && !found.Moved
}
