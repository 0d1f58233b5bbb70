// Package fanout tells any number of watchers about an event.
package fanout

import (
	"context"
	"slices"
	"sync"
)

// List is a set of watchers. Its zero value is ready to use.
type List[E any] struct {
	mu       sync.Mutex
	watchers []*func(E) // replaced, never changed in place
}

// Add calls watch for each event until stop is called.
func (l *List[E]) Add(watch func(E)) (stop func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.watchers = append(slices.Clone(l.watchers), &watch)
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.watchers = slices.DeleteFunc(slices.Clone(l.watchers), func(w *func(E)) bool { return w == &watch })
	}
}

// Emit calls every watcher on this goroutine, so hold no lock that they may take.
func (l *List[E]) Emit(event E) {
	l.mu.Lock()
	watchers := l.watchers
	l.mu.Unlock()
	for _, watch := range watchers {
		(*watch)(event)
	}
}

// Changes is a List whose only event is that something has changed. Its zero value is ready to use.
type Changes struct{ list List[struct{}] }

// Watch calls changed after each change, on the goroutine that made it, until stop is called.
func (c *Changes) Watch(changed func()) (stop func()) {
	return c.list.Add(func(struct{}) { changed() })
}

// Emit calls every watcher on this goroutine, so hold no lock that they may take.
func (c *Changes) Emit() { c.list.Emit(struct{}{}) }

// Signal wakes goroutines that wait for some state to change. Its zero value is ready to use.
type Signal struct {
	mu   sync.Mutex
	next chan struct{}
}

// Next returns a channel that the next Raise closes. Take it before reading the state.
func (s *Signal) Next() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next == nil {
		s.next = make(chan struct{})
	}
	return s.next
}

// Until returns once the predicate is true, checking again after each Raise, or with the context's cause.
func (s *Signal) Until(ctx context.Context, met func() bool) error {
	for {
		next := s.Next()
		if met() {
			return nil
		}
		select {
		case <-next:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// Raise wakes everyone who is waiting.
func (s *Signal) Raise() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next != nil {
		close(s.next)
		s.next = nil
	}
}
