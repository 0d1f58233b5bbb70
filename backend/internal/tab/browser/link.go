package browser

import (
	"context"
	"slices"
	"sync"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/page"
)

// link is one connection to a browser. It receives the driver's events, and drops them once it is replaced.
type link struct {
	manager  *Manager
	instance *instance
	browser  driver.Browser

	backlogMu sync.Mutex
	opened    bool
	backlog   []func() []Event

	// Guarded by Manager.mu. While a tab is being opened on purpose, new blank
	// tabs are parked until it is known which of them that is.
	opening int
	parked  map[driver.TargetID]arrival
	seen    map[driver.TargetID]bool
	// contexts has the open contexts, by name.
	contexts map[string]*openContext
}

// arrival is a tab as its driver first reported it.
type arrival struct {
	info    driver.TabInfo
	session *cdp.Session
}

func newLink(m *Manager, i *instance) *link {
	return &link{
		manager: m, instance: i, parked: map[driver.TargetID]arrival{}, seen: map[driver.TargetID]bool{},
		contexts: map[string]*openContext{},
	}
}

// handle runs change under the manager's lock, or queues it until Connect has returned.
func (l *link) handle(change func() []Event) {
	l.backlogMu.Lock()
	opened := l.opened
	if !opened {
		l.backlog = append(l.backlog, change)
	}
	l.backlogMu.Unlock()
	if opened {
		l.apply(change)
	}
}

func (l *link) apply(change func() []Event) {
	l.manager.update(func() []Event {
		if l.instance.link != l {
			return nil
		}
		return change()
	})
}

// open processes the backlog, closes the tabs that did not outlive the last connection, and puts the link in use.
func (l *link) open() {
	l.handle(func() []Event {
		seen := l.seen
		l.seen = nil
		return l.manager.removeTabsLocked(func(t *Tab) bool {
			return t.instance == l.instance && t.target != "" && !seen[t.target]
		})
	})
	l.manager.mu.Lock()
	l.instance.link, l.instance.status = l, Running
	l.manager.mu.Unlock()
	for backlog := l.takeBacklog(); len(backlog) > 0; backlog = l.takeBacklog() {
		for _, change := range backlog {
			l.apply(change)
		}
	}
}

// takeBacklog marks the link as opened once nothing is left, so that no event overtakes an earlier one.
func (l *link) takeBacklog() (backlog []func() []Event) {
	l.backlogMu.Lock()
	defer l.backlogMu.Unlock()
	backlog, l.backlog = l.backlog, nil
	l.opened = len(backlog) == 0
	return backlog
}

func (l *link) tabLocked(target driver.TargetID) *Tab {
	for _, tab := range l.manager.tabs {
		if tab.instance == l.instance && tab.target == target && target != "" {
			return tab
		}
	}
	return nil
}

func (l *link) TabOpened(info driver.TabInfo, session *cdp.Session) {
	l.handle(func() []Event {
		if l.seen != nil {
			l.seen[info.ID] = true
		}
		if known := l.tabLocked(info.ID); known != nil {
			return append(known.bindLocked(l, arrival{info, session}), Event{Kind: TabChanged, Tab: known})
		}
		if l.opening > 0 && info.Opener == "" {
			l.parked[info.ID] = arrival{info, session}
			return nil
		}
		return l.admitLocked(arrival{info, session})
	})
}

// admitLocked lists a tab that a page or the person opened.
func (l *link) admitLocked(arrived arrival) (events []Event) {
	opener := l.openerLocked(arrived.info)
	if arrived.info.Opener != "" || opener != nil {
		var fits bool
		if events, fits = l.makeRoomLocked(); !fits {
			go l.refusePopup(arrived)
			if opener != nil {
				events = append(events, Event{Kind: PopupRefused, Tab: opener})
			}
			return events
		}
	}
	tab := l.manager.addTabLocked(l.instance, opener)
	l.placeLocked(tab, arrived.info.Context)
	// The tab was open before this connection, so an earlier run may have run scripts in it.
	if l.seen != nil {
		_ = tab.State.Trust.Tamper(page.ErrUnwatched) // This fails only if a secret has been filled since.
	}
	return slices.Concat(events, []Event{{Kind: TabOpened, Tab: tab}}, tab.bindLocked(l, arrived))
}

// openerLocked also finds the opener of a link that was clicked with Ctrl, which Chromium does not name.
func (l *link) openerLocked(info driver.TabInfo) *Tab {
	for _, tab := range l.manager.tabs {
		mayBe := tab.instance == l.instance && (info.Opener == "" || info.Opener == tab.target)
		if mayBe && tab.page != nil && tab.page.ClaimNewTab() {
			return tab
		}
	}
	return l.tabLocked(info.Opener)
}

// closeTab closes a tab in the browser. Its page may be nil.
func (l *link) closeTab(ctx context.Context, target driver.TargetID, p *page.Page) error {
	if p != nil {
		page.DropHeld(p.Session())
	}
	return l.browser.CloseTab(ctx, target)
}

func (l *link) TabChanged(info driver.TabInfo) {
	l.handle(func() []Event {
		if parked, ok := l.parked[info.ID]; ok {
			l.parked[info.ID] = arrival{info, parked.session}
		}
		changed := l.tabLocked(info.ID)
		if changed == nil {
			return nil
		}
		changed.url, changed.title = info.URL, info.Title
		return []Event{{Kind: TabChanged, Tab: changed}}
	})
}

func (l *link) TabClosed(target driver.TargetID) {
	l.handle(func() []Event {
		delete(l.parked, target)
		closed := l.tabLocked(target)
		return l.manager.removeTabsLocked(func(t *Tab) bool { return t == closed })
	})
}

func (l *link) TakenOver(target driver.TargetID) {
	l.handle(func() (events []Event) {
		for _, tab := range l.manager.tabs {
			if tab.instance == l.instance && (target == "" || tab.target == target) {
				events = append(events, Event{Kind: TakenOver, Tab: tab})
			}
		}
		return events
	})
}

func (l *link) TabUsed(target driver.TargetID) {
	l.handle(func() []Event {
		if used := l.tabLocked(target); used != nil {
			return []Event{{Kind: TabUsed, Tab: used}}
		}
		return nil
	})
}

func (l *link) DownloadChanged(download driver.Download) {
	l.handle(func() []Event { return l.manager.recordDownloadLocked(l.instance, download) })
}

// openBlank opens a tab and hands it to place, under the manager's lock, before anyone else is notified.
func (l *link) openBlank(ctx context.Context, in driver.ContextID, place func(arrival) []Event) error {
	m := l.manager
	m.mu.Lock()
	l.opening++
	m.mu.Unlock()
	target, err := l.browser.OpenTab(ctx, in)

	var events []Event
	m.mu.Lock()
	l.opening--
	arrived, found := l.parked[target]
	delete(l.parked, target)
	live := l.instance.link == l
	if err == nil && found && live {
		events = place(arrived)
	}
	if l.opening == 0 && live {
		for _, other := range l.parked {
			events = append(events, l.admitLocked(other)...)
		}
		clear(l.parked)
	}
	m.mu.Unlock()
	m.emit(events...)
	if err == nil && (!found || !live) {
		return fault.New(fault.BrowserUnavailable, "The new tab closed at once. Try again.")
	}
	return err
}
