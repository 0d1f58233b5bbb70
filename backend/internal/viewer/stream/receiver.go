package stream

import "sync"

// framesInFlight lets a viewer decode one frame while it draws another.
const framesInFlight = 2

// Receiver is one viewer's end of a stream. It keeps only the newest frame, so a slow viewer skips some.
type Receiver struct {
	ready chan struct{}
	// local is set for a viewer on this computer, the only kind that gets frames of local files.
	local bool

	mu       sync.Mutex
	next     *frame
	inFlight int
	// room wakes the stream that it is in, if any.
	room chan<- struct{}
}

// NewReceiver returns a Receiver that is in no stream yet.
func NewReceiver(local bool) *Receiver { return &Receiver{ready: make(chan struct{}, 1), local: local} }

// Ready receives when Take may have a frame.
func (r *Receiver) Ready() <-chan struct{} { return r.ready }

// Take returns the next frame's binary message, or nil when there is none or the viewer is behind.
func (r *Receiver) Take() []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	f := r.next
	if f == nil || r.inFlight >= framesInFlight {
		return nil
	}
	r.next = nil
	r.inFlight++
	nudge(r.room)
	return f.message
}

// Drawn notes that the viewer has drawn a frame.
func (r *Receiver) Drawn() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.inFlight = max(r.inFlight-1, 0)
	nudge(r.ready)
	nudge(r.room)
}

func (r *Receiver) offer(f *frame, room chan<- struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if f != nil && f.local && !r.local {
		f = nil
	}
	r.next, r.room = f, room
	nudge(r.ready)
}

func (r *Receiver) hasRoom() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.inFlight < framesInFlight && r.next == nil
}
