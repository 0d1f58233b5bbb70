package browser

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/traffic"
)

// Open opens a blank tab on a browser's own cookies and storage, starting the browser if needed.
func (m *Manager) Open(ctx context.Context, browser string) (*Tab, error) {
	return m.OpenIn(ctx, browser, Context{})
}

// OpenIn is Open within one of the browser's contexts.
func (m *Manager) OpenIn(ctx context.Context, browser string, in Context) (*Tab, error) {
	l, err := m.linkTo(ctx, browser)
	if err != nil {
		return nil, err
	}
	defer m.keepOpen(l.instance)()
	var fits bool
	m.update(func() (events []Event) {
		events, fits = l.makeRoomLocked()
		return events
	})
	if !fits {
		return nil, phrase.New("This browser has {count} tabs, which is the limit. Close some first.", MaxTabs).For(
			fault.New(fault.NotAllowed,
				"This browser has %d tabs, which is the limit, and each is in use or kept for the person. "+
					"Close some first.", MaxTabs))
	}
	var tab *Tab
	err = m.finish(ctx, func(ctx context.Context) error {
		return l.inContext(ctx, in, func(id driver.ContextID, isNew bool) error {
			return l.openBlank(ctx, id, func(blank arrival) []Event {
				tab = m.addTabLocked(l.instance, nil)
				tab.Context, tab.ContextName, tab.BeganContext = id, in.Name, isNew
				return append([]Event{{Kind: TabOpened, Tab: tab}}, tab.bindLocked(l, blank)...)
			})
		})
	}, func() {
		if tab != nil {
			_ = tab.Close(m.life) // If it stays, it is listed like any other.
		}
	})
	if err != nil {
		return nil, err
	}
	return tab, nil
}

// Tabs lists the open tabs in order. Those of a disconnected extension are left out until it is back.
func (m *Manager) Tabs() []*Tab {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(m.tabs), func(t *Tab) bool {
		return t.Kind == driver.Personal && t.instance.link == nil
	})
}

// Tab finds a tab by its id.
func (m *Manager) Tab(id string) (*Tab, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	number, _ := strconv.Atoi(strings.TrimPrefix(id, "t"))
	for _, tab := range m.tabs {
		if tab.ID == tabID(number) {
			return tab, nil
		}
	}
	if number >= 1 && number <= m.lastTab {
		return nil, closedError(tabID(number))
	}
	return nil, fault.Advised(fault.InvalidRequest, fault.ListTabs, "There is no tab %q.", id)
}

func tabID(number int) string { return "t" + strconv.Itoa(number) }

func (m *Manager) addTabLocked(i *instance, opener *Tab) *Tab {
	m.lastTab++
	tab := m.newTab(tabID(m.lastTab), i)
	if tab.Opener = opener; opener != nil {
		tab.State.EditMocks(func([]traffic.Mock) []traffic.Mock { return opener.State.Mocks() })
		tab.State.Trust.Join(&opener.State.Trust)
	}
	m.tabs = append(m.tabs, tab)
	return tab
}

func (m *Manager) newTab(id string, i *instance) *Tab {
	return &Tab{
		ID: id, Browser: i.source.ID(), Kind: i.source.Kind(),
		manager: m, instance: i, closed: make(chan struct{}), attachMu: make(chan struct{}, 1),
	}
}

func (m *Manager) removeTabsLocked(which func(*Tab) bool) (events []Event) {
	m.tabs = slices.DeleteFunc(m.tabs, func(t *Tab) bool {
		if !which(t) {
			return false
		}
		t.dropPageLocked()
		t.State.Trust.Leave()
		close(t.closed)
		events = append(events, Event{Kind: TabClosed, Tab: t})
		return true
	})
	for _, closed := range events {
		if l := closed.Tab.instance.link; l != nil {
			l.endEmptyContextsLocked()
		}
	}
	return events
}

func (m *Manager) countLocked(i *instance) (count int) {
	for _, tab := range m.tabs {
		if tab.instance == i {
			count++
		}
	}
	return count
}
