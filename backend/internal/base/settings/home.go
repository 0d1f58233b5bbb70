// Package settings manages what Pillion stores for the person: its folder, settings.json, site grants, and the
// versioned files of other packages.
package settings

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// Home is the folder that contains the settings, the profile, downloads and the log.
type Home string

// DefaultHome is PILLION_HOME, or the platform's per-user data folder. It may not exist yet.
func DefaultHome() (Home, error) {
	if chosen := tidyPath(os.Getenv("PILLION_HOME")); chosen != "" {
		absolute, err := filepath.Abs(chosen)
		return Home(absolute), err
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("cannot find a folder for Pillion's data (%w). Set PILLION_HOME", err)
	}
	home := usualHome(runtime.GOOS, user, os.Getenv)
	if runtime.GOOS == "windows" {
		err = migrateHome(
			filepath.Join(cmp.Or(os.Getenv("LOCALAPPDATA"), filepath.Join(user, "AppData", "Local")), "Pillion"), home)
	}
	return Home(home), err
}

func usualHome(system, user string, getenv func(string) string) string {
	switch system {
	case "windows":
		// Below a packaged host, such as Claude Desktop, Windows redirects AppData, which would make two profiles.
		return filepath.Join(user, ".pillion")
	case "darwin":
		return filepath.Join(user, "Library", "Application Support", "Pillion")
	default:
		return filepath.Join(cmp.Or(getenv("XDG_DATA_HOME"), filepath.Join(user, ".local", "share")), "pillion")
	}
}

// migrateHome moves the folder of version 0.1, unless there is a home already.
func migrateHome(earlier, home string) error {
	if exists(home) || !exists(earlier) {
		return nil
	}
	// Another command may have been first.
	if err := os.Rename(earlier, home); err != nil && !exists(home) {
		return fmt.Errorf("cannot move Pillion's data to its new folder (%w). "+
			"Quit the older Pillion from its tray icon and try again, or move the folder yourself", err)
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Path joins elem onto the home folder.
func (h Home) Path(elem ...string) string {
	return filepath.Join(append([]string{string(h)}, elem...)...)
}

// Make creates the folder, for this user alone, if it is missing.
func (h Home) Make() error {
	if err := makePrivate(string(h)); err != nil {
		return h.WriteError(err)
	}
	return nil
}

// WriteError explains a failure to write in the folder.
func (h Home) WriteError(cause error) error {
	return fmt.Errorf("cannot write to %s (%w). Make it writable, or set PILLION_HOME to another folder", h, cause)
}

// Flags are the arguments that lead a command to this folder when it is started without this
// process's environment, as by a host or at login. The platform's usual folder needs none.
func (h Home) Flags() []string {
	if os.Getenv("PILLION_HOME") == "" && os.Getenv("XDG_DATA_HOME") == "" {
		return nil
	}
	return []string{"--home", string(h)}
}
