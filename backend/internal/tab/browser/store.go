package browser

import (
	"cmp"
	"log/slog"
	"os"
	"reflect"
	"sync"
	"time"

	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/page"
)

const (
	// Version 2 added each tab's view.
	tabsVersion = 2
	saveDelay   = 300 * time.Millisecond
)

type storedTabs struct {
	// Last keeps ids from being used twice, for an agent that outlives a restart.
	Last int         `json:"last"`
	Tabs []storedTab `json:"tabs"`
}

type storedTab struct {
	ID    string `json:"id"`
	URL   string `json:"url"`
	Title string `json:"title"`
	// Browser is empty for the default one.
	Browser string `json:"browser,omitzero"`
	Spare   bool   `json:"spare,omitzero"`
	page.Stored
}

// tabStore writes the tab list a moment after it changes.
type tabStore struct {
	path    string
	current func() storedTabs

	timerMu sync.Mutex
	timer   *time.Timer

	saveMu sync.Mutex
	saved  storedTabs
	closed bool
}

func (m *Manager) restoreTabs(home settings.Home) error {
	// Inside the profile, because addresses can contain secrets just as its history does.
	m.store = &tabStore{path: home.Path("profile", "tabs.json"), current: m.storedTabs}
	if err := settings.Load(m.store.path, tabsVersion, &m.store.saved); err != nil {
		return err
	}
	m.lastTab = m.store.saved.Last
	if !m.settings.Get().RestoreTabs {
		return nil
	}
	for _, stored := range m.store.saved.Tabs {
		own := m.instanceLocked(cmp.Or(stored.Browser, m.OwnID()))
		if own == nil {
			continue
		}
		tab := m.newTab(stored.ID, own)
		tab.url, tab.title, tab.Restored = stored.URL, stored.Title, true
		tab.spare.Store(stored.Spare)
		tab.State.Restore(stored.Stored)
		m.tabs = append(m.tabs, tab)
	}
	return nil
}

func (m *Manager) storedTabs() storedTabs {
	restore := m.settings.Get().RestoreTabs
	m.mu.Lock()
	defer m.mu.Unlock()
	stored := storedTabs{Last: m.lastTab}
	for _, tab := range m.tabs {
		info := tab.restorableLocked()
		// Any other context ends with its browser.
		if !restore || tab.Kind != driver.Own || tab.Context != "" || info.URL == Blank {
			continue
		}
		one := storedTab{
			ID: tab.ID, URL: m.redactor.Address(info.URL), Title: m.redactor.Address(info.Title),
			Spare: tab.spare.Load(), Stored: tab.State.Stored(),
		}
		if tab.instance != m.main {
			one.Browser = tab.Browser
		}
		stored.Tabs = append(stored.Tabs, one)
	}
	return stored
}

func (s *tabStore) saveSoon() {
	s.timerMu.Lock()
	defer s.timerMu.Unlock()
	if s.timer != nil {
		return
	}
	s.timer = time.AfterFunc(saveDelay, func() {
		s.timerMu.Lock()
		s.timer = nil
		s.timerMu.Unlock()
		if err := s.save(false); err != nil {
			slog.Error("could not store the tab list", "error", err)
		}
	})
}

func (s *tabStore) close() error { return s.save(true) }

func (s *tabStore) save(last bool) error {
	s.saveMu.Lock()
	defer s.saveMu.Unlock()
	if s.closed {
		return nil
	}
	s.closed = last
	current := s.current()
	// Clearing the browsing data deletes the file along with the profile.
	if _, err := os.Stat(s.path); reflect.DeepEqual(current, s.saved) && (err == nil || current.Last == 0) {
		return nil
	}
	if err := settings.Save(s.path, tabsVersion, current); err != nil {
		return err
	}
	s.saved = current
	return nil
}
