package browser

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/page"
)

const (
	// Blank is the address of a tab that shows nothing.
	Blank = "about:blank"

	wakeTimeout  = 15 * time.Second
	closeTimeout = 10 * time.Second
)

// Tab is one tab of one browser. It keeps its id when the browser restarts.
type Tab struct {
	// ID is t1, t2 and so on, unique across browsers.
	ID string
	// Browser is the id of the tab's browser.
	Browser string
	Kind    driver.Kind
	// Opener is the tab whose page opened this one, or nil.
	Opener *Tab
	// Context is the throw-away set of cookies and storage that the tab was opened in, if any,
	// and BeganContext is set for the tab that it was made for.
	Context      driver.ContextID
	ContextName  string
	BeganContext bool
	// Restored is set for a tab that an earlier run of Pillion stored.
	Restored bool
	// State is applied again to each of the tab's sessions.
	State page.TabState

	manager  *Manager
	instance *instance
	closed   chan struct{}
	// attachMu is held while the tab is woken, attached or detached.
	attachMu     chan struct{}
	spare, inUse atomic.Bool
	// lastUsed is in Unix nanoseconds.
	lastUsed atomic.Int64

	// Guarded by Manager.mu.
	target driver.TargetID // empty while asleep
	page   *page.Page
	// revived is set once the tab has been loaded again, which it does from a blank page.
	revived bool
	url     string
	title   string
	users   int
	unused  *time.Timer
}

// TabInfo is what is known of a tab without asking its page.
type TabInfo struct {
	URL   string
	Title string
	// Asleep is set for a tab that was long unused, or whose browser has stopped. It loads again when used.
	Asleep bool
}

// Info returns the tab's address and title.
func (t *Tab) Info() TabInfo {
	t.manager.mu.Lock()
	defer t.manager.mu.Unlock()
	return t.infoLocked()
}

// restorableLocked is what the tab may load again. A first address that never answered is not, since its request may
// have done something, and the agent has been told that it is not repeated.
func (t *Tab) restorableLocked() TabInfo {
	if t.page != nil && !t.revived && cmp.Or(t.page.State().URL, Blank) == Blank {
		return TabInfo{URL: Blank}
	}
	return t.infoLocked()
}

func (t *Tab) infoLocked() TabInfo {
	info := TabInfo{URL: t.url, Title: t.title, Asleep: t.target == ""}
	if t.page != nil {
		state := t.page.State()
		info.URL, info.Title = state.URL, state.Title
		if state.PendingURL != "" && (state.URL == "" || state.URL == Blank) {
			info.URL = state.PendingURL
		}
	}
	if info.URL == "" {
		info.URL = Blank
	}
	if info.Title == Blank {
		info.Title = ""
	}
	return info
}

// Target is the driver's name for the tab; it is empty while the tab is asleep.
func (t *Tab) Target() driver.TargetID {
	t.manager.mu.Lock()
	defer t.manager.mu.Unlock()
	return t.target
}

// Done is closed when the tab has been closed.
func (t *Tab) Done() <-chan struct{} { return t.closed }

// Err is BROWSER_TAB_CLOSED once the tab has been closed, and nil before.
func (t *Tab) Err() error {
	select {
	case <-t.closed:
		return closedError(t.ID)
	default:
		return nil
	}
}

func closedError(id string) error {
	return fault.Advised(fault.TabClosed, fault.ChooseAnotherTab, "Tab %s has been closed.", id)
}

// Attached returns the tab's page if Pillion is attached to it, and starts nothing.
func (t *Tab) Attached() *page.Page {
	t.manager.mu.Lock()
	defer t.manager.mu.Unlock()
	if t.page == nil || t.page.Session().Err() != nil {
		return nil
	}
	return t.page
}

// Page returns the tab's page, first starting its browser, loading it again or attaching to it as needed.
func (t *Tab) Page(ctx context.Context) (*page.Page, error) {
	p, loading, err := t.wake(ctx)
	if err != nil || !loading {
		return p, err
	}
	limited, cancel := context.WithTimeout(ctx, wakeTimeout)
	defer cancel()
	// A page that is slow to come back is still the tab's page, and its State says so.
	_, _ = p.Await(limited, func(s page.State) bool { return s.Blocked() != nil || s.PendingURL == "" && s.Parsed })
	return p, context.Cause(ctx)
}

