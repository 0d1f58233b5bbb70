package tools

import (
	"context"
	"sync"

	"pillion/backend/internal/base/fault"
)

var errQuitting = fault.New(fault.BrowserUnavailable, "Pillion is quitting, so nothing ran. Call again once it has restarted.")

// lifetime tracks work under way, so that it can be cancelled and waited for, and so that none starts afterwards.
type lifetime struct {
	ctx     context.Context
	cancel  context.CancelFunc
	mu      sync.Mutex
	working sync.WaitGroup
}

func newLifetime() *lifetime {
	ctx, cancel := context.WithCancel(context.Background())
	return &lifetime{ctx: ctx, cancel: cancel}
}

// begin counts one piece of work until done is called. Its context also ends with the lifetime.
func (l *lifetime) begin(ctx context.Context) (_ context.Context, done func(), err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.ctx.Err() != nil {
		return nil, nil, errQuitting
	}
	l.working.Add(1)
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(l.ctx, cancel)
	return ctx, func() { stop(); cancel(); l.working.Done() }, nil
}

func (l *lifetime) end() {
	l.mu.Lock()
	l.cancel()
	l.mu.Unlock()
	l.working.Wait()
}
