package control

import (
	"context"

	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/page"
)

// MayRead returns nil when the agent may read a tab that shows url. That needs approval unless the
// person navigated the tab there.
func (c *Call) MayRead(tab *browser.Tab, url string) error {
	h := c.hub
	if err := h.forbidden(url); err != nil {
		return err
	}
	h.mu.Lock()
	state := h.tabLocked(tab)
	steered := state.actor != "" || state.spare && !state.used
	h.mu.Unlock()
	// The gate never sees a page from the history cache or a service worker, nor a pop-up's first
	// page in the person's browser.
	if steered || tab.Kind == driver.Personal {
		return c.approve(url)
	}
	return nil
}

// gate applies the address rules, the approvals and the guard to an agent's tab wherever a page, a redirect or a script
// sends it.
func (h *Hub) gate(ctx context.Context, tab *browser.Tab, request page.Outgoing) error {
	windowed := hasWindow(tab)
	h.mu.Lock()
	state := h.tabLocked(tab)
	name, byPerson := "", h.personDrivesLocked(state)
	if state.owner != nil {
		name = state.owner.name
	} else if !windowed {
		name = state.actor // A timer that an agent set still runs after it has released the tab.
	}
	if windowed && !h.agentActsLocked(state) && !state.opened {
		byPerson = true
	}
	// No agent's script survives a restart, so the page may navigate freely until an agent acts.
	// Reading it still needs approval.
	free := name == "" || byPerson || state.dormant
	h.mu.Unlock()
	if free {
		if byPerson && request.Main {
			go h.config.Guard.PersonWent(h.life, JarOf(tab), request.URL)
		}
		return nil
	}
	var refusal error
	if request.Document {
		refusal = h.forbidden(request.URL)
	}
	if refusal == nil && request.Main {
		refusal = h.approve(ctx, name, request.URL)
	}
	unheard := tab.Opener != nil && request.Main
	if refusal == nil {
		if refusal = h.guardRequest(ctx, name, tab, request); refusal == nil {
			return nil
		}
		unheard = unheard || !request.Main || !h.AgentActs(tab)
	}
	h.update(func() {
		switch a := h.agents[name]; {
		case state.running != nil && state.running.scripting && state.running.stopped == nil:
			state.running.stopped = refusal
		case a != nil && unheard && request.Main:
			a.tell("Tab %s was kept from loading: %s", tab.ID, refusal)
		case a != nil && unheard:
			a.tell("A request of %s was stopped: %s", tab.ID, refusal)
		}
	})
	return refusal
}
