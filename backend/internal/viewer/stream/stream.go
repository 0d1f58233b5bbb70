// Package stream turns a page into frames, and hands them to each viewer at the pace that it draws them.
package stream

import (
	"context"
	"sync"
	"time"

	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/tab/page"
)

// Stream is the frames of one page.
type Stream struct {
	life     context.Context
	tab      string
	page     *page.Page
	settings *settings.Store
	// room is signalled when a receiver can take another frame.
	room chan struct{}
	// steady is locked while input is sent, and while a picture that would misplace input is taken.
	steady sync.Mutex

	// mu is taken before a Receiver's.
	mu        sync.Mutex
	receivers map[*Receiver]struct{}
	last      *frame
	lastInput time.Time
}

// Start captures the page of the tab with that id until ctx ends. Guard runs the capture, and deals with a panic.
func Start(ctx context.Context, tab string, p *page.Page, store *settings.Store, guard func(func())) *Stream {
	s := &Stream{life: ctx, tab: tab, page: p, settings: store, room: make(chan struct{}, 1), receivers: map[*Receiver]struct{}{}}
	go guard((&capture{Stream: s}).run)
	return s
}

// Add gives r the latest frame and those that follow. A receiver is in one stream at a time.
func (s *Stream) Add(r *Receiver) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.receivers[r] = struct{}{}
	r.offer(s.last, s.room)
	nudge(s.room)
}

// Remove also drops the frame that r has not taken yet.
func (s *Stream) Remove(r *Receiver) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.receivers, r)
	r.offer(nil, nil)
}

// Size is what the latest frame covers, in the page's CSS pixels. It is zero before the first.
func (s *Stream) Size() (width, height float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.last == nil {
		return 0, 0
	}
	return s.last.Width, s.last.Height
}

// BeginInput keeps the view at its size until end is called, and shows the frames that respond to the input at once.
func (s *Stream) BeginInput() (end func()) {
	s.steady.Lock()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastInput = time.Now()
	return s.steady.Unlock
}

func (s *Stream) hadInputWithin(period time.Duration) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return time.Since(s.lastInput) < period
}

func (s *Stream) publish(f *frame) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.last = f
	for r := range s.receivers {
		r.offer(f, s.room)
	}
}

// hasRoom reports whether any receiver would take a new frame at once. The fastest sets the pace.
func (s *Stream) hasRoom() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for r := range s.receivers {
		if r.hasRoom() {
			return true
		}
	}
	return false
}

func nudge(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}
