package browser

import (
	"log/slog"
	"slices"

	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/page"
)

// MaxTabs is how many tabs one browser may have before new ones are refused or closed.
const MaxTabs = 100

// SetSpare records whether only an agent ever wanted the tab. Such a tab is closed to make room unless it is in use. It
// stays spare across a restart, after which it is no longer in use.
func (t *Tab) SetSpare(spare, inUse bool) {
	if t.inUse.Swap(inUse) {
		t.noteUsed()
	}
	if t.spare.Swap(spare) != spare {
		t.manager.store.saveSoon()
	}
}

// Spare reports what SetSpare last recorded, in this run or an earlier one.
func (t *Tab) Spare() bool { return t.spare.Load() }

// makeRoomLocked closes spare tabs, oldest first, until one more tab fits.
func (l *link) makeRoomLocked() (events []Event, fits bool) {
	m := l.manager
	if l.instance.source.Kind() == driver.Personal {
		return nil, true
	}
	for m.countLocked(l.instance) >= MaxTabs {
		index := slices.IndexFunc(m.tabs, func(t *Tab) bool {
			return t.instance == l.instance && t.spare.Load() && !t.inUse.Load()
		})
		// In a real window the person may have used any tab without Pillion knowing.
		if index < 0 || l.browser.Traits().Windowed {
			return events, false
		}
		oldest := m.tabs[index]
		if target, p := oldest.target, oldest.page; target != "" {
			go func() { logUnclosed(l.closeTab(m.life, target, p)) }()
		}
		events = append(events, m.removeTabsLocked(func(t *Tab) bool { return t == oldest })...)
	}
	return events, true
}

func (l *link) refusePopup(arrived arrival) {
	if arrived.session != nil {
		page.Shut(l.manager.life, arrived.session)
	}
	logUnclosed(l.closeTab(l.manager.life, arrived.info.ID, nil))
}

func logUnclosed(err error) {
	if err != nil {
		slog.Warn("could not close a tab", "error", err)
	}
}
