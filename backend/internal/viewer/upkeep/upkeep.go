// Package upkeep changes Pillion's own browser between agents' calls: it closes it, clears
// its data, gives it a window, and downloads or removes it.
package upkeep

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/base/fanout"
	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/chrome/chromium"
	"pillion/backend/internal/tab/browser"
)

const restartTimeout = 2 * time.Minute

// Browser is Pillion's own browser with all its profiles, as the person looks after it.
type Browser struct {
	// Life ends with Pillion. A restart or a download outlasts the viewer that asked for it.
	Life     context.Context
	Home     settings.Home
	Settings *settings.Store
	Chromium *chromium.Source
	Browsers *browser.Manager
	Control  *control.Hub

	watchers fanout.Changes
	mu       sync.Mutex
	install  Install
}

// Stop closes the browser until it is next needed.
func (b *Browser) Stop(ctx context.Context) error {
	return b.whileClosed(ctx, func() error { return nil })
}

// ClearData deletes the sign-ins, the history and the caches. clearRest deletes what is kept of them outside the browser.
func (b *Browser) ClearData(ctx context.Context, clearRest func() error) error {
	return b.whileClosed(ctx, func() error { return errors.Join(b.Chromium.ClearData(), clearRest()) })
}

// whileClosed lets running calls finish, closes Pillion's own browser, and runs do before anyone can start it again.
func (b *Browser) whileClosed(ctx context.Context, do func() error) error {
	return b.Control.Exclusively(ctx, func() error { return b.Browsers.WhileStopped(ctx, do) })
}

// Restart starts the browser again with the current settings and the same tabs, once running calls have finished.
func (b *Browser) Restart() error {
	ctx, cancel := context.WithTimeout(b.Life, restartTimeout)
	defer cancel()
	return b.Control.Exclusively(ctx, func() error { return b.Browsers.Restart(ctx) })
}

// SetWindowMode restarts Pillion's own browser with or without a window, once running calls have finished.
// Where no window can be opened, the browser goes back to having none.
func (b *Browser) SetWindowMode(windowed bool) error {
	ctx, cancel := context.WithTimeout(b.Life, restartTimeout)
	defer cancel()
	restart := func(mode string) error {
		if err := b.Settings.Update(func(current *settings.Settings) { current.Mode = mode }); err != nil {
			return err
		}
		return b.Browsers.Restart(ctx)
	}
	return b.Control.Exclusively(ctx, func() error {
		if !windowed {
			return restart(settings.ModeHeadless)
		}
		if err := restart(settings.ModeWindow); err != nil {
			slog.Warn("the browser could not open a window", "error", err)
			_ = restart(settings.ModeHeadless) // Its own failure shows as the browser's state.
			return phrase.New(
				"The browser could not open a window. Window mode needs a desktop on the computer that runs Pillion.")
		}
		return nil
	})
}
