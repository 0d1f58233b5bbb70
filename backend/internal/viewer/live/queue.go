package live

import (
	"context"
	"sync"
)

const (
	maxQueued      = 4096
	maxQueuedBytes = 2 * MaxMessage
)

// queue runs work in order. It is bounded, because a page may stop taking input. Its zero value is ready.
type queue struct {
	mu sync.Mutex
	// last is closed when the latest work has ended.
	last         chan struct{}
	count, bytes int
}

// add has guard run the work in its turn. It is false when the queue is full.
func (q *queue) add(guard func(func()), work func(), size int) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.count == maxQueued || q.bytes+size > maxQueuedBytes {
		return false
	}
	before, done := q.last, make(chan struct{})
	q.last, q.count, q.bytes = done, q.count+1, q.bytes+size
	go func() {
		defer close(done)
		if before != nil {
			<-before
		}
		guard(work)
		q.mu.Lock()
		defer q.mu.Unlock()
		q.count, q.bytes = q.count-1, q.bytes-size
	}()
	return true
}

// drain waits for the work that has been added so far.
func (q *queue) drain(ctx context.Context) {
	q.mu.Lock()
	last := q.last
	q.mu.Unlock()
	if last == nil {
		return
	}
	select {
	case <-last:
	case <-ctx.Done():
	}
}
