package live

import (
	"context"
	"sync"
	"time"

	"github.com/gorilla/websocket"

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

// viewer is one window or page of the person's. Its goroutines read, write and run commands.
type viewer struct {
	*connection
	server *Server
	// device is the id of a paired device, and local is set for a viewer that is on none.
	device string
	local  bool

	ordered  queue
	commands chan struct{}
	frames   *stream.Receiver
	person   input.Person
	uploads  uploads

	// Guarded by server.mu.
	selection
	visible bool
	screen  stream.Screen
	cast    *cast
	// unopened is the tab that the person asked for while the browser could not start.
	unopened *NewTab
	// stopWaiting ends the wait for the person's answer in their own browser.
	stopWaiting func()
	// choosers has the latest file chooser of each tab.
	choosers map[*browser.Tab]seenChooser

	// These belong to the writer.
	icons   map[string]string
	kept    *browser.Tab
	release func()
}

func newViewer(c *connection, s *Server, device string) *viewer {
	local := device == ""
	v := &viewer{
		connection: c, server: s, device: device, local: local, choosers: map[*browser.Tab]seenChooser{},
		commands: make(chan struct{}, maxCommands), frames: stream.NewReceiver(local),
	}
	v.person.Hear = v.hear
	return v
}

func (v *viewer) run() {
	var writer sync.WaitGroup
	writer.Go(func() { v.guard(v.write) })
	v.guard(func() { v.read(v.local, v.receive) })
	v.end()
	writer.Wait()
	v.ordered.add(v.guard, v.person.EndFind, 0)
	v.server.update(func() { v.visible = false })
	v.guard(v.watch)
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
	events := []event{v.state(), v.signIns(), v.comments(), v.server.describeFlows()}
	if v.local {
		events = append(events, v.server.setup())
	}
	v.watch()
	for _, e := range events {
		if err := v.writeIfChanged(e); err != nil {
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
	var tab *browser.Tab
	var visible bool
	s.locked(func() {
		if visible = v.visible; visible && v.tab != nil {
			tab, s.lastViewed = v.tab, v.tab
			s.recent.SetViewed(tab.ID)
		}
	})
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

func (v viewCommands) drawn(context.Context, none) error {
	v.frames.Drawn()
	return nil
}
