package upkeep

import (
	"context"

	"pillion/backend/internal/tab/browser"
)

// Follow notes the settings at each start of the browser, until stop is called.
func (b *Browser) Follow() (stop func()) {
	return b.Browsers.Watch(func(event browser.Event) {
		if event.Kind != browser.BrowsersChanged {
			return
		}
		status, current := b.Browsers.Browsers()[0].Status, b.Settings.Get()
		b.update(func() {
			if status == browser.Closed || status == browser.Failed {
				b.launched = nil
			} else if b.launched == nil {
				b.launched = &current
			}
		})
	})
}

// Unapplied lists the settings that have changed since the running browser started, and need it to start again.
func (b *Browser) Unapplied() []string {
	b.mu.Lock()
	launched := b.launched
	b.mu.Unlock()
	if launched == nil {
		return nil
	}
	return launched.LaunchChanges(b.Settings.Get())
}

// Restart starts the browser again with the current settings and the same tabs, once running calls have finished.
func (b *Browser) Restart() error {
	ctx, cancel := context.WithTimeout(b.Life, restartTimeout)
	defer cancel()
	return b.Control.Exclusively(ctx, func() error { return b.Browsers.Restart(ctx) })
}
