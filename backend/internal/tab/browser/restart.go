package browser

import (
	"cmp"
	"context"
	"slices"
)

// Unapplied lists the settings that have changed since any of Pillion's own browsers started, and need it to start again.
func (m *Manager) Unapplied() (keys []string) {
	current := m.settings.Get()
	for _, own := range m.own() {
		m.mu.Lock()
		status, launched := own.status, own.launched
		m.mu.Unlock()
		if status == Starting || status == Running {
			keys = append(keys, launched.LaunchChanges(current)...)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Restart starts Pillion's own browsers again, with the current settings and the same tabs. Those that were closed
// stay so until they are used; if all were, it starts the default one.
func (m *Manager) Restart(ctx context.Context) (err error) {
	wanted := slices.DeleteFunc(m.own(), func(i *instance) bool {
		m.mu.Lock()
		defer m.mu.Unlock()
		return i.status == Closed
	})
	if len(wanted) == 0 {
		wanted = []*instance{m.main}
	}
	if err := m.Stop(ctx); err != nil {
		return err
	}
	// Each is tried even if another fails, or the next restart would take it for closed.
	for _, own := range wanted {
		err = cmp.Or(err, m.reopen(ctx, own))
	}
	return err
}

func (m *Manager) reopen(ctx context.Context, own *instance) error {
	link, err := m.connect(ctx, own)
	if err != nil || !link.browser.Traits().Windowed {
		return err
	}
	// A real window shows its tabs, so they cannot be loaded lazily.
	for _, tab := range m.Tabs() {
		if tab.instance == own {
			if _, _, err := tab.wake(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}
