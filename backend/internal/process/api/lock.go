package api

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gofrs/flock"

	"pillion/backend/internal/base/retry"
	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/process/server"
)

// ErrRunning means that another process serves the same home.
var ErrRunning = errors.New("Pillion is already running")

// LogFile is the name of the log in the home.
const LogFile = "pillion.log"

// otherProcessTimeout bounds the wait for another process to start or quit.
const otherProcessTimeout = 30 * time.Second

// Retry calls attempt until it is done. Processes share no event to wait on, so it
// polls: closely at first, since a start takes some tens of milliseconds.
func Retry(ctx context.Context, home settings.Home, attempt func() (done bool, err error)) error {
	var pause time.Duration
	return retry.Until(func() error { return retry.Sleep(ctx, pause) }, func(waited time.Duration) (bool, error) {
		if pause = 2*time.Millisecond + waited/50; waited < otherProcessTimeout {
			return attempt()
		}
		return true, fmt.Errorf("another Pillion has %s but does not answer. End that process, or see %s",
			home, home.Path(LogFile))
	})
}

// lockUnlessServed takes a lock file, unless a Pillion answers first.
func lockUnlessServed(ctx context.Context, home settings.Home, name string) (release func(), err error) {
	lock := flock.New(home.Path(name))
	err = Retry(ctx, home, func() (bool, error) {
		locked, err := lock.TryLock()
		if err != nil {
			return false, home.WriteError(err)
		}
		if !locked && Answers(ctx, home) {
			return false, ErrRunning
		}
		return locked, nil
	})
	return func() { _ = lock.Close() }, err
}

// ClaimHome makes this process the one that serves the home. It waits for an owner that is quitting.
func ClaimHome(ctx context.Context, home settings.Home) (release func(), err error) {
	return lockUnlessServed(ctx, home, "pillion.lock")
}

// ClaimStart makes this process the only one that is starting a Pillion for the home.
func ClaimStart(ctx context.Context, home settings.Home) (release func(), err error) {
	return lockUnlessServed(ctx, home, "start.lock")
}

// Answers reports whether a Pillion serves the home.
func Answers(ctx context.Context, home settings.Home) bool {
	_, err := Send(ctx, home, PingOp, server.None{})
	return err == nil
}

// ClaimReplacement makes this process the only one that is replacing an older Pillion.
func ClaimReplacement(ctx context.Context, home settings.Home) (release func(), err error) {
	lock := flock.New(home.Path("replace.lock"))
	return func() { _ = lock.Close() }, Retry(ctx, home, lock.TryLock)
}
