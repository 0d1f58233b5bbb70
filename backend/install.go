package backend

import (
	"context"

	"pillion/backend/internal/chrome/bridge"
	"pillion/backend/internal/chrome/chromium"
)

// InstallBrowser downloads Chrome for Testing into home and returns its program. total is 0 while unknown.
func InstallBrowser(ctx context.Context, home Home, progress func(received, total int64)) (string, error) {
	if err := home.Make(); err != nil {
		return "", err
	}
	return chromium.Install(ctx, home, progress)
}

// InstalledBrowser returns the downloaded browser's program, or "".
func InstalledBrowser(home Home) string { return chromium.Installed(home) }

// UninstallBrowser deletes the downloaded browser and keeps the profile.
func UninstallBrowser(home Home) error { return chromium.Uninstall(home) }

// WriteExtension writes the unpacked extension below home and returns its folder.
func WriteExtension(home Home) (string, error) {
	if err := home.Make(); err != nil {
		return "", err
	}
	return bridge.WriteExtension(home)
}
