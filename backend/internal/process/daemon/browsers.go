package daemon

import (
	"context"
	"log/slog"
	"slices"
	"sync"

	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/chrome/chromium"
	"pillion/backend/internal/tab/browser"
)

// followBrowsers keeps the browsers in step with the settings profiles and remoteBrowsers.
// It is given the profiles that exist already.
func (d *Daemon) followBrowsers(profiles []string) (stop func()) {
	var mu sync.Mutex
	var remotes []settings.RemoteBrowser
	follow := func() {
		mu.Lock()
		defer mu.Unlock()
		wanted := d.settings.Get()
		// An id may pass from one list to the other, so all removals come first.
		for _, name := range without(profiles, wanted.Profiles) {
			withdraw(d.browsers, name)
		}
		for _, remote := range without(remotes, wanted.RemoteBrowsers) {
			withdraw(d.browsers, remote.ID)
		}
		for _, name := range without(wanted.Profiles, profiles) {
			d.browsers.Offer(d.chromium.Profile(name))
		}
		for _, remote := range without(wanted.RemoteBrowsers, remotes) {
			d.browsers.Offer(chromium.NewRemote(remote))
		}
		profiles, remotes = wanted.Profiles, wanted.RemoteBrowsers
	}
	follow()
	return d.settings.Watch(follow)
}

func without[T comparable](list, others []T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return slices.Contains(others, item) })
}

func withdraw(browsers *browser.Manager, id string) {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	if err := browsers.Withdraw(ctx, id); err != nil {
		slog.Warn("a browser did not disconnect cleanly", "browser", id, "error", err)
	}
}
