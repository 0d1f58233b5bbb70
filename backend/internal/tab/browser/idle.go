package browser

import (
	"log/slog"
	"slices"
	"sync"
	"time"

	"pillion/backend/internal/chrome/driver"
)

// leaseTime is how long a tab of the person's own browser stays attached after its last use.
const leaseTime = time.Minute

// idleWatch closes one of Pillion's own browsers once nothing has kept it open for the idleMinutes setting.
type idleWatch struct {
	users int
	timer *time.Timer
}

func (w *idleWatch) stop() {
	if w.timer != nil {
		w.timer.Stop()
		w.timer = nil
	}
}

// KeepOpen keeps the default browser from closing as idle, for a visible viewer or a busy agent. Another profile's browser
// is kept open only through its tabs.
func (m *Manager) KeepOpen() (release func()) { return m.keepOpen(m.main) }

func (m *Manager) keepOpen(i *instance) (release func()) {
	change := func(by int) {
		m.mu.Lock()
		i.idle.users += by
		m.mu.Unlock()
		m.restartIdleClock(i)
	}
	change(+1)
	return sync.OnceFunc(func() { change(-1) })
}

func (m *Manager) restartIdleClock(i *instance) {
	timeout := m.settings.Get().IdleTimeout()
	m.mu.Lock()
	defer m.mu.Unlock()
	i.idle.stop()
	// In window mode the person may be using the browser without Pillion knowing.
	if timeout == 0 || i.idle.users > 0 || i.source.Kind() != driver.Own || i.link == nil || i.link.browser.Traits().Windowed {
		return
	}
	var timer *time.Timer
	timer = time.AfterFunc(timeout, func() {
		if m.wouldLoseWork(i) {
			m.restartIdleClock(i)
			return
		}
		// A call may have begun since the timer fired, when it was too late to stop it.
		if err := m.stopIf(m.life, i, func() bool { return i.idle.timer == timer && i.idle.users == 0 }); err != nil {
			slog.Warn("could not close the idle browser", "error", err)
		}
	})
	i.idle.timer = timer
}

// wouldLoseWork reports whether a browser has a download under way, or a context with a tab that the person may want.
func (m *Manager) wouldLoseWork(i *instance) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.ContainsFunc(m.downloads, func(d Download) bool { return d.Running() && d.Browser == i.source.ID() }) ||
		slices.ContainsFunc(m.tabs, func(t *Tab) bool { return t.instance == i && t.Context != "" && !t.Spare() })
}

// KeepOpen is for a tab that is viewed or used. It keeps its browser open, and keeps a tab of the
// person's own browser attached.
func (t *Tab) KeepOpen() (release func()) {
	change := func(by int) {
		t.manager.mu.Lock()
		defer t.manager.mu.Unlock()
		t.users += by
		t.noteUsed()
		t.restartLeaseLocked()
	}
	change(+1)
	releaseBrowser := t.manager.keepOpen(t.instance)
	return sync.OnceFunc(func() {
		change(-1)
		releaseBrowser()
	})
}

func (t *Tab) restartLeaseLocked() {
	if t.unused != nil {
		t.unused.Stop()
	}
	if t.Kind != driver.Personal || t.users > 0 {
		return
	}
	t.unused = time.AfterFunc(leaseTime, func() {
		if err := t.Detach(t.manager.life); err != nil {
			slog.Warn("could not detach from an idle tab", "tab", t.ID, "error", err)
		}
	})
}
