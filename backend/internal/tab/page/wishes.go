package page

import (
	"context"
	"net/url"
	"strings"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/chrome/cdp"
)

// wishPrefix starts the console message in which frontend/page/prompts reports a Wish.
const wishPrefix = "pillion-wish "

// Wish is a page's request that a browser without a window cannot prompt for. A viewer prompts instead.
type Wish struct {
	ID int64
	// Kind is a key of askedFor, or location, notifications, clipboard, print, popup or picker.
	Kind string
	// URL is where a link to an application or a blocked pop-up leads.
	URL string
	// Document is the top one, whose origin stands for all of its frames.
	Document *Document

	// ticket names the event that the page's call waits for. It is empty when none waits.
	ticket  string
	session *cdp.Session
}

// Attend registers take to be called with each Wish, on its own goroutine. take returns true if it will Resume the wish
// itself.
func (p *Page) Attend(take func(Wish) bool) { p.attendant.Store(&take) }

// onWish reports whether a console message was a wish.
func (p *Page) onWish(s *cdp.Session, message string) bool {
	report, isReport := strings.CutPrefix(message, wishPrefix)
	switch kind, ticket, _ := strings.Cut(report, " "); {
	case !isReport:
		return false
	case kind == "location", kind == "notifications", kind == "clipboard", kind == "print":
		p.wish(Wish{Kind: kind, ticket: ticket, session: s})
	}
	return true
}

func (p *Page) wish(wish Wish) {
	documents := p.Documents()
	if len(documents) == 0 || p.config.Traits.Windowed {
		return
	}
	wish.ID, wish.URL, wish.Document = promptIDs.Add(1), quote.Cut(wish.URL, maxURL), documents[0]
	p.session.Go(func() {
		if take := p.attendant.Load(); take == nil || !(*take)(wish) {
			wish.Resume(p.life, "")
		}
	})
}

// Origin is the site that a permission would be given to.
func (w Wish) Origin() string { return originOf(w.Document.URL) }

// Resume lets the page's call continue, with whatever permission the site has by now. If clipboard is set, it answers
// the call instead, but only in frames of the top origin.
func (w Wish) Resume(ctx context.Context, clipboard string) {
	if w.ticket == "" || w.Document.Gone() {
		return
	}
	for _, document := range w.Document.Page().Documents() {
		text := clipboard
		if originOf(document.URL) != w.Origin() {
			text = ""
		}
		if document.Session == w.session {
			_ = document.Overlay().Resume(ctx, w.ticket, text) // In a document that has gone, nothing waits.
		}
	}
}

func originOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}
