package live

import (
	"context"
	"errors"
	"slices"

	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/viewer/upkeep"
)

// Setup is what the settings page shows. Only viewers on this computer get it.
type Setup struct {
	Version string `json:"version"`
	// Clients names the hosts whose `pillion mcp` is running, whether or not they have called a tool.
	Clients  []string          `json:"clients"`
	Path     string            `json:"path"`
	Settings settings.Settings `json:"settings"`
	Grants   map[string]bool   `json:"grants"`
	Browsers []Browser         `json:"browsers"`
	Install  upkeep.Install    `json:"install"`
	Requests []PairRequest     `json:"requests"`
	Profiles []Profile         `json:"profiles"`
	Sharing  SharingStatus     `json:"sharing"`
	// Unapplied lists the settings that wait for the browser to restart.
	Unapplied []string `json:"unapplied"`
	// Running is set while Pillion's own browser runs with any profile.
	Running bool `json:"running"`
}

// Browser is a browser that agents can name.
type Browser struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

func (s *Server) setup() Setup {
	setup := Setup{
		Version: s.Version, Clients: s.Presence.Clients(), Path: s.Settings.Path(), Settings: s.Settings.Get(),
		Grants:  s.Grants.All(),
		Install: s.Own.InstallState(), Sharing: s.Sharing.Status(), Unapplied: s.Browsers.Unapplied(),
	}
	for _, info := range s.Browsers.Browsers() {
		setup.Running = setup.Running || info.Kind == driver.Own && info.Status == browser.Running
		if info.ID != s.Browsers.OwnID() {
			setup.Browsers = append(setup.Browsers, Browser{ID: info.ID, Name: info.Name})
		}
	}
	s.describeExtensions(&setup)
	return setup
}

// Setting gives one key of the settings a new value.
type Setting struct {
	Key   string  `json:"key"`
	Value cdp.Raw `json:"value"`
}

func (v setupCommands) setSetting(_ context.Context, args Setting) error {
	s := v.server
	var mode string
	if args.Key == "mode" && cdp.Decode(args.Value, &mode) == nil &&
		(mode == settings.ModeWindow || mode == settings.ModeHeadless) {
		// The viewed tab's profile may have been closed, which a restart does not change.
		defer s.update(func() { v.wake = true })
		return s.Own.SetWindowMode(mode == settings.ModeWindow)
	}
	return s.Settings.Set(args.Key, args.Value, s.URLs().OwnPorts...)
}

func (v setupCommands) restartBrowser(context.Context, none) error { return v.server.Own.Restart() }

func (v setupCommands) closeBrowser(ctx context.Context, _ none) error { return v.server.Own.Stop(ctx) }

func (v setupCommands) clearData(ctx context.Context, _ none) error {
	s := v.server
	return s.Own.ClearData(ctx, func() error {
		defer s.update(func() { s.closed = nil })
		s.bringer.Forget()
		return errors.Join(s.recent.Clear(), s.Timeline.Clear(), s.Control.Guard().Clear(func(id string) bool {
			isOthers := func(b browser.Info) bool { return b.ID == id && b.Kind != driver.Own }
			return slices.ContainsFunc(s.Browsers.Browsers(), isOthers)
		}))
	})
}

func (v setupCommands) installBrowser(context.Context, none) error {
	if wasMissing, err := v.server.Own.Install(); err != nil || !wasMissing {
		return err
	}
	return tabCommands(v).startBrowser(v.server.life, none{})
}

func (v setupCommands) uninstallBrowser(ctx context.Context, _ none) error {
	return v.server.Own.Uninstall(ctx)
}

// Grant is the person's permanent answer for a site.
type Grant struct {
	Site    string `json:"site"`
	Allowed bool   `json:"allowed"`
}

func (v setupCommands) setGrant(_ context.Context, args Grant) error {
	return v.server.Control.Grant(args.Site, args.Allowed)
}

// Site names a grant.
type Site struct {
	Site string `json:"site"`
}

func (v setupCommands) removeGrant(_ context.Context, args Site) error {
	defer v.server.changed.Raise()
	return v.server.Grants.Remove(args.Site)
}

func (v setupCommands) invite(context.Context, none) (Invitation, error) {
	return v.server.Sharing.Invite()
}

// Paired names a paired device or browser.
type Paired struct {
	ID string `json:"id"`
}

func (v setupCommands) revokeDevice(_ context.Context, args Paired) error {
	return v.server.Sharing.Revoke(args.ID)
}
