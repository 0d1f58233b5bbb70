package control

import (
	"context"
	"errors"
	"slices"
	"time"

	"pillion/backend/internal/base/policy"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/page"
)

// An agent's script can leave a listener in its document, and a service worker on its origin. Either could catch a
// password later, so the password fields there are sealed against the person's typing until the page has been cleaned.

const (
	// sealTimeout limits the wait for one document, which may be hung.
	sealTimeout = 5 * time.Second
	// sealedInWindow is for a person who has the page before them, and perhaps no viewer.
	sealedInWindow = "An agent’s script has run here and could catch your password. " +
		"Reload the page, or choose “Clean and reload” in Pillion."
)

// followSeals seals each new document that needs it, and hears of the typing that was stopped.
func (h *Hub) followSeals(tab *browser.Tab) {
	p := tab.Attached()
	if p == nil {
		return
	}
	p.Watch(func(event page.Event) {
		var message struct {
			PasswordStopped bool `json:"passwordStopped"`
		}
		switch d := event.Document; {
		case event.Kind == page.DocumentCreated:
			p.Session().Go(func() {
				if origin := policy.Origin(d.URL); origin != "" && errors.Is(tab.State.Trust.Tampered(), page.ErrMocked) {
					h.config.Guard.NoteScripted(JarOf(tab), origin)
				}
				_ = h.seal(h.life, tab, d) // A document that cannot answer takes no password either.
			})
		case event.Kind == page.WorldMessage && event.World == page.Engine &&
			cdp.Decode([]byte(event.Payload), &message) == nil && message.PasswordStopped:
			h.update(func() { h.tabLocked(tab).stoppedIn = d })
		}
	})
}

// originOf gives an empty frame the origin of the document that made it.
func originOf(tab *browser.Tab, d *page.Document) string {
	if origin := policy.Origin(d.URL); origin != "" {
		return origin
	}
	for ; tab != nil; tab = tab.Opener {
		if origin := policy.Origin(tab.Info().URL); origin != "" {
			return origin
		}
	}
	return ""
}

// IsScripted reports whether an agent's code has run on a document's origin since that was last cleaned.
func (h *Hub) IsScripted(tab *browser.Tab, d *page.Document) bool {
	return h.config.Guard.IsScripted(JarOf(tab), originOf(tab, d))
}

func (h *Hub) seal(ctx context.Context, tab *browser.Tab, d *page.Document) error {
	if !h.IsScripted(tab, d) {
		return nil
	}
	message := ""
	if hasWindow(tab) {
		message = sealedInWindow
	}
	ctx, cancel := context.WithTimeout(ctx, sealTimeout)
	defer cancel()
	return d.Engine().Seal(ctx, tab.State.Trust.Tampered() != nil, message)
}

// SealFor must be called before an agent's code runs in a document of a tab that has been marked as tampered.
func (h *Hub) SealFor(ctx context.Context, tab *browser.Tab, d *page.Document) error {
	origin := originOf(tab, d)
	if origin == "" {
		return nil
	}
	h.config.Guard.NoteScripted(JarOf(tab), origin)
	for _, other := range h.config.Browsers.Tabs() {
		p := other.Attached()
		if p == nil || !other.State.Trust.Related(&tab.State.Trust) {
			continue
		}
		for _, reached := range p.Documents() {
			if reached != d && originOf(other, reached) == origin {
				p.Session().Go(func() { _ = h.seal(h.life, other, reached) }) // It may be hung, or show a dialog.
			}
		}
	}
	return h.seal(ctx, tab, d)
}

// Clean removes the service workers that an agent's code may have left for a tab's documents. The tab must then be
// loaded again.
func (h *Hub) Clean(ctx context.Context, tab *browser.Tab, p *page.Page) error {
	for _, d := range p.Documents() {
		if !h.IsScripted(tab, d) {
			continue
		}
		if err := d.Engine().DropWorkers(ctx); err != nil {
			return err
		}
		// Code that still runs in another tab could register one again.
		if origin := originOf(tab, d); !slices.ContainsFunc(h.config.Browsers.Tabs(), func(other *browser.Tab) bool {
			return other != tab && JarOf(other) == JarOf(tab) && policy.Origin(other.Info().URL) == origin &&
				errors.Is(other.State.Trust.Tampered(), page.ErrScripted)
		}) {
			defer h.config.Guard.NoteCleaned(JarOf(tab), origin)
		}
	}
	return nil
}

// CleanForSecret must be called before a saved secret is filled. If a service worker could be an agent's, it removes that
// and marks the tab as tampered, so that the fill is refused until the page has been loaded again.
func (h *Hub) CleanForSecret(ctx context.Context, tab *browser.Tab, d *page.Document) error {
	if !h.IsScripted(tab, d) {
		return nil
	}
	if has, err := d.Engine().HasWorker(ctx); err != nil || !has {
		return err
	}
	_ = tab.State.Trust.Tamper(page.ErrWorker) // It fails where a secret was filled before there was any worker.
	return h.Clean(ctx, tab, d.Page())
}
