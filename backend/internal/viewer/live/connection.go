package live

import (
	"bytes"
	"context"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/gorilla/websocket"

	"pillion/backend/internal/base/fault"
)

// connection is a viewer's socket.
type connection struct {
	socket *websocket.Conn
	life   context.Context
	end    context.CancelFunc
	outbox chan event
	// sent has the last message of each kind of state. It belongs to the writer.
	sent map[string][]byte
}

func newConnection(ctx context.Context, socket *websocket.Conn) *connection {
	c := &connection{socket: socket, outbox: make(chan event, maxOutbox), sent: map[string][]byte{}}
	c.life, c.end = context.WithCancel(ctx)
	context.AfterFunc(c.life, func() { _ = socket.Close() })
	return c
}

// guard runs work for the viewer. A panic closes this connection alone, and the viewer connects again.
func (c *connection) guard(work func()) {
	if fault.Panics(work) {
		c.end()
	}
}

// read passes on each message until the socket closes.
func (c *connection) read(local bool, receive func(message []byte)) {
	c.socket.SetReadLimit(MaxMessage)
	if !local {
		// A phone that sleeps or leaves the network does not close the socket, and would still count as connected.
		alive := func(string) error { return c.socket.SetReadDeadline(time.Now().Add(3 * pingEvery)) }
		_ = alive("")
		c.socket.SetPongHandler(alive)
	}
	for {
		_, message, err := c.socket.ReadMessage()
		if err != nil {
			return
		}
		receive(message)
	}
}

// writeIfChanged writes a state unless the viewer has it.
func (c *connection) writeIfChanged(e event) error {
	message := encode(e)
	if bytes.Equal(message, c.sent[e.eventName()]) {
		return nil
	}
	c.sent[e.eventName()] = message
	return c.writeMessage(websocket.TextMessage, message)
}

// send queues an event. A viewer that has stopped reading is dropped, and gets the whole state when it returns.
func (c *connection) send(e event) {
	select {
	case c.outbox <- e:
	default:
		c.end()
	}
}

func (c *connection) writeMessage(kind int, data []byte) error {
	_ = c.socket.SetWriteDeadline(time.Now().Add(writeTimeout))
	return c.socket.WriteMessage(kind, data)
}

func encode(e event) []byte {
	envelope := struct {
		Event string `json:"event"`
		Data  event  `json:"data"`
	}{e.eventName(), e}
	// Events contain only strings, finite numbers and times, and broken Unicode is replaced.
	message, _ := json.Marshal(envelope, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	return message
}

func (c *connection) reply(id int64, result any, err error) {
	switch {
	case err != nil:
		c.send(Reply{ID: id, Error: forPerson(err)})
	case id != 0:
		c.send(Reply{ID: id, Result: result})
	}
}
