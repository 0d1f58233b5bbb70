// Package daemon is the running Pillion: it opens the stored files, starts the parts that
// browse, and answers the commands, the window and the tray.
package daemon

import (
	"context"
	"log/slog"
	"os"
	"slices"
	"sync"

	"pillion/backend/internal/agent/timeline"
	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/base/signin"
	"pillion/backend/internal/process/api"
	"pillion/backend/internal/process/server"
	"pillion/backend/internal/viewer/live"
)

// Options say how this process runs.
type Options struct {
	// Desktop is set when it has a window.
	Desktop bool
	// Commands is nil where the viewer cannot set hosts up.
	Commands live.Commands
}

// Daemon is a running Pillion.
type Daemon struct {
	engine

	home     settings.Home
	options  Options
	keys     server.Keys
	settings *settings.Store
	grants   *settings.Grants
	timeline *timeline.Log
	redactor *redact.Redactor
	keychain signin.System
	signIns  *signin.Vault
	server   *server.Server

	// raise asks the window, if there is one, to come forward.
	raise chan struct{}
	done  chan struct{}
	quit  func()
	// closers run last to first.
	closers []func()
}

// Open starts serving, or returns api.ErrRunning when another process has the home.
func Open(ctx context.Context, home settings.Home, options Options) (*Daemon, error) {
	d := &Daemon{home: home, options: options, redactor: &redact.Redactor{}, done: make(chan struct{})}
	d.raise = make(chan struct{}, 1)
	d.quit = sync.OnceFunc(func() {
		// A window takes a while to close, and Pillion must not appear to be running meanwhile.
		d.stopWork()
		close(d.done)
	})
	if err := d.open(ctx); err != nil {
		d.Close()
		return nil, err
	}
	slog.Info("started", "version", api.Version, "url", d.URL(), "pid", os.Getpid())
	return d, nil
}

func (d *Daemon) open(ctx context.Context) error {
	if err := d.home.Make(); err != nil {
		return err
	}
	release, err := api.ClaimHome(ctx, d.home)
	if err != nil {
		return err
	}
	d.onClose(release)
	d.onClose(startLog(d.home, d.redactor))
	d.home.RemoveLeftovers()
	if err := d.openFiles(); err != nil {
		return err
	}
	if d.server, err = server.Listen(d.home, d.keys, d.settings.Get().Port); err != nil {
		return err
	}
	if err := d.openEngine(); err != nil {
		return err
	}
	d.onClose(d.followStartAtLogin())
	d.onClose(d.settings.Follow())
	d.handleCommands()
	d.handleSignIns()
	return d.server.Start()
}

func (d *Daemon) openFiles() (err error) {
	if d.settings, err = settings.Open(d.home); err != nil {
		return err
	}
	if d.grants, err = settings.OpenGrants(d.home); err != nil {
		return err
	}
	if d.timeline, err = timeline.Open(d.home); err != nil {
		return err
	}
	if d.keys, err = server.OpenKeys(d.home); err != nil {
		return err
	}
	d.redactor.Remember(d.keys.Token)
	d.redactor.Remember(d.keys.Viewer)
	d.signIns = signin.Open(d.home, &d.keychain, d.redactor)
	return nil
}

func (d *Daemon) onClose(closer func()) { d.closers = append(d.closers, closer) }

// URL is the loopback server's origin.
func (d *Daemon) URL() string { return d.server.URL() }

// ViewerKey is the key that grants the person's privileges.
func (d *Daemon) ViewerKey() string { return d.keys.Viewer }

// ViewerLink opens the viewer in a web browser.
func (d *Daemon) ViewerLink() string { return server.ViewerLink(d.URL(), d.keys.Viewer) }

// Quit ends the calls in flight, takes no more, and asks whoever called Open to call Close.
func (d *Daemon) Quit() { d.quit() }

// Done is closed by Quit.
func (d *Daemon) Done() <-chan struct{} { return d.done }

// stopWork stores who has which tab before the calls' end changes that, and cancels them once no new one gets in.
func (d *Daemon) stopWork() {
	d.control.PrepareToQuit()
	d.server.TurnAway()
	d.gate.Life.Cancel()
}

// Close stops serving, closes the browser and releases the home.
func (d *Daemon) Close() {
	if d.gate != nil {
		d.stopWork()
	}
	if d.server != nil {
		d.server.Close()
	}
	for _, closer := range slices.Backward(d.closers) {
		closer()
	}
	d.closers = nil
}
