package page

import (
	"context"
	"net/url"
	"strings"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/script"
)

// PermissionRequest is a page's request that a browser without a window cannot prompt for. A viewer prompts instead.
type PermissionRequest struct {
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

// Attend registers take to be called with each PermissionRequest, on its own goroutine.
// take returns true if it will Resume the request itself.
func (p *Page) Attend(take func(PermissionRequest) bool) { p.attendant.Store(&take) }

// onPermissionRequest reports whether a console message was a request.
func (p *Page) onPermissionRequest(s *cdp.Session, message string) bool {
	report, isReport := strings.CutPrefix(message, script.PermissionPrefix+" ")
	switch kind, ticket, _ := strings.Cut(report, " "); {
	case !isReport:
		return false
	case kind == "location", kind == "notifications", kind == "clipboard", kind == "print":
		p.askPermission(PermissionRequest{Kind: kind, ticket: ticket, session: s})
	}
	return true
}

func (p *Page) askPermission(request PermissionRequest) {
	top := p.Top()
	if top == nil || p.config.Traits.Windowed {
		return
	}
	request.ID, request.URL, request.Document = promptIDs.Add(1), quote.Cut(request.URL, maxURL), top
	p.session.Go(func() {
		if take := p.attendant.Load(); take == nil || !(*take)(request) {
			request.Resume(p.life, "")
		}
	})
}

// Origin is the site that a permission would be given to.
func (w PermissionRequest) Origin() string { return originOf(w.Document.URL) }

// Resume lets the page's call continue, with whatever permission the site has by now. If clipboard is set, it answers
// the call instead, but only in frames of the top origin.
func (w PermissionRequest) Resume(ctx context.Context, clipboard string) {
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
