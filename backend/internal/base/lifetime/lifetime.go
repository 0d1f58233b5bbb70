// Package lifetime tracks work under way, so that it can be cancelled and waited for, and so that none starts afterwards.
package lifetime

import (
	"context"
	"sync"
)

// Lifetime is safe for concurrent use.
type Lifetime struct {
	ctx     context.Context
	cancel  context.CancelFunc
	mu      sync.Mutex
	working sync.WaitGroup
}

// New starts a lifetime.
func New() *Lifetime {
	ctx, cancel := context.WithCancel(context.Background())
	return &Lifetime{ctx: ctx, cancel: cancel}
}

// Begin counts one piece of work until done is called. Its context also ends with the lifetime. Once that has ended,
// done is nil.
func (l *Lifetime) Begin(ctx context.Context) (_ context.Context, done func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.ctx.Err() != nil {
		return ctx, nil
	}
	l.working.Add(1)
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(l.ctx, cancel)
	return ctx, func() { stop(); cancel(); l.working.Done() }
}

// Go does work in the background, and reports whether it was still possible to start it.
func (l *Lifetime) Go(ctx context.Context, work func(context.Context)) bool {
	ctx, done := l.Begin(ctx)
	if done != nil {
		go func() {
			defer done()
			work(ctx)
		}()
	}
	return done != nil
}

// Cancel ends the work's contexts.
func (l *Lifetime) Cancel() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cancel()
}

// Wait returns once no work is under way.
func (l *Lifetime) Wait() { l.working.Wait() }
