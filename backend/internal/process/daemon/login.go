package daemon

import (
	"log/slog"

	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/process/login"
)

// followStartAtLogin keeps the system's login entry in step with the startAtLogin setting.
func (d *Daemon) followStartAtLogin() (stop func()) {
	program, err := settings.LastingProgram()
	follow := func() {
		failure := err
		if failure == nil {
			failure = login.Set(append(login.Command{program, "--hidden"}, d.home.Flags()...), d.settings.Get().StartAtLogin)
		}
		if failure != nil {
			slog.Warn("cannot change whether Pillion starts at login", "error", failure)
		}
	}
	follow()
	return d.settings.Watch(follow)
}
