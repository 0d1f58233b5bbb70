package step

import (
	"context"
	"log/slog"
	"sync"

	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/autofill"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
)

// signInLoads covers the steps of a sign-in, in any of which a site may repeat the password.
const signInLoads = 3

// entries follows what anyone enters in the secret fields of one page, which may be gone before an agent reads it.
type entries struct {
	*Deps
	tab  *browser.Tab
	page *page.Page

	mu sync.Mutex
	// loadsLeft counts down the loads that follow a password, the last of which was loaded.
	loadsLeft int
	loaded    *page.Document
	// lastRequest is the last one before that password.
	lastRequest int
}

func (d *Deps) followEntries(event browser.Event) {
	if event.Kind != browser.TabAttached {
		return
	}
	if p := event.Tab.Attached(); p != nil {
		p.Watch((&entries{Deps: d, tab: event.Tab, page: p}).onEvent)
	}
}

func (e *entries) onEvent(event page.Event) {
	var message struct {
		Entered       script.FilledField `json:"entered"`
		TypedPassword bool               `json:"typedPassword"`
	}
	switch {
	case event.Kind == page.StateChanged:
		e.onChange()
	case event.Kind != page.WorldMessage || event.World != page.Engine || cdp.Decode([]byte(event.Payload), &message) != nil:
	case message.TypedPassword:
		e.onPassword(event.Document)
	case message.Entered.Password:
		e.Redactor.RememberPassword(message.Entered.Value)
	case message.Entered.Secret():
		e.Redactor.Remember(message.Entered.Value)
	}
}

func (e *entries) onPassword(d *page.Document) {
	e.tab.State.Trust.NoteTyped()
	e.noteSignIn(e.tab, d.URL, e.page.State().URL)
	// Only Pillion's own profiles are its to keep clean, and a context has no files.
	if e.tab.Kind == driver.Own && e.tab.Context == "" {
		last, top := e.page.Requests().Last(), e.page.Top()
		e.mu.Lock()
		defer e.mu.Unlock()
		e.loadsLeft, e.loaded, e.lastRequest = signInLoads, top, last
	}
}

func (e *entries) onChange() {
	e.mu.Lock()
	waiting := e.loadsLeft > 0
	e.mu.Unlock()
	if !waiting || !e.page.State().Parsed {
		return
	}
	top := e.page.Top()
	e.mu.Lock()
	defer e.mu.Unlock()
	if top == e.loaded || e.loadsLeft == 0 {
		return
	}
	e.loadsLeft, e.loaded = e.loadsLeft-1, top
	since := e.lastRequest
	e.page.Session().Go(func() {
		ctx, cancel := context.WithTimeout(context.Background(), hungAfter)
		defer cancel()
		if err := autofill.Uncache(ctx, e.page, e.Redactor, since); err != nil {
			slog.Warn("could not take a password out of the browser's cache", "error", err)
		}
	})
}