func (t *Tab) lockAttach(ctx context.Context) (done func(), err error) {
	select {
	case t.attachMu <- struct{}{}:
		return func() { <-t.attachMu }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (t *Tab) wake(ctx context.Context) (*page.Page, bool, error) {
	done, err := t.lockAttach(ctx)
	if err != nil {
		return nil, false, err
	}
	if p := t.Attached(); p != nil {
		defer done()
		p.Mend()
		return p, false, nil
	}
	var p *page.Page
	var loading bool
	// If this stopped half-way, it would leave a stray blank tab or lose this tab's address.
	if err := t.manager.finish(ctx, func(ctx context.Context) (err error) {
		defer done()
		p, loading, err = t.revive(ctx)
		return err
	}, func() {}); err != nil {
		return nil, false, err
	}
	return p, loading, nil
}

// revive gives a page to a tab that has none, and starts to load it if the tab was asleep.
func (t *Tab) revive(ctx context.Context) (p *page.Page, loading bool, err error) {
	if err := t.Err(); err != nil {
		return nil, false, err
	}
	l, err := t.manager.connect(ctx, t.instance)
	if err != nil {
		return nil, false, err
	}
	t.unloadIfStuck(ctx)
	address := redact.Loadable(t.Info().URL)
	asleep := t.Target() == ""
	if asleep {
		err = l.openBlank(ctx, t.Context, func(blank arrival) []Event {
			blank.info.URL, blank.info.Title, t.revived = t.url, t.title, address != Blank
			return t.bindLocked(l, blank)
		})
	} else if t.Attached() == nil && t.Err() == nil {
		err = t.attach(ctx, l)
	}
	if err != nil {
		return nil, false, err
	}
	if p = t.Attached(); p == nil {
		return nil, false, closedError(t.ID)
	}
	if !asleep || address == Blank {
		return p, false, nil
	}
	t.State.CountReload()
	return p, true, p.Resume(ctx, address)
}

func (t *Tab) attach(ctx context.Context, l *link) error {
	session, err := l.browser.Attach(ctx, t.Target())
	if err != nil {
		return err
	}
	t.manager.update(func() []Event {
		t.restartLeaseLocked()
		return t.bindLocked(l, arrival{driver.TabInfo{ID: t.target, URL: t.url, Title: t.title}, session})
	})
	return nil
}

func (t *Tab) bindLocked(l *link, arrived arrival) []Event {
	t.target, t.url, t.title = arrived.info.ID, arrived.info.URL, arrived.info.Title
	if arrived.session == nil {
		return nil
	}
	t.page = t.newPageLocked(l, arrived.session)
	t.page.Watch(func(event page.Event) {
		if event.Kind == page.StateChanged {
			t.manager.emit(Event{Kind: TabChanged, Tab: t})
		}
	})
	t.noteUsed()
	t.manager.planSweepLocked()
	go t.outlive(t.page)
	return []Event{{Kind: TabAttached, Tab: t}}
}

// outlive deals with a session that Pillion itself has ended. A stuck page is replaced. After a panic the tab is closed,
// since its requests would stay paused for ever; one of the person's own browser is attached to again instead.
func (t *Tab) outlive(p *page.Page) {
	<-p.Session().Done()
	if _, stuck := p.Stuck(); stuck {
		_, _, _ = t.wake(t.manager.life) // Whoever uses the tab next tries again.
	} else if errors.Is(p.Session().Err(), fault.ErrPanic) && t.Kind != driver.Personal {
		logUnclosed(t.Close(t.manager.life))
	}
}

func (t *Tab) newPageLocked(l *link, session *cdp.Session) *page.Page {
	m := t.manager
	return page.New(session, page.Config{
		Kind: t.Kind, Context: t.Context, Traits: l.browser.Traits(), Prepare: l.browser.Prepare,
		TabState: &t.State, Viewport: m.viewport, URL: t.url, Title: t.title,
		Gate: func(ctx context.Context, request page.Outgoing) error {
			m.mu.Lock()
			gate := m.gate
			m.mu.Unlock()
			if gate == nil {
				return nil
			}
			return gate(ctx, t, request)
		},
	})
}

func (t *Tab) dropPageLocked() {
	info := t.restorableLocked()
	t.url, t.title, t.page = info.URL, info.Title, nil
}

// GiveBack is Detach for an agent that has finished, after which the tab is the person's and behaves as usual.
func (t *Tab) GiveBack(ctx context.Context) error {
	t.EndAlterations()
	return t.Detach(ctx)
}

// Detach stops debugging a tab of the person's own browser, unless it is in use.
func (t *Tab) Detach(ctx context.Context) error {
	done, err := t.lockAttach(ctx)
	if err != nil {
		return err
	}
	defer done()
	m := t.manager
	m.mu.Lock()
	l, target := t.instance.link, t.target
	detach := t.Kind == driver.Personal && t.page != nil && t.users == 0 && l != nil
	if detach {
		t.dropPageLocked()
	}
	m.mu.Unlock()
	if !detach {
		return nil
	}
	m.emit(Event{Kind: TabChanged, Tab: t})
	return l.browser.Detach(ctx, target)
}

// Close closes the tab without asking its page. Closing a closed tab does nothing.
func (t *Tab) Close(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, closeTimeout)
	defer cancel()
	done, err := t.lockAttach(ctx)
	if err != nil {
		return err
	}
	defer done()
	m := t.manager
	if target := t.Target(); target != "" && t.Err() == nil {
		l, err := m.connect(ctx, t.instance)
		if err == nil {
			err = l.closeTab(ctx, target, t.Attached())
		}
		if err != nil && t.Err() == nil && t.Target() != "" {
			return err
		}
	}
	m.update(func() []Event { return m.removeTabsLocked(func(other *Tab) bool { return other == t }) })
	return nil
}
