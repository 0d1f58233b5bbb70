package cdp

import (
	"context"
	"fmt"
	"log/slog"
	"slices"

	"pillion/backend/internal/base/fault"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Protocol types that nearly every caller needs, so that one import is enough.
type (
	// Empty is the parameters or result of a command that has none.
	Empty = proto.Empty
	// SessionID names an attached target on a connection.
	SessionID = target.SessionID
	// FrameID names a frame for as long as it exists.
	FrameID = proto.FrameID
	// BackendNodeID names a DOM node within one renderer process.
	BackendNodeID = proto.BackendNodeID
	// Command pairs a method with its parameter and result types.
	Command[P, R any] = proto.Command[P, R]
	// Event pairs an event's name with its payload type.
	Event[E any] = proto.Event[E]
	// Raw is JSON that has not been decoded.
	Raw = jsontext.Value
)

// Session addresses the browser itself or one attached target.
type Session struct {
	conn   *conn
	id     SessionID
	parent *Session
	done   chan struct{}

	// Guarded by conn.mu. Handler slices are replaced, never changed in place.
	handlers map[string][]*handler
	err      error
}

type handler struct{ handle func(Raw) }

type call struct {
	session *Session
	method  string
	then    func(Raw, error)
	done    chan struct{}
	result  Raw
	err     error
}

func (c *call) finish(result Raw, err error) {
	c.result, c.err = result, err
	close(c.done)
}

// answer finishes a call with the browser's own reply.
func (c *call) answer(result Raw, refusal error) {
	c.finish(result, refusal)
	if c.then != nil {
		c.session.run(func() { c.then(result, refusal) })
	}
}

func (c *conn) addSession(id SessionID, parent *Session) *Session {
	s := &Session{conn: c, id: id, parent: parent, done: make(chan struct{}), handlers: map[string][]*handler{}}
	c.sessions[id] = s
	return s
}

// Child returns the session of a target attached through s. It ends when s does.
func (s *Session) Child(id SessionID) *Session {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	if known := s.conn.sessions[id]; known != nil {
		return known
	}
	child := s.conn.addSession(id, s)
	if s.err != nil {
		child.endLocked(s.err)
	}
	return child
}

// ID is empty for the root session.
func (s *Session) ID() SessionID { return s.id }

// Done is closed when the session has ended.
func (s *Session) Done() <-chan struct{} { return s.done }

// Err says why the session ended, or is nil while it lives.
func (s *Session) Err() error {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	return s.err
}

// End fails every pending and later call of s and its children with cause.
func (s *Session) End(cause error) {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	s.endLocked(cause)
}

func (s *Session) endLocked(cause error) {
	if s.err != nil {
		return
	}
	s.err = cause
	close(s.done)
	delete(s.conn.sessions, s.id)
	for id, pending := range s.conn.pending {
		if pending.session == s {
			delete(s.conn.pending, id)
			pending.finish(nil, cause)
		}
	}
	for _, other := range s.conn.sessions {
		if other.parent == s {
			other.endLocked(cause)
		}
	}
}

// Go runs work on a new goroutine. A panic in it ends the session.
func (s *Session) Go(work func()) { go s.run(work) }

func (s *Session) run(work func()) {
	if err := fault.Catch(func() error { work(); return nil }); err != nil {
		s.End(err)
	}
}

// Reply is the answer to a command that is in flight. It need not be waited for.
type Reply[R any] struct{ call *call }

// Send queues a command without blocking. Commands leave in the order sent.
func Send[P, R any](s *Session, command Command[P, R], params P) Reply[R] {
	return send(s, command, params, nil)
}

// Tell is Send for a command that nobody waits for, but whose refusal matters. Like an
// event handler, refused runs on the reader, in order with the events around it.
func Tell[P, R any](s *Session, command Command[P, R], params P, refused func(error)) Reply[R] {
	return send(s, command, params, func(_ Raw, refusal error) {
		if refusal != nil {
			refused(refusal)
		}
	})
}

// Then is Send for a command whose result must be handled in order with the events around it. Like an event handler,
// answered runs on the reader. After a refusal its result is zero.
func Then[P, R any](s *Session, command Command[P, R], params P, answered func(R)) {
	send(s, command, params, func(raw Raw, _ error) {
		var result R
		_ = Decode(raw, &result) // What cannot be decoded stays zero.
		answered(result)
	})
}

func send[P, R any](s *Session, command Command[P, R], params P, then func(Raw, error)) Reply[R] {
	sent := &call{session: s, method: command.Method, then: then, done: make(chan struct{})}
	c := s.conn
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	message, err := json.Marshal(request{ID: c.lastID, Session: s.id, Method: command.Method, Params: params}, lenient)
	if s.err != nil {
		err = s.err
	}
	if err != nil {
		sent.finish(nil, err)
		return Reply[R]{sent}
	}
	c.pending[c.lastID] = sent
	c.outbox = append(c.outbox, message)
	select {
	case c.wake <- struct{}{}:
	default:
	}
	return Reply[R]{sent}
}

// Wait returns the command's result, or the context's cause if that ends first.
func (r Reply[R]) Wait(ctx context.Context) (R, error) {
	var result R
	select {
	case <-r.call.done:
	case <-ctx.Done():
		return result, context.Cause(ctx)
	}
	if r.call.err != nil || len(r.call.result) == 0 {
		return result, r.call.err
	}
	if err := Decode(r.call.result, &result); err != nil {
		return result, fmt.Errorf("reading the reply to %s: %w", r.call.method, err)
	}
	return result, nil
}

// Done is closed once the command has been answered or has failed.
func (r Reply[R]) Done() <-chan struct{} { return r.call.done }

// Call sends a command and waits for its result. A context that has already ended sends nothing.
func Call[P, R any](ctx context.Context, s *Session, command Command[P, R], params P) (R, error) {
	if ctx.Err() != nil {
		var none R
		return none, context.Cause(ctx)
	}
	return Send(s, command, params).Wait(ctx)
}

// Do is Call for a command whose result does not matter.
func Do[P, R any](ctx context.Context, s *Session, command Command[P, R], params P) error {
	_, err := Call(ctx, s, command, params)
	return err
}

// On calls handle for each such event until stop is called or the session ends.
func On[E any](s *Session, event Event[E], handle func(E)) (stop func()) {
	added := &handler{func(params Raw) {
		var payload E
		if len(params) > 0 {
			if err := Decode(params, &payload); err != nil {
				slog.Warn("dropped an unreadable event", "event", event.Method, "error", err)
				return
			}
		}
		handle(payload)
	}}
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	s.handlers[event.Method] = append(slices.Clone(s.handlers[event.Method]), added)
	return func() {
		s.conn.mu.Lock()
		defer s.conn.mu.Unlock()
		s.handlers[event.Method] = slices.DeleteFunc(slices.Clone(s.handlers[event.Method]), func(h *handler) bool {
			return h == added
		})
	}
}
