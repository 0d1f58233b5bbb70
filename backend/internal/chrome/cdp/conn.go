// Package cdp is a Chrome DevTools Protocol client over any message transport.
//
// Event handlers run on the connection's reader, in order. So when a reply
// arrives, every event sent before it has been handled; in return a handler
// must never wait for a reply. It may Send, or start a goroutine with Session.Go.
// A panic in either ends that session, and no other.
package cdp

import (
	"errors"
	"fmt"
	"log/slog"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Transport carries whole protocol messages. Close must unblock Read and Write.
type Transport interface {
	Read() ([]byte, error)
	Write(message []byte) error
	Close() error
}

var (
	// ErrDisconnected fails every call once the link to the browser is gone.
	ErrDisconnected = errors.New("the connection to the browser is closed")
	// ErrDetached fails every call on a session whose target went away.
	ErrDetached = errors.New("the tab or frame is gone")
)

// Error is a command that the browser refused.
type Error struct {
	Method  string `json:"-"`
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Method + ": " + e.Message }

// Pages can contain half a surrogate pair, which must not fail the whole message.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// Decode reads protocol JSON, replacing invalid Unicode.
func Decode(data []byte, into any) error { return json.Unmarshal(data, into, lenient) }

type request struct {
	ID      int64     `json:"id"`
	Session SessionID `json:"sessionId,omitzero"`
	Method  string    `json:"method"`
	Params  any       `json:"params,omitzero"`
}

type incoming struct {
	ID      int64          `json:"id"`
	Session SessionID      `json:"sessionId"`
	Method  string         `json:"method"`
	Params  jsontext.Value `json:"params"`
	Result  jsontext.Value `json:"result"`
	Error   *Error         `json:"error"`
}

// conn multiplexes sessions over one transport.
type conn struct {
	transport Transport
	wake      chan struct{}

	mu       sync.Mutex
	lastID   int64
	outbox   [][]byte
	pending  map[int64]*call
	sessions map[SessionID]*Session
}

// Connect returns the transport's root session. Nothing is read until the
// first command is sent, so handlers added before that miss no event.
// Ending the root session closes the transport.
func Connect(transport Transport) *Session {
	c := &conn{
		transport: transport,
		wake:      make(chan struct{}, 1),
		pending:   map[int64]*call{},
		sessions:  map[SessionID]*Session{},
	}
	root := c.addSession("", nil)
	go c.write(root)
	return root
}

func (c *conn) write(root *Session) {
	defer func() { _ = c.transport.Close() }()
	var startReader sync.Once
	for {
		select {
		case <-root.done:
			return
		case <-c.wake:
		}
		startReader.Do(func() { go c.read(root) })
		c.mu.Lock()
		batch := c.outbox
		c.outbox = nil
		c.mu.Unlock()
		for _, message := range batch {
			if err := c.transport.Write(message); err != nil {
				root.End(fmt.Errorf("%w: %w", ErrDisconnected, err))
				return
			}
		}
	}
}

func (c *conn) read(root *Session) {
	for {
		data, err := c.transport.Read()
		if err != nil {
			root.End(fmt.Errorf("%w: %w", ErrDisconnected, err))
			return
		}
		var message incoming
		if err := Decode(data, &message); err != nil {
			slog.Warn("dropped an unreadable protocol message", "error", err)
			continue
		}
		if message.Method == "" {
			c.answer(message)
		} else {
			c.dispatch(message)
		}
	}
}

func (c *conn) answer(message incoming) {
	c.mu.Lock()
	answered := c.pending[message.ID]
	delete(c.pending, message.ID)
	c.mu.Unlock()
	switch {
	case answered == nil:
	case message.Error != nil:
		message.Error.Method = answered.method
		answered.answer(nil, message.Error)
	default:
		answered.answer(message.Result, nil)
	}
}

func (c *conn) dispatch(message incoming) {
	c.mu.Lock()
	var handlers []*handler
	session := c.sessions[message.Session]
	if session != nil {
		handlers = session.handlers[message.Method]
	}
	c.mu.Unlock()
	if message.Method == "Target.detachedFromTarget" {
		c.detach(message.Params)
	}
	for _, h := range handlers {
		session.run(func() { h.handle(message.Params) })
	}
}

func (c *conn) detach(params jsontext.Value) {
	var detached struct {
		Session SessionID `json:"sessionId"`
	}
	if Decode(params, &detached) != nil || detached.Session == "" {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if session := c.sessions[detached.Session]; session != nil {
		session.endLocked(ErrDetached)
	}
}
