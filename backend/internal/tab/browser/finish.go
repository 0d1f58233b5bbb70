package browser

import (
	"context"

	"pillion/backend/internal/base/fault"
)

var errSilent = fault.New(fault.BrowserUnavailable,
	"The browser did not open the tab in time. Call again; if it repeats, restart the browser.")

// finish waits for work until ctx ends, but lets the work run to completion: a browser opens a tab whether or not
// anyone still waits. If nobody is waiting when the work ends, it calls abandoned.
func (m *Manager) finish(ctx context.Context, work func(context.Context) error, abandoned func()) error {
	ended := make(chan error)
	go func() {
		limited, cancel := context.WithTimeoutCause(m.life, connectTimeout, errSilent)
		defer cancel()
		select {
		case ended <- fault.Catch(func() error { return work(limited) }):
		case <-ctx.Done():
			abandoned()
		}
	}()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
