package replay

import (
	"cmp"
	"slices"
	"strings"

	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/evidence"
)

// unconfirmed is the stop of a step that the site may or may not have taken.
func unconfirmed(format string, args ...any) error {
	return step.Explained(fault.OperationUncertain, fault.NoAdvice, format, args...)
}

// trial holds what a step has brought about to what its recording did. It knows no browser.
type trial struct {
	// step is filled. The earlier ones are seldom needed, so they are filled with values only then.
	step    flow.Step
	earlier []flow.Step
	values  flow.Values
	// isLast is set when no later step sends the page anything.
	isLast bool
	found  evidence.Evidence
	seen   *unclaimed
}

// writes are those that the job depends on. Other sites' are mostly statistics.
func (t trial) writes() []evidence.Write {
	return slices.DeleteFunc(slices.Clone(t.found.Writes), func(w evidence.Write) bool {
		return !w.Own && !t.step.Expect.HasWrite(w)
	})
}

// open returns a write that has no answer yet.
func (t trial) open() error {
	for _, w := range t.writes() {
		if w.Open {
			return unconfirmed("Its write %s has no answer, so the site may or may not have taken it.", w)
		}
	}
	return nil
}

// objection returns what the recording did not have, and no waiting can undo.
func (t trial) objection() error {
	wanted, found, writes := t.step.Expect, t.found, t.writes()
	for _, w := range writes {
		switch {
		case wanted.FailedRequests && !wanted.HasWrite(w):
		case w.Refusal != "":
			return unexpected("The page's request %s failed (%s).", w, w.Refusal)
		case w.Lost:
			return unconfirmed("Its write %s ended without an answer, so the site may or may not have taken it.", w)
		}
	}
	if found.Failed != "" && !wanted.FailedRequests {
		return unexpected("The page's request %s failed.", found.Failed)
	}
	allowed := func(text string) bool {
		return slices.ContainsFunc(append(slices.Clone(wanted.Allows), wanted.Appears, wanted.Shows), func(template string) bool {
			return template != "" && pattern.Within(template, text)
		})
	}
	// A step that only leads on may show any warning, such as a question before a deletion.
	decides := len(writes) > 0 || wanted.Proves() || found.Reloaded || t.isLast && !found.Moved
	for _, message := range found.Messages {
		// An older recording has not kept the good news that a new page gave as an alert.
		isAlert := message.Kind == evidence.Alert && (wanted.Proves() || len(writes) > 0 && !found.Moved && !found.Reloaded)
		if decides && (message.Kind == evidence.Error || isAlert) && !allowed(message.Text) {
			return unexpected("The page shows a warning that the recording did not have.")
		}
	}
	for _, field := range found.Invalid {
		if !allowed(field) && (t.step.Has(action.Submits) && (decides || t.filled(field)) || len(writes) > 0 && t.filled(field)) {
			return unexpected("The field %s is invalid.", quote.Text(quote.Cut(field, 80)))
		}
	}
	return nil
}

func (t trial) filled(field string) bool {
	enters := func(s flow.Step) bool {
		return s.Value != nil && s.Target != nil && pattern.LettersOf(s.Target.Words()) == pattern.LettersOf(field)
	}
	return enters(t.step) || slices.ContainsFunc(t.earlier, func(s flow.Step) bool { return enters(s.Fill(t.values)) })
}

// missing returns the recorded evidence that has yet to come.
func (t trial) missing() error {
	wanted := t.step.Expect
	if wanted.Appears != "" && t.appeared() == "" {
		return unexpected("The page showed %s when it was recorded, and now does not.", quote.Text(pattern.Plain(wanted.Appears)))
	}
	if wanted.Gone != "" && (within(wanted.Gone, t.found.Gone) == "" || within(wanted.Gone, t.found.Lines) != "") {
		return unexpected("The row of %s went when it was recorded, and now stays.", quote.Text(pattern.Plain(wanted.Gone)))
	}
	taken := slices.Concat(t.seen.writes, t.found.Writes)
	for _, recorded := range wanted.Writes {
		method, address, redirected := flow.SplitWrite(recorded)
		if slices.ContainsFunc(taken, func(w evidence.Write) bool {
			// An address may have a name in it that the recording could not tell from the rest.
			fits := pattern.SameAddress(address, w.URL) || w.Own && !w.Reads && wanted.Appears+wanted.Gone != ""
			return w.Taken() && w.Method == method && fits && (w.Redirected || !redirected)
		}) {
			return nil
		}
	}
	if len(wanted.Writes) == 0 {
		return nil
	} else if len(t.writes()) > 0 {
		return unexpected("The site answered its write otherwise than when it was recorded (%s).",
			pattern.Plain(wanted.Writes[0]))
	}
	return unexpected("It made the write %s when it was recorded, and now none.", pattern.Plain(wanted.Writes[0]))
}

// appeared returns the new text that fits the recorded one.
func (t trial) appeared() string {
	var texts []string
	for _, message := range t.found.Messages {
		texts = append(texts, message.Text)
	}
	// A toast may have been late in the recording. That cannot excuse a step which writes.
	if texts = slices.Concat(texts, t.found.Headings, t.found.Lines); len(t.step.Expect.Writes) == 0 {
		texts = append(texts, t.seen.toasts...)
	}
	first, _, _ := strings.Cut(t.step.Expect.Appears, "\n")
	return within(quote.Head(first, 200), texts)
}

func within(template string, texts []string) string {
	fits := pattern.Matcher(pattern.Any + template + pattern.Any)
	if at := slices.IndexFunc(texts, fits); at >= 0 && template != "" {
		return texts[at]
	}
	return ""
}

// said is the site's own word on the step: its message, or where it has marked none, its few new lines.
func (t trial) said(failed bool) string {
	const few = 4
	if !failed {
		return cmp.Or(t.appeared(), t.found.Said())
	} else if len(t.found.Lines) > few {
		return cmp.Or(append([]string{t.found.Said()}, t.found.Headings...)...)
	}
	return cmp.Or(t.found.Said(), strings.Join(t.found.Lines, " "))
}
