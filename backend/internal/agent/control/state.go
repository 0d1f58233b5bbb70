package control

import (
	"cmp"
	"slices"
	"strings"

	"pillion/backend/internal/base/policy"
)

// Activity is what an agent is doing.
type Activity struct {
	Agent string
	// Verb is an op, or a tool's name without "browser_".
	Verb string
	// Object is the element's name or the page's address; it may be empty.
	Object string
	// Acts is set while the person's input is dropped.
	Acts bool
}

// TabState is who controls one tab.
type TabState struct {
	// Owner is empty for a tab of the person's.
	Owner string
	Mark  Mark
	// Held is set while the person has taken the tab over, alone or with all tabs.
	Held bool
	// Hold is a number shared by the tabs that are handed back together. It is 0 for a tab that is free, or held
	// only through TakeOverAll.
	Hold int64
	// Activity is set while a call runs on the tab.
	Activity *Activity
	// Ask is set while an agent waits for the person on the tab.
	Ask *Ask
	// Sealed is the site on which the person's typing of a password has been stopped, until that document has gone.
	Sealed string
}

// AgentState describes an agent.
type AgentState struct {
	Name string
	// Current is the id of its current tab, or empty.
	Current string
	Busy    bool
	// Away is set for an agent that has not called since Pillion restarted.
	Away bool
}

// State is all the control state that a viewer shows.
type State struct {
	// Tabs is keyed by tab id; a tab that is missing is the person's and free.
	Tabs      map[string]TabState
	Agents    []AgentState
	HoldAll   bool
	Requests  []Ask
	Approvals []Approval
}

// State returns who controls what now.
func (h *Hub) State() State {
	h.mu.Lock()
	defer h.mu.Unlock()
	state := State{Tabs: map[string]TabState{}, HoldAll: h.holdAll}
	for tab, t := range h.tabs {
		described := TabState{Mark: t.mark, Held: h.heldLocked(t), Hold: t.hold}
		if t.owner != nil {
			described.Owner = t.owner.name
		}
		if t.stoppedIn != nil && !t.stoppedIn.Gone() {
			described.Sealed = cmp.Or(policy.Site(t.stoppedIn.URL), t.stoppedIn.URL)
		}
		if t.running != nil {
			described.Activity = new(t.running.activity)
		}
		if waiting := h.requestOnLocked(tab); waiting != nil {
			described.Ask = new(waiting.describe())
		}
		state.Tabs[tab.ID] = described
	}
	for _, a := range h.agents {
		described := AgentState{Name: a.name, Busy: a.calls > 0, Away: a.away}
		if a.current != nil {
			described.Current = a.current.ID
		}
		state.Agents = append(state.Agents, described)
	}
	slices.SortFunc(state.Agents, func(a, b AgentState) int { return strings.Compare(a.Name, b.Name) })
	for _, request := range h.requests {
		state.Requests = append(state.Requests, request.describe())
	}
	for _, waiting := range h.approvals {
		state.Approvals = append(state.Approvals, waiting.Approval)
	}
	return state
}
