// Package evidence finds what a step has brought about: its writes with their answers, and what is new on the page.
// A recording keeps that, and a replay is held to it.
package evidence

import (
	"context"
	"slices"
	"strings"
	"time"

	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
)

// readLimit bounds one read of a document, which may be hung.
const readLimit = 2 * time.Second

// The kinds of message that warn. An alert may still be good news.
const (
	Alert = "alert"
	Error = "error"
)

// Evidence is what has come about since a step began. Nothing that the page said before is in it, except Invalid.
type Evidence struct {
	Writes []Write
	// Messaged is set when the step has sent a message on a socket.
	Messaged bool
	// Failed names a read of the page's own site that got a server's error.
	Failed string
	// Messages has the toasts in order, and then those that still stand.
	Messages []script.Message
	// Invalid names the fields that are invalid now.
	Invalid []string
	// Lines and Headings are new, and Gone are the lines that there are fewer of.
	Lines, Headings, Gone []string
	// Moved is set when the tab is on another page, and Reloaded when it has a new document of the same one.
	Moved, Reloaded bool
}

// Witness follows one step.
type Witness struct {
	page      *page.Page
	documents []*page.Document
	before    []script.Standing
	withLines bool
	address   string

	began time.Time
	// requests and toasts are the tab's cursors at the start.
	requests, toasts int
	refusals         map[int]string
}

// Watch reads the top document, and the target's if that is another, just before a step's input.
// Only with lines does it notice text that no role or class marks as a message.
func Watch(ctx context.Context, p *page.Page, target *page.Document, withLines bool) *Witness {
	w := &Witness{page: p, withLines: withLines, address: p.State().URL}
	if documents := p.Documents(); len(documents) > 0 {
		w.documents = documents[:1:1]
	}
	if target != nil && !slices.Contains(w.documents, target) {
		w.documents = append(w.documents, target)
	}
	for _, d := range w.documents {
		w.before = append(w.before, w.read(ctx, d, -1))
	}
	return w.Next()
}

// Next follows the answer to a dialog that this step has opened, when the page cannot be read.
func (w Witness) Next() *Witness {
	w.began, w.requests, w.refusals = time.Now(), w.page.Requests().Last(), map[int]string{}
	_, w.toasts = w.page.TabState().Announcements(0)
	return &w
}

// Follows reports whether this is the page that it watches.
func (w *Witness) Follows(p *page.Page) bool { return w != nil && w.page == p }

// read gives nothing for a document that does not answer, so that a step then has no evidence from it.
func (w *Witness) read(ctx context.Context, d *page.Document, since int) (now script.Standing) {
	if state := w.page.State(); d == nil || state.Blocked() != nil || state.PendingURL != "" {
		return now
	}
	ctx, cancel := context.WithTimeout(ctx, readLimit)
	defer cancel()
	ctx, unguard := w.page.Guard(ctx)
	defer unguard()
	now, _ = d.Engine().Standing(ctx, since, w.withLines)
	return now
}

// Read returns the evidence so far.
func (w *Witness) Read(ctx context.Context) (e Evidence) {
	w.readRequests(ctx, &e)
	e.Moved = pattern.PagePart(w.page.State().URL) != pattern.PagePart(w.address)
	var standing []script.Message
	for i, was := range w.documents {
		d, before, since := was.Frame.Document(), w.before[i], w.before[i].Sequence
		if d != was {
			since, e.Reloaded = -1, e.Reloaded || !e.Moved
		}
		now := w.read(ctx, d, since)
		for _, message := range now.Messages {
			if message.Written || !slices.ContainsFunc(before.Messages, sameText(message.Text)) {
				standing = append(standing, message)
			}
		}
		e.Invalid = append(e.Invalid, now.Invalid...)
		e.Headings = append(e.Headings, without(now.Headings, before.Headings)...)
		if len(now.Lines) > 0 && len(before.Lines) > 0 {
			e.Lines = append(e.Lines, without(now.Lines, before.Lines)...)
			e.Gone = append(e.Gone, without(before.Lines, now.Lines)...)
		}
	}
	toasts, _ := w.page.TabState().Announcements(w.toasts)
	for _, toast := range toasts {
		if toast = strings.ReplaceAll(toast, "\n", " "); !slices.ContainsFunc(standing, sameText(toast)) {
			e.Messages = append(e.Messages, script.Message{Text: toast, Kind: "message"})
		}
	}
	e.Messages = append(e.Messages, standing...)
	return e
}

func sameText(text string) func(script.Message) bool {
	return func(other script.Message) bool { return pattern.LettersOf(other.Text) == pattern.LettersOf(text) }
}

// without takes from some texts as many of each as others has.
func without(texts, others []string) (rest []string) {
	counts := map[string]int{}
	for _, text := range others {
		counts[text]++
	}
	for _, text := range texts {
		if counts[text]--; counts[text] < 0 {
			rest = append(rest, text)
		}
	}
	return rest
}

// Said is the page's own word on a step: its latest message that warns, or else its latest of any kind.
func (e Evidence) Said() string {
	for _, kind := range []string{Error, Alert, ""} {
		for _, message := range slices.Backward(e.Messages) {
			if kind == "" || message.Kind == kind {
				return message.Text
			}
		}
	}
	return ""
}
