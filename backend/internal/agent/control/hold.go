package control

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/browser"
)

// A hold is the person's control of a tab and its pop-ups, from a take-over or a request for help
// until they hand back. Its tabs share one number.

func (h *Hub) heldLocked(state *tabState) bool { return state.hold != 0 || h.holdAll }

func (h *Hub) holdOfLocked(tab *browser.Tab) int64 {
	if state := h.tabs[tab]; state != nil {
		return state.hold
	}
	return 0
}

// TakeOver aborts the call on a tab, and holds it and its pop-ups until HandBack.
func (h *Hub) TakeOver(tab *browser.Tab) { h.update(func() { h.takeOverLocked(tab) }) }

func (h *Hub) takeOverLocked(tab *browser.Tab) {
	state := h.tabLocked(tab)
	if state.hold != 0 {
		return
	}
	h.holdLocked(tab)
	for _, name := range h.concernedLocked(tab, state) {
		h.raiseLocked(Event{Kind: PersonTookOver, Agent: name, Tab: tab.ID})
	}
}

// holdLocked puts a tab and its pop-ups under one hold, which absorbs any that they were under.
func (h *Hub) holdLocked(tab *browser.Tab) {
	absorbed, hold := map[int64]bool{}, int64(0)
	for other, state := range h.tabs {
		if state.hold != 0 && descends(other, tab) {
			absorbed[state.hold], hold = true, max(hold, state.hold)
		}
	}
	if hold == 0 {
		hold = h.nextIDLocked()
	}
	for other, state := range h.tabs {
		if absorbed[state.hold] || descends(other, tab) {
			state.hold, state.used = hold, true
			h.interruptLocked(other, state)
		}
	}
}

// interruptLocked stops the call on a tab, and remembers who must be notified of the hand-back even
// if their turn ends first.
func (h *Hub) interruptLocked(tab *browser.Tab, state *tabState) {
	state.interrupted = h.concernedLocked(tab, state)
	if state.running != nil {
		state.running.cancel(tookOver(tab.ID))
	}
}

// concernedLocked names the agents that a hold on a tab concerns.
func (h *Hub) concernedLocked(tab *browser.Tab, state *tabState) []string {
	names := slices.Clone(state.interrupted)
	for _, a := range h.agents {
		if a == state.owner || state.owner == nil && a.current == tab || state.running != nil && state.running.agent == a {
			names = append(names, a.name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// descends reports whether tab is ancestor, or was opened from it through any number of pop-ups.
func descends(tab, ancestor *browser.Tab) bool {
	for ; tab != nil; tab = tab.Opener {
		if tab == ancestor {
			return true
		}
	}
	return false
}

// passHoldLocked moves the hold and the requests of a closed pop-up to its opener, where a sign-in goes on.
func (h *Hub) passHoldLocked(closed *browser.Tab, state *tabState) {
	opener := closed.Opener
	for opener != nil && h.tabs[opener] == nil {
		opener = opener.Opener
	}
	heir := h.tabs[opener]
	if heir != nil && heir.hold != state.hold && heir.owner != nil && heir.owner != state.owner {
		heir = nil
	}
	if heir != nil {
		h.holdLocked(opener)
		heir.touched = heir.touched || state.touched
		heir.interrupted = append(heir.interrupted, state.interrupted...)
	}
	for _, request := range slices.Clone(h.requests) {
		if request.tab == closed && heir != nil {
			request.tab = opener
		} else if request.tab == closed {
			h.answerLocked(request, &HandBack{Tab: closed.ID, Closed: true})
		}
	}
}

// TakeOverAll aborts every call on a tab, and holds every tab until HandBackAll.
func (h *Hub) TakeOverAll() {
	tabs := h.config.Browsers.Tabs()
	h.update(func() {
		if h.holdAll {
			return
		}
		h.holdAll = true
		for _, tab := range tabs {
			h.interruptLocked(tab, h.tabLocked(tab))
		}
		for _, name := range slices.Sorted(maps.Keys(h.agents)) {
			h.raiseLocked(Event{Kind: PersonTookOver, Agent: name})
		}
	})
}

// HandBack returns a tab to the agents, with the other tabs of its hold. After TakeOverAll it returns everything.
func (h *Hub) HandBack(tab *browser.Tab, note string) {
	h.update(func() {
		hold, all := h.holdOfLocked(tab), h.holdAll
		// Another viewer may have handed back first, and a note must still arrive.
		if h.sendPinsLocked(tab); hold != 0 || all || note != "" {
			h.handBackLocked(func(other *browser.Tab) bool {
				return all || other == tab || hold != 0 && h.holdOfLocked(other) == hold
			}, tab, note)
		}
	})
}

// HandBackAll returns every held tab to the agents.
func (h *Hub) HandBackAll(note string) {
	h.update(func() {
		h.handBackLocked(func(tab *browser.Tab) bool { return h.heldLocked(h.tabLocked(tab)) }, h.viewed, note)
	})
}

// handBackLocked gives each agent that the tabs concern one HandBack. The person ended on the tab endedOn.
func (h *Hub) handBackLocked(which func(*browser.Tab) bool, endedOn *browser.Tab, note string) {
	tabs := slices.DeleteFunc(h.sortedTabsLocked(), func(tab *browser.Tab) bool { return !which(tab) })
	for _, tab := range tabs {
		h.sendPinsLocked(tab)
	}
	given := map[string]bool{}
	give := func(name, tabID string) *HandBack {
		back := &HandBack{Agent: name, Tab: tabID}
		if !given[name] {
			given[name], back.Note = true, note
			h.raiseLocked(Event{Kind: PersonHandedBack, Agent: name, Tab: tabID, Message: note})
		}
		return back
	}
	for _, request := range slices.Clone(h.requests) {
		if !slices.Contains(tabs, request.tab) {
			continue
		}
		tab := request.tab
		if h.holdOfLocked(endedOn) == h.holdOfLocked(tab) && h.tabs[endedOn].owner == h.tabs[tab].owner {
			tab = endedOn
		}
		h.answerLocked(request, give(request.agent, tab.ID))
	}
	for _, tab := range tabs {
		state := h.tabs[tab]
		for _, name := range h.concernedLocked(tab, state) {
			if !given[name] {
				h.keepLocked(give(name, h.chiefTabLocked(name, tabs, tab).ID))
			}
			if (state.touched || hasWindow(tab)) && !slices.Contains(state.unseenBy, name) {
				state.unseenBy = append(state.unseenBy, name)
			}
		}
		// By handing back, the person says that they have finished.
		state.hold, state.lastInput, state.touched, state.interrupted = 0, time.Time{}, false, nil
	}
	for name := range h.agents {
		if h.holdAll && !given[name] {
			h.keepLocked(give(name, ""))
		}
	}
	h.holdAll = false
}

// chiefTabLocked is the agent's current tab if that is among tabs, and otherwise the fallback.
func (h *Hub) chiefTabLocked(name string, tabs []*browser.Tab, fallback *browser.Tab) *browser.Tab {
	var current *browser.Tab
	if a := h.agents[name]; a != nil && slices.Contains(tabs, a.current) {
		current = a.current
	}
	return cmp.Or(current, fallback)
}

// hasWindow reports whether a tab is in a real window, where the person's input never passes through Pillion.
func hasWindow(tab *browser.Tab) bool {
	attached := tab.Attached()
	return tab.Kind == driver.Personal || attached != nil && attached.Traits().Windowed
}
