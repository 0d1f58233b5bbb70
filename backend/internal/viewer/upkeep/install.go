package upkeep

import (
	"context"
	"slices"

	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/chrome/chromium"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/browser"
)

// Install is the state of the downloaded Chrome for Testing.
type Install struct {
	Present  bool  `json:"present"`
	Running  bool  `json:"running"`
	Received int64 `json:"received"`
	Total    int64 `json:"total"`
}

// InstallState says whether the download is there, or how far it has got.
func (b *Browser) InstallState() Install {
	b.mu.Lock()
	state := b.install
	b.mu.Unlock()
	state.Present = chromium.Installed(b.Home) != ""
	return state
}

// Watch calls changed when InstallState may have changed, until stop is called.
func (b *Browser) Watch(changed func()) (stop func()) { return b.watchers.Watch(changed) }

// Install downloads the browser. It reports whether the download takes the place of a browser that was not found.
func (b *Browser) Install() (wasMissing bool, err error) {
	var already bool
	b.update(func() { already, b.install.Running = b.install.Running, true })
	if already {
		return false, phrase.New("The browser is being downloaded already.")
	}
	defer b.update(func() { b.install = Install{} })
	_, err = chromium.Install(b.Life, b.Home, func(received, total int64) {
		b.update(func() { b.install.Received, b.install.Total = received, total })
	})
	lacksOne := func(info browser.Info) bool { return info.Kind == driver.Own && chromium.NeedsAnother(info.Err) }
	if err != nil || !slices.ContainsFunc(b.Browsers.Browsers(), lacksOne) {
		return false, err
	}
	// A path that leads to no browser would still be tried first.
	return true, b.Settings.Update(func(current *settings.Settings) { current.ExecutablePath = "" })
}

// Uninstall deletes the downloaded browser and keeps the profile.
func (b *Browser) Uninstall(ctx context.Context) error {
	return b.whileClosed(ctx, func() error { return chromium.Uninstall(b.Home) })
}

func (b *Browser) update(change func()) {
	b.mu.Lock()
	change()
	b.mu.Unlock()
	b.watchers.Emit()
}
