// Package retry repeats a check until it holds.
package retry

import (
	"context"
	"time"
)

// Until calls try until it is done or fails, and wait between the tries. try is told how long ago the first one began,
// and gives up by reporting that it is done, or with an error.
func Until(wait func() error, try func(waited time.Duration) (done bool, err error)) error {
	for began := time.Now(); ; {
		if done, err := try(time.Since(began)); done || err != nil {
			return err
		}
		if err := wait(); err != nil {
			return err
		}
	}
}

// Every is a wait for Until, for what sends no event.
func Every(ctx context.Context, interval time.Duration) func() error {
	return func() error { return Sleep(ctx, interval) }
}

// Sleep returns after a time, or sooner with the cause of ctx's end.
func Sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}
