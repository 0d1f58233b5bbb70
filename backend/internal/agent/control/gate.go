package control

import (
	"context"

	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/browser"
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

// gate applies the address rules and approvals to an agent's tab wherever a page, a redirect or a script sends it.
func (h *Hub) gate(ctx context.Context, tab *browser.Tab, url string, mainFrame bool) error {
	windowed := hasWindow(tab)
	h.mu.Lock()
	state := h.tabLocked(tab)
	name, byPerson := "", h.personDrivesLocked(state)
	if state.owner != nil {
		name = state.owner.name
	} else if !windowed {
		name = state.actor // A timer that an agent set still runs after it has released the tab.
	}
	// No agent's script survives a restart, so the page may navigate freely until an agent acts.
	// Reading it still needs approval.
	byPerson = byPerson || state.dormant
	if windowed && !h.agentActsLocked(state) && !state.opened {
		byPerson = true
	}
	h.mu.Unlock()
	if name == "" || byPerson {
		return nil
	}
	refusal := h.forbidden(url)
	if refusal == nil && mainFrame {
		refusal = h.approve(ctx, name, url)
	}
	if refusal != nil && tab.Opener != nil && mainFrame {
		h.update(func() {
			if a := h.agents[name]; a != nil {
				a.tell("Tab %s was kept from loading: %s", tab.ID, refusal)
			}
		})
	}
	return refusal
}
