package control

import (
	"fmt"
	"slices"
	"strings"

	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/pins"
)

// The person's comments wait in their tab, and leave it with the next hand-back, as a part of its note.

const maxPins = 20

// Pins returns a tab's unsent comments, and whether an agent has asked for some there.
func (h *Hub) Pins(tab *browser.Tab) (unsent []pins.Pin, wanted bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if state := h.tabs[tab]; state != nil {
		request := h.requestOnLocked(tab)
		return slices.Clone(state.pins), request != nil && request.comments
	}
	return nil, false
}

// AddPin adds an unsent comment.
func (h *Hub) AddPin(tab *browser.Tab, pin pins.Pin) (err error) {
	h.update(func() {
		if state := h.tabLocked(tab); len(state.pins) < maxPins {
			state.pins, state.used = append(state.pins, pin), true
		} else {
			err = phrase.New("A tab holds {count} comments. Send these first.", maxPins)
		}
	})
	return err
}

// WritePin gives an unsent comment its words.
func (h *Hub) WritePin(tab *browser.Tab, id, note string) {
	h.update(func() {
		unsent := h.tabLocked(tab).pins
		if at := slices.IndexFunc(unsent, func(pin pins.Pin) bool { return pin.Anchor.ID == id }); at >= 0 {
			unsent[at].Note = note
		}
	})
}

// RemovePins deletes unsent comments.
func (h *Hub) RemovePins(tab *browser.Tab, ids []string) {
	h.update(func() {
		state := h.tabLocked(tab)
		state.pins = slices.DeleteFunc(state.pins, func(pin pins.Pin) bool { return slices.Contains(ids, pin.Anchor.ID) })
	})
}

// sendPinsLocked gives a tab's comments to the agents that it concerns, or else leaves them for claimLocked.
func (h *Hub) sendPinsLocked(tab *browser.Tab) {
	state := h.tabLocked(tab)
	if len(state.pins) == 0 {
		return
	}
	names := h.concernedLocked(tab, state)
	if request := h.requestOnLocked(tab); request != nil && !slices.Contains(names, request.agent) {
		names = append(names, request.agent)
	}
	if len(names) == 0 {
		names = []string{""}
	}
	var notes []string
	for i, pin := range state.pins {
		notes = append(notes, fmt.Sprintf("%d. %s", i+1, pin.Note))
	}
	for _, name := range names {
		h.keepLocked(&HandBack{Agent: name, Tab: tab.ID, Comments: state.pins})
		h.raiseLocked(Event{Kind: PersonCommented, Agent: name, Tab: tab.ID, Message: strings.Join(notes, " ")})
	}
	state.pins = nil
}

// claimLocked gives the agent the comments on a tab that were sent to nobody.
func (c *Call) claimLocked(tab *browser.Tab) {
	for _, back := range c.hub.handBacks {
		if back.Agent == "" && tab != nil && tab.ID == back.Tab {
			back.Agent = c.agent.name
		}
	}
}

// ClaimComments gives the agent all that were sent to nobody, if it has asked for comments or no other agent could be meant.
// It reports whether any comments wait for the agent.
func (c *Call) ClaimComments(asked bool) (waiting bool) {
	c.hub.mu.Lock()
	defer c.hub.mu.Unlock()
	alone := true
	for _, other := range c.hub.agents {
		alone = alone && (other == c.agent || other.away)
	}
	for _, back := range c.hub.handBacks {
		if back.Agent == "" && (asked || alone) {
			back.Agent = c.agent.name
		}
		waiting = waiting || back.Agent == c.agent.name && len(back.Comments) > 0
	}
	return waiting
}

// CommentWords tells the agent of the comments. Elements has, for each that is still on the page, its element with a ref.
func (back HandBack) CommentWords(elements map[int]string) string {
	rows, onPage := []string{"The person pinned comments in " + back.Tab + "."}, ""
	for i, pin := range back.Comments {
		if pin.Page != onPage {
			rows, onPage = append(rows, "On "+quote.Cut(pin.Page, 200)), pin.Page
		}
		rows = append(rows, fmt.Sprintf("%d. %s", i+1, pin.Words(elements[i])))
	}
	return strings.Join(rows, "\n")
}
