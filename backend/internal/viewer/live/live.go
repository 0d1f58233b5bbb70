// Package live serves viewers over /live: it keeps each one's state and choice of tab,
// and routes its commands to the packages that carry them out.
package live

import (
	"context"
	"log/slog"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/timeline"
	"pillion/backend/internal/base/fanout"
	"pillion/backend/internal/base/policy"
	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/base/signin"
	"pillion/backend/internal/chrome/bridge"
	"pillion/backend/internal/chrome/chromium"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/viewer/bring"
	"pillion/backend/internal/viewer/recent"
	"pillion/backend/internal/viewer/upkeep"
)

// Deps are the parts that viewers see and control.
type Deps struct {
	Version  string
	Home     settings.Home
	Settings *settings.Store
	Grants   *settings.Grants
	Browsers *browser.Manager
	Control  *control.Hub
	Timeline *timeline.Log
	Chromium *chromium.Source
	Bridge   *bridge.Hub
	Redactor *redact.Redactor
	// URLs returns the address rules in force.
	URLs    func() policy.URLs
	Sharing Sharing
	Own     *upkeep.Browser
	Flows   *flow.Store
	RunFlow FlowRunner
	SignIns *signin.Vault

	Presence Presence
	Commands Commands
}

// Server manages the viewers and what they share.
type Server struct {
	Deps
	life    context.Context
	end     context.CancelFunc
	changed fanout.Signal
	stops   []func()
	recent  *recent.Store
	bringer *bring.Bringer

	mu         sync.Mutex
	viewers    map[*viewer]struct{}
	casts      map[*page.Page]*cast
	notes      map[string]*tabNotes
	lastViewed *browser.Tab
	flows      flowState
	closed     []closedTab
	// timelineMark counts the timeline's changes, and is 0 while it is empty.
	timelineMark    int64
	signInsRevision int64
	offers          offers
}

// tabNotes is what viewers remember of a tab.
type tabNotes struct {
	activity *Activity
	quiet    *time.Timer
	icon     string
	// iconOf is the document that icon was last looked for in.
	iconOf *page.Document
	// distrusted lists the hosts whose bad certificates the person accepted.
	distrusted []string
	input      pending
	typed      typedAddress
	visited    recent.Visit
	// closedAt is the tab's position when the person asked to close it.
	closedAt *int
	requests []page.PermissionRequest
	// blocked lists each origin and kind of request that the person refused in this tab.
	blocked []string
}

// New starts to follow the browsers and the agents. It captures nothing until a viewer is watching.
func New(deps Deps) *Server {
	s := &Server{Deps: deps, viewers: map[*viewer]struct{}{}, casts: map[*page.Page]*cast{}, notes: map[string]*tabNotes{}}
	s.life, s.end = context.WithCancel(context.Background())
	s.recent, s.bringer = recent.Open(s.Home), bring.New(s.Browsers, s.Redactor)
	s.lastViewed, _ = s.Browsers.Tab(s.recent.Viewed())
	s.stops = []func(){
		s.Browsers.Watch(s.onBrowserEvent),
		s.Control.Watch(s.onControlEvent),
		s.Settings.Watch(s.changed.Raise),
		s.Bridge.Watch(s.changed.Raise),
		s.Timeline.Watch(s.onTimelineChanged),
		s.Sharing.Watch(s.changed.Raise),
		s.Own.Watch(s.changed.Raise),
		s.followSignIns(),
		s.Presence.Watch(s.changed.Raise),
	}
	s.onTimelineChanged()
	_ = os.RemoveAll(s.uploadsDir())
	return s
}

// Close disconnects every viewer and deletes the files that they uploaded.
func (s *Server) Close() {
	s.end()
	for _, stop := range s.stops {
		stop()
	}
	if err := s.recent.Close(); err != nil {
		slog.Warn("could not store visited pages and downloads", "error", err)
	}
	_ = os.RemoveAll(s.uploadsDir())
}

// The server has checked the key and the origin before Serve is called.
var upgrader = websocket.Upgrader{Subprotocols: []string{"pillion"}, CheckOrigin: func(*http.Request) bool { return true }}

// Serve runs one viewer until it leaves or the request's context ends.
// Device is empty for a viewer on this computer, which alone may change settings or name its files.
func (s *Server) Serve(w http.ResponseWriter, r *http.Request, device string) {
	socket, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return // Upgrade has already sent the error response.
	}
	v := newViewer(newConnection(r.Context(), socket), s, device)
	defer context.AfterFunc(s.life, v.end)()
	defer s.Control.Attend()()

	s.locked(func() { s.viewers[v], v.tab = struct{}{}, s.lastViewed })
	defer s.locked(func() { delete(s.viewers, v) })
	v.run()
}

// Changed returns a channel that is closed at the next change of anything that viewers show.
func (s *Server) Changed() <-chan struct{} { return s.changed.Next() }

// update changes the server or a viewer under the lock, and has every viewer catch up.
func (s *Server) update(change func()) {
	s.locked(change)
	s.changed.Raise()
}

// locked releases the lock after a panic too, since agents' events take it.
func (s *Server) locked(use func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	use()
}

// notesLocked does not store the notes of a closed tab.
func (s *Server) notesLocked(tab *browser.Tab) *tabNotes {
	notes := s.notes[tab.ID]
	if notes == nil {
		notes = &tabNotes{}
		if tab.Err() == nil {
			s.notes[tab.ID] = notes
		}
	}
	return notes
}

func (s *Server) onTimelineChanged() {
	empty := len(s.Timeline.Entries()) == 0
	s.update(func() {
		s.timelineMark++
		if empty {
			s.timelineMark = 0
		}
	})
}
