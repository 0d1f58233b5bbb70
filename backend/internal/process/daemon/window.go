package daemon

import (
	"context"
	"io/fs"
	"log/slog"
	"time"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/process/api"
	"pillion/backend/internal/viewer/live"
	"pillion/frontend"
)

const openTimeout = 30 * time.Second

// Request is something that an agent needs from the person: help with Message, or approval to use Site.
type Request = api.Request

// show raises the window, on a new tab when url is given. It is false when there is no window.
func (d *Daemon) show(url string) bool {
	select {
	case d.raise <- struct{}{}:
	default:
	}
	if url != "" {
		ctx, cancel := context.WithTimeout(context.Background(), openTimeout)
		defer cancel()
		// The viewer shows why a browser did not start or a page did not load.
		if err := d.live.Open(ctx, url); err != nil {
			slog.Warn("could not open a tab", "error", err)
		}
	}
	return d.options.Desktop
}

// ViewerFiles is the built viewer, for the window to serve.
func (d *Daemon) ViewerFiles() fs.FS { return frontend.Viewer() }

// Raised receives when a command asks for the window.
func (d *Daemon) Raised() <-chan struct{} { return d.raise }

// Summary returns the current summary, and returns a channel that is closed once that may have changed.
func (d *Daemon) Summary() (live.Summary, <-chan struct{}) {
	changed := d.live.Changed()
	return d.live.Summary(), changed
}

// WatchRequests calls asked, which must not block, for each request that waits now and each that comes later.
func (d *Daemon) WatchRequests(asked func(Request)) (stop func()) {
	for _, request := range d.waiting() {
		asked(request)
	}
	return d.control.Watch(func(event control.Event) {
		switch event.Kind {
		case control.HelpAsked:
			asked(Request{Agent: event.Agent, Message: d.redactor.Text(event.Message)})
		case control.ApprovalAsked:
			asked(requestFor(event.Approval))
		default:
		}
	})
}

func (d *Daemon) waiting() []Request {
	state, requests := d.control.State(), []Request{}
	for _, request := range state.Requests {
		requests = append(requests, Request{Agent: request.Agent, Message: d.redactor.Text(request.Message)})
	}
	for _, approval := range state.Approvals {
		requests = append(requests, requestFor(approval))
	}
	return requests
}

func requestFor(a control.Approval) Request {
	return Request{Agent: a.Agent, Site: a.Site, SignIn: a.SignIn, Topic: string(a.Topic), From: a.From}
}

// ShowsOnActivity reports whether the window should appear when an agent starts browsing.
func (d *Daemon) ShowsOnActivity() bool { return d.settings.Get().ShowOnActivity }

// TakeOver holds every tab for the person.
func (d *Daemon) TakeOver() { d.control.TakeOverAll() }

// HandBack returns every tab to the agents.
func (d *Daemon) HandBack() { d.control.HandBackAll("") }

// SetWindowMode restarts the browser with or without a window of its own.
func (d *Daemon) SetWindowMode(windowed bool) error { return d.own.SetWindowMode(windowed) }
