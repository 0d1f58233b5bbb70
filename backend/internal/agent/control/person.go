package control

import (
	"sync"
	"time"

	"pillion/backend/internal/tab/browser"
)

// personDrivesFor is how long after the person's last input a tab's activity is attributed to them.
const personDrivesFor = 30 * time.Second

// SetViewed records the tab that the person is viewing; nil is none.
func (h *Hub) SetViewed(tab *browser.Tab) {
	h.quietly(func() {
		if h.viewed = tab; tab != nil {
			h.tabLocked(tab)
		}
	})
}

// Attend says that a viewer is connected, so that there is somebody to ask.
func (h *Hub) Attend() (leave func()) {
	h.update(func() { h.viewers++ })
	return sync.OnceFunc(func() { h.update(func() { h.viewers-- }) })
}

// Attended reports whether any viewer is connected.
func (h *Hub) Attended() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.viewers > 0
}

// PersonInput reports whether the person may click, type or navigate in a tab
// now, and if so records that they did. It is false while an agent acts there.
func (h *Hub) PersonInput(tab *browser.Tab) (allowed bool) {
	h.quietly(func() {
		state := h.tabLocked(tab)
		if allowed = !h.agentActsLocked(state); allowed {
			state.used, state.lastInput, state.actor = true, time.Now(), ""
		}
		// What the person does in a pop-up may change its opener.
		for from := tab; from != nil; from = from.Opener {
			if above := h.tabs[from]; above != nil && h.heldLocked(above) {
				above.touched = true
			}
		}
	})
	return allowed
}

// AgentActs reports whether the person's input to a tab is dropped. Use it
// for a bare pointer move, which does not count as using the tab.
func (h *Hub) AgentActs(tab *browser.Tab) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.agentActsLocked(h.tabLocked(tab))
}

func (h *Hub) agentActsLocked(state *tabState) bool {
	return state.running != nil && state.running.activity.Acts && !h.heldLocked(state)
}

func (h *Hub) personDrivesLocked(state *tabState) bool {
	return h.heldLocked(state) || !h.agentActsLocked(state) && time.Since(state.lastInput) < personDrivesFor
}
