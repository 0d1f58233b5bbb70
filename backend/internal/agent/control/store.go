package control

import (
	"log/slog"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/pins"
)

const (
	storeVersion = 2
	// saveDelay is shorter than the tab list's, so a stored tab never lacks its hold.
	saveDelay = 100 * time.Millisecond
)

// stored is the part of the state that outlives Pillion.
// Only tabs of Pillion's own browser keep their ids, so only they are in it.
type stored struct {
	LastID    int64           `json:"lastId"`
	HoldAll   bool            `json:"holdAll,omitzero"`
	Agents    []storedAgent   `json:"agents,omitzero"`
	Tabs      []storedTab     `json:"tabs,omitzero"`
	Requests  []storedRequest `json:"requests,omitzero"`
	Approvals []Approval      `json:"approvals,omitzero"`
	HandBacks []HandBack      `json:"handBacks,omitzero"`
}

type storedRequest struct {
	Ask
	Comments bool `json:"comments,omitzero"`
}

type storedAgent struct {
	Name     string    `json:"name"`
	Current  string    `json:"current,omitzero"`
	LastCall time.Time `json:"lastCall"`
}

type storedTab struct {
	ID          string     `json:"id"`
	Owner       string     `json:"owner,omitzero"`
	Actor       string     `json:"actor,omitzero"`
	Opened      bool       `json:"opened,omitzero"`
	Mark        Mark       `json:"mark,omitzero"`
	Used        bool       `json:"used,omitzero"`
	Hold        int64      `json:"hold,omitzero"`
	Touched     bool       `json:"touched,omitzero"`
	Interrupted []string   `json:"interrupted,omitzero"`
	UnseenBy    []string   `json:"unseenBy,omitzero"`
	Pins        []pins.Pin `json:"pins,omitzero"`
}

// store writes the state a moment after it changes.
type store struct {
	path string
	// timer is guarded by Hub.mu.
	timer *time.Timer

	mu    sync.Mutex
	saved stored
}

func (h *Hub) saveSoonLocked() {
	if h.store.timer == nil && !h.quitting {
		h.store.timer = time.AfterFunc(saveDelay, func() { h.save(false) })
	}
}

// PrepareToQuit stores the state for the next run. Changes that quitting then makes to the agents are not stored.
func (h *Hub) PrepareToQuit() { h.save(true) }

func (h *Hub) save(last bool) {
	h.store.mu.Lock()
	defer h.store.mu.Unlock()
	h.mu.Lock()
	current, late := h.storedLocked(), h.quitting
	h.store.timer, h.quitting = nil, late || last
	h.mu.Unlock()
	if late || reflect.DeepEqual(current, h.store.saved) {
		return
	}
	if err := settings.Save(h.store.path, storeVersion, current); err != nil {
		slog.Error("could not store who controls the tabs", "error", err)
		return
	}
	h.store.saved = current
}

func (h *Hub) storedLocked() stored {
	s := stored{LastID: h.lastID, HoldAll: h.holdAll}
	for _, name := range slices.Sorted(maps.Keys(h.agents)) {
		// Rounded, so that a run of calls does not rewrite the file each time.
		a, one := h.agents[name], storedAgent{Name: name, LastCall: h.agents[name].lastCall.Truncate(time.Minute)}
		if a.current != nil {
			one.Current = a.current.ID
		}
		s.Agents = append(s.Agents, one)
	}
	for _, tab := range h.sortedTabsLocked() {
		t := h.tabs[tab]
		one := storedTab{
			ID: tab.ID, Actor: t.actor, Opened: t.opened, Mark: t.mark, Used: t.used,
			Hold: t.hold, Touched: t.touched, Interrupted: slices.Clone(t.interrupted), UnseenBy: slices.Clone(t.unseenBy),
		}
		if t.owner != nil {
			one.Owner = t.owner.name
		}
		one.Pins = h.storedPins(t.pins)
		if tab.Kind == driver.Own {
			s.Tabs = append(s.Tabs, one)
		}
	}
	for _, request := range h.requests {
		s.Requests = append(s.Requests, storedRequest{request.describe(), request.comments})
	}
	for _, waiting := range h.approvals {
		if waiting.Topic == AboutSite {
			s.Approvals = append(s.Approvals, waiting.Approval)
		}
	}
	for _, back := range h.handBacks {
		one := *back
		// The next run will not know the secrets that this one has seen.
		one.Note, one.Comments, one.teller = h.config.Redactor.Text(one.Note), h.storedPins(one.Comments), nil
		s.HandBacks = append(s.HandBacks, one)
	}
	return s
}

func (h *Hub) storedPins(given []pins.Pin) (stored []pins.Pin) {
	for _, pin := range given {
		stored = append(stored, pin.ForStoring(h.config.Redactor))
	}
	return stored
}

// restoreLocked loads the stored state, for the tabs that the browser has restored.
func (h *Hub) restoreLocked(s stored) {
	h.lastID, h.holdAll = s.LastID, s.HoldAll
	tabs := map[string]*browser.Tab{}
	for _, tab := range h.config.Browsers.Tabs() {
		if tab.Restored {
			tabs[tab.ID] = tab
		}
	}
	for _, back := range s.HandBacks {
		h.handBacks = append(h.handBacks, &back)
	}
	for _, asked := range s.Approvals {
		h.approvals = append(h.approvals, &approval{Approval: asked})
	}
	for _, asked := range s.Requests {
		request := &Request{agent: asked.Agent, message: asked.Message, tab: tabs[asked.Tab], askedOn: asked.Tab}
		request.comments = asked.Comments
		if h.requests = append(h.requests, request); request.tab == nil {
			h.answerLocked(request, &HandBack{Tab: asked.Tab, Closed: true})
		}
	}
	for _, one := range s.Agents {
		if time.Since(one.LastCall) < silenceLimit || h.waitsForPersonLocked(one.Name) {
			a := h.agentLocked(one.Name)
			a.current, a.lastCall, a.away = tabs[one.Current], one.LastCall, true
		}
	}
	for _, one := range s.Tabs {
		if tab := tabs[one.ID]; tab != nil {
			t := h.tabLocked(tab)
			t.dormant, t.pins = true, slices.Clone(one.Pins)
			t.actor, t.used, t.hold, t.touched, t.interrupted, t.unseenBy = one.Actor, one.Used, one.Hold, one.Touched,
				one.Interrupted, one.UnseenBy
			if t.owner = h.agents[one.Owner]; t.owner != nil {
				t.opened, t.mark = one.Opened, one.Mark
			}
		}
	}
}
