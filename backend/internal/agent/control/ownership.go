package control

import (
	"context"
	"slices"
	"time"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/browser"
)

// hidden reports whether a tab shows Pillion itself, which has the controls that only the person may use.
func (h *Hub) hidden(tab *browser.Tab) bool { return h.config.URLs().IsOwn(tab.Info().URL) }

// Tabs lists the tabs that agents may know of.
func (c *Call) Tabs() []*browser.Tab {
	return slices.DeleteFunc(c.hub.config.Browsers.Tabs(), c.hub.hidden)
}

// Current returns the agent's current tab, or nil.
func (c *Call) Current() *browser.Tab {
	c.hub.mu.Lock()
	defer c.hub.mu.Unlock()
	return c.agent.current
}

// Open opens a tab that is the agent's own and its current one.
func (c *Call) Open(browserName string) (*browser.Tab, error) {
	return c.OpenIn(browserName, browser.Context{})
}

// OpenIn is Open within a context.
func (c *Call) OpenIn(browserName string, in browser.Context) (*browser.Tab, error) {
	h := c.hub
	if err := c.checkHandBack(nil); err != nil {
		return nil, err
	}
	id, err := h.config.Browsers.Choose(browserName)
	if err != nil {
		return nil, err
	}
	h.mu.Lock()
	holdAll := h.holdAll
	h.mu.Unlock()
	if holdAll {
		return nil, tookOver("every tab")
	}
	tab, err := h.config.Browsers.OpenIn(c.ctx, id, in)
	if err != nil {
		return nil, err
	}
	h.update(func() {
		state := h.tabLocked(tab)
		state.owner, state.opened, state.spare = c.agent, true, true
		c.agent.current, c.agent.lost = tab, nil
	})
	return tab, nil
}

// Opened returns the tabs that the call's tab has opened during the call, and that are still open.
func (c *Call) Opened() []*browser.Tab {
	c.hub.mu.Lock()
	defer c.hub.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(c.opened), func(t *browser.Tab) bool { return t.Err() != nil })
}

// AwaitOpened is Opened, after waiting up to timeout for there to be one.
func (c *Call) AwaitOpened(timeout time.Duration) []*browser.Tab {
	ctx, cancel := context.WithTimeout(c.ctx, timeout)
	defer cancel()
	_ = c.hub.await(ctx, func() bool { return len(c.opened) > 0 || c.popupRefused }) // A blocked pop-up never comes.
	return c.Opened()
}

// AwaitClosed reports whether a tab whose session has ended is closed within timeout.
func (c *Call) AwaitClosed(tab *browser.Tab, timeout time.Duration) bool {
	ctx, cancel := context.WithTimeout(c.ctx, timeout)
	defer cancel()
	return c.hub.await(ctx, func() bool { return tab.Err() != nil && c.hub.tabs[tab] == nil }) == nil
}

// Follow makes a tab that the call opened current, in place of a notice about it.
func (c *Call) Follow(tab *browser.Tab) error {
	c.hub.update(func() {
		c.opened = slices.DeleteFunc(c.opened, func(t *browser.Tab) bool { return t == tab })
		if tab.Err() == nil {
			c.agent.current, c.agent.lost = tab, nil
		}
	})
	if _, err := c.awaitTurn(tab, Read); err != nil {
		return err
	}
	// The gate may be asking about it right now, so approval waits until it has a page to read.
	if err := c.hub.forbidden(tab.Info().URL); err != nil {
		return err
	}
	c.announce(tab)
	return nil
}

// change runs apply on a tab that is neither held nor another agent's.
func (c *Call) change(tab *browser.Tab, intent Intent, apply func(*tabState) error) (err error) {
	c.hub.update(func() {
		state := c.hub.tabLocked(tab)
		if err = c.mayTakeLocked(tab, state, intent); err == nil {
			err = apply(state)
		}
	})
	return err
}

// Select makes a tab the agent's current one.
func (c *Call) Select(tab *browser.Tab) error {
	return c.change(tab, Read, func(state *tabState) error {
		err := c.mayUseLocked(tab, state, Read)
		if err == nil {
			c.agent.current, c.agent.lost = tab, nil
		}
		return err
	})
}

// Claim takes a tab of the person's as it is, and makes it current.
func (c *Call) Claim(tab *browser.Tab) error {
	if tab.Kind == driver.Personal {
		if err := c.approve(tab.Info().URL); err != nil {
			return err
		}
	}
	return c.change(tab, Act, func(state *tabState) error {
		if state.owner == nil {
			state.owner, state.opened, state.doomed = c.agent, false, false
		}
		c.agent.current, c.agent.lost = tab, nil
		return nil
	})
}

// Release gives a tab back to the person and leaves it open.
func (c *Call) Release(tab *browser.Tab) error {
	err := c.change(tab, Act, func(state *tabState) error {
		state.owner, state.opened, state.mark, state.spare = nil, false, "", false
		return nil
	})
	if err != nil {
		return err
	}
	return tab.GiveBack(c.ctx)
}

// Mark keeps one of the agent's tabs open at the end of this turn.
func (c *Call) Mark(tab *browser.Tab, mark Mark) error {
	return c.change(tab, Act, func(state *tabState) error {
		if state.owner == nil {
			return fault.New(fault.NotAllowed,
				"Tab %s is the person's, so it stays open anyway. Only your own tabs take a mark.", tab.ID)
		}
		state.mark, state.spare = mark, false
		return nil
	})
}

// Close closes a tab at once, without queueing, so that a stuck one can be closed too.
func (c *Call) Close(tab *browser.Tab) error {
	h := c.hub
	if err := c.change(tab, Act, func(state *tabState) error {
		err := c.mayUseLocked(tab, state, Act)
		if err == nil {
			err = c.checkHandBackLocked(tab)
		}
		if err == nil {
			state.closer = c.agent
		}
		return err
	}); err != nil {
		return err
	}
	if err := tab.Close(c.ctx); err != nil {
		h.quietly(func() { h.tabLocked(tab).closer = nil })
		return err
	}
	// The event for the closed tab may still be on its way.
	return h.await(c.ctx, func() bool { return h.tabs[tab] == nil })
}
