package live

import (
	"bytes"
	"context"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/gorilla/websocket"

	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/viewer/input"
	"pillion/backend/internal/viewer/stream"
)

const (
	// MaxMessage is the largest message that a viewer may send.
	MaxMessage   = 8 << 20
	maxOutbox    = 256
	maxCommands  = 16
	writeTimeout = 30 * time.Second
	pingEvery    = 20 * time.Second
	// catchUpPause merges a burst of changes into one state message.
	catchUpPause = 15 * time.Millisecond
)

// viewer is one connection. Its goroutines read, write and run commands.
type viewer struct {
	server *Server
	socket *websocket.Conn
	local  bool
	life   context.Context
	end    context.CancelFunc

	outbox   chan event
	ordered  queue
	commands chan struct{}
	frames   *stream.Receiver
	person   input.Person
	uploads  uploads

	// Guarded by server.mu.
	tab   *browser.Tab
	place int
	// chosen is set while the view stays on a tab that the person picked, and following names the agent that they picked instead.
	chosen    bool
	following string
	visible   bool
	screen    stream.Screen
	cast      *cast
	// wake asks for the viewed tab to be loaded; failure is why it could not be.
	wake, waking bool
	failure      *phrase.Message
	// unopened is the tab that the person asked for while the browser could not start.
	unopened *NewTab
	// choosers has the latest file chooser of each tab.
	choosers map[*browser.Tab]seenChooser

	// These belong to the writer.
	sent    map[string][]byte
	icons   map[string]string
	kept    *browser.Tab
	release func()
}

func newViewer(ctx context.Context, s *Server, socket *websocket.Conn, local bool) *viewer {
	v := &viewer{
		server: s, socket: socket, local: local, sent: map[string][]byte{}, choosers: map[*browser.Tab]seenChooser{},
		outbox:   make(chan event, maxOutbox),
		commands: make(chan struct{}, maxCommands), frames: stream.NewReceiver(local),
	}
	v.person.Hear = v.hear
	v.life, v.end = context.WithCancel(ctx)
	return v
}

func (v *viewer) run() {
	context.AfterFunc(v.life, func() { _ = v.socket.Close() })
	var others sync.WaitGroup
	others.Go(v.write)
	v.socket.SetReadLimit(MaxMessage)
	if !v.local {
		// A phone that sleeps or leaves the network does not close the socket, and would still count as connected.
		alive := func(string) error { return v.socket.SetReadDeadline(time.Now().Add(3 * pingEvery)) }
		_ = alive("")
		v.socket.SetPongHandler(alive)
	}
	for {
		_, message, err := v.socket.ReadMessage()
		if err != nil {
			break
		}
		v.receive(message)
	}
	v.end()
	others.Wait()
	v.ordered.add(v.person.EndFind, 0)
	v.server.update(func() { v.visible = false })
	v.watch()
}

// send queues an event. A viewer that has stopped reading is dropped, and gets the whole state when it returns.
func (v *viewer) send(e event) {
	select {
	case v.outbox <- e:
	default:
		v.end()
	}
}

func (v *viewer) write() {
	defer v.end()
	ping := time.NewTicker(pingEvery)
	defer ping.Stop()
	var changed <-chan struct{}
	due := time.After(0)
	catchUp := func() error {
		changed, due = v.server.changed.Next(), nil
		return v.catchUp()
	}
	for err := error(nil); err == nil; {
		select {
		case <-v.life.Done():
			return
		case <-changed:
			changed, due = nil, time.After(catchUpPause)
		case <-due:
			err = catchUp()
		case <-v.frames.Ready():
			if frame := v.frames.Take(); frame != nil {
				err = v.writeMessage(websocket.BinaryMessage, frame)
			}
		case <-ping.C:
			err = v.writeMessage(websocket.PingMessage, nil)
		case e := <-v.outbox:
			// A reply follows the state that its command changed.
			if _, isReply := e.(Reply); isReply {
				err = catchUp()
			}
			if err == nil {
				err = v.writeMessage(websocket.TextMessage, encode(e))
			}
		}
	}
}

func (v *viewer) catchUp() error {
	events := []event{v.state(), v.signIns(), v.server.describeFlows()}
	if v.local {
		events = append(events, v.server.setup())
	}
	v.watch()
	for _, e := range events {
		message := encode(e)
		if bytes.Equal(message, v.sent[e.eventName()]) {
			continue
		}
		v.sent[e.eventName()] = message
		if err := v.writeMessage(websocket.TextMessage, message); err != nil {
			return err
		}
	}
	for _, icon := range v.newIcons() {
		if err := v.writeMessage(websocket.TextMessage, encode(icon)); err != nil {
			return err
		}
	}
	return nil
}

// watch keeps the viewed tab alive and joins its cast while the viewer is visible, and releases both otherwise.
func (v *viewer) watch() {
	s := v.server
	s.mu.Lock()
	tab, visible := v.tab, v.visible
	if !visible {
		tab = nil
	} else if tab != nil {
		s.lastViewed = tab
		s.recent.SetViewed(tab.ID)
	}
	s.mu.Unlock()
	if tab != nil && !v.maySee(tab) {
		tab = nil
	}

	if tab != v.kept || visible != (v.release != nil) {
		before := v.release
		v.kept, v.release = tab, nil
		if visible {
			v.release = s.keepAlive(tab)
		}
		if before != nil {
			before()
		}
	}
	v.join(tab)
}

func (s *Server) keepAlive(tab *browser.Tab) (release func()) {
	s.Control.SetViewed(tab)
	releaseBrowser := s.Browsers.KeepOpen()
	if tab == nil {
		return releaseBrowser
	}
	releaseTab := tab.KeepOpen()
	return func() {
		releaseTab()
		releaseBrowser()
	}
}

func (v *viewer) drawn(context.Context, none) error {
	v.frames.Drawn()
	return nil
}

func (v *viewer) writeMessage(kind int, data []byte) error {
	_ = v.socket.SetWriteDeadline(time.Now().Add(writeTimeout))
	return v.socket.WriteMessage(kind, data)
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
