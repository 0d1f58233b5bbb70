// Package backend is all that the app may import: Open runs Pillion in this process, and Client reaches the one that is
// running. It only re-exports the internal packages.
package backend

import (
	"context"

	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/process/api"
	"pillion/backend/internal/process/daemon"
	"pillion/backend/internal/viewer/live"
)

// Version is set by the linker.
var Version = "0.3.0"

func init() { api.Version = Version }

// Home is the folder that contains the settings, the profile and the log.
type Home = settings.Home

// DefaultHome is PILLION_HOME, or the platform's per-user data folder.
func DefaultHome() (Home, error) { return settings.DefaultHome() }

// HomeFlags returns the arguments that point a command at home without this process's environment.
func HomeFlags(home Home) []string { return home.Flags() }

// Program returns the executable for hosts to run, or an error if this copy's path is temporary.
func Program() (string, error) { return settings.LastingProgram() }

// CheckSettings reports what is wrong with the home's settings.json.
func CheckSettings(home Home) error {
	_, err := settings.Open(home)
	return err
}

type (
	// Backend is a running Pillion.
	Backend = daemon.Daemon
	// Options say how this process runs.
	Options = daemon.Options
	// Commands are the command-line features that the viewer can use.
	Commands = live.Commands
	// HostList is the agent hosts as the viewer shows them.
	HostList = live.HostList
	// Host is one of those.
	Host = live.Host
	// HostChange is what connecting a host adds to one file.
	HostChange = live.HostChange
	// Finding is a Check as the viewer shows it.
	Finding = live.Finding
	// FindingPhrases are its texts as the viewer can translate them.
	FindingPhrases = live.FindingPhrases
	// Summary is what the tray shows of the agents and the browser.
	Summary = live.Summary
	// Request is something that an agent needs from the person.
	Request = daemon.Request
)

// ErrRunning is returned by Open when another process serves the same home.
var ErrRunning = api.ErrRunning

// Open starts serving.
func Open(ctx context.Context, home Home, options Options) (*Backend, error) {
	return daemon.Open(ctx, home, options)
}
