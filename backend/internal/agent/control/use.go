package control

import (
	"cmp"
	"context"
	"slices"
	"time"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/browser"
)

const (
	// MaxQueued is how many calls may wait for one tab.
	MaxQueued = 32
	// inputPause is how long the person must have been idle before an agent acts.
	inputPause = 2 * time.Second
)

// Intent is what a call wants of a tab.
type Intent int

// The intents.
const (
	// Read looks at the page. It claims nothing and never blocks the person's input.
	Read Intent = iota
	// Act sends input or runs script in the page that the tab shows.
	Act
	// Leave navigates the tab elsewhere, whatever it shows now.
	Leave
)

// Find returns the tab that id names, or without one the agent's current tab.
// An agent with none gets the tab that the person is viewing.
func (c *Call) Find(id string, intent Intent) (*browser.Tab, error) {
	h, a := c.hub, c.agent
	if id != "" {
		tab, err := h.config.Browsers.Tab(id)
		if err == nil && h.hidden(tab) {
			return nil, fault.New(fault.BlockedURL,
				"Tab %s shows Pillion itself, which agents may not use. Choose another tab.", id)
		}
		return tab, err
	}
	tabs := slices.DeleteFunc(c.Tabs(), func(t *browser.Tab) bool { return t.Kind == driver.Personal })
	h.mu.Lock()
	defer h.mu.Unlock()
	switch lost := a.lost; {
	case lost != nil && a.current == nil:
		if intent == Leave {
			a.lost = nil // The loss is reported once; the agent's next navigation opens a tab.
		}
		return nil, lost.Err()
	case lost != nil && intent != Read:
		return nil, fault.New(fault.TabClosed,
			"Tab %s closed, so nothing was done. Look at %s, your current tab now, before acting on it.", lost.ID, a.current.ID)
	case a.current != nil:
		return a.current, nil
	case intent == Leave:
		return nil, nil
	case h.viewed != nil && !h.hidden(h.viewed):
		return h.viewed, nil
	}
	for _, tab := range slices.Backward(tabs) {
		if state := h.tabLocked(tab); state.owner == nil || state.owner == a || state.owner.away {
			return tab, nil
		}
	}
	return nil, fault.Advised(fault.InvalidRequest, fault.OpenTab, "You have no tab, and none is open for you to read.")
}

// Use waits for its turn on a tab, checks that the agent may use it with this intent, and keeps it until the call ends.
func (c *Call) Use(tab *browser.Tab, intent Intent) error {
	state, err := c.awaitTurn(tab, intent)
	if err == nil && intent != Read {
		err = c.checkHandBack(tab)
	}
	switch url := tab.Info().URL; {
	case err != nil:
	case intent == Read:
		err = c.MayRead(tab, url)
	case intent == Act:
		if err = c.hub.forbidden(url); err == nil {
			err = c.approve(url)
		}
	}
	if err == nil && intent != Read {
		err = c.takeInput(tab, state)
	}
	if err == nil {
		c.announce(tab)
	}
	return err
}

func (c *Call) announce(tab *browser.Tab) {
	c.hub.events.Emit(Event{Kind: AgentActed, Agent: c.agent.name, Tab: tab.ID})
}

func (c *Call) awaitTurn(tab *browser.Tab, intent Intent) (state *tabState, refusal error) {
	h := c.hub
	h.update(func() {
		if state = h.tabLocked(tab); c.tab != tab {
			c.leaveLocked()
		}
		if refusal = c.mayUseLocked(tab, state, intent); refusal == nil && state.waiting >= MaxQueued {
			refusal = fault.New(fault.NotAllowed,
				"%d calls are already waiting for %s, which is the limit. Wait for their replies.", MaxQueued, tab.ID)
		}
		if refusal == nil {
			state.waiting++
		}
	})
	if refusal != nil {
		return nil, refusal
	}
	return state, c.queue(tab, state, intent)
}

func (c *Call) queue(tab *browser.Tab, state *tabState, intent Intent) (err error) {
	h := c.hub
	h.mu.Lock()
	running := state.running == c
	h.mu.Unlock()
	if !running {
		select {
		case state.queue <- struct{}{}:
		case <-tab.Done():
			err = tab.Err()
		case <-c.ctx.Done():
			err = context.Cause(c.ctx)
		}
	}
	h.update(func() {
		if state.waiting--; err == nil {
			state.running, c.tab = c, tab
			err = c.mayUseLocked(tab, state, intent)
		}
	})
	c.release = append(c.release, tab.KeepOpen())
	return err
}

// takeInput waits until the person's input has paused, then blocks it and claims the tab.
func (c *Call) takeInput(tab *browser.Tab, state *tabState) error {
	for {
		var pause time.Duration
		var refusal error
		c.hub.update(func() {
			if refusal = c.checkHandBackLocked(tab); refusal != nil {
				return
			}
			if pause = inputPause - time.Since(state.lastInput); pause > 0 {
				return
			}
			c.activity.Acts, state.doomed, state.dormant, c.agent.lastActed = true, false, false, time.Now()
			if state.actor = c.agent.name; state.owner == nil {
				state.owner, state.opened = c.agent, false
			}
			if c.agent.current == nil {
				c.agent.current, c.agent.lost = tab, nil
			}
		})
		if pause <= 0 {
			return cmp.Or(context.Cause(c.ctx), refusal)
		}
		select {
		case <-time.After(pause):
		case <-c.ctx.Done():
			if cause := context.Cause(c.ctx); fault.CodeOf(cause) != fault.Timeout {
				return cause
			}
			return fault.New(fault.Timeout,
				"The person is using %s, so nothing was done. Try again when they have finished.", tab.ID)
		}
	}
}

func (c *Call) mayUseLocked(tab *browser.Tab, state *tabState, intent Intent) error {
	if err := c.mayTakeLocked(tab, state, intent); err != nil {
		return err
	}
	if state.owner == nil && tab.Kind == driver.Personal {
		return fault.Advised(fault.NotAllowed, fault.ClaimTab, "Tab %s is the person's, in their own browser.", tab.ID)
	}
	return nil
}

func (c *Call) mayTakeLocked(tab *browser.Tab, state *tabState, intent Intent) error {
	switch {
	case tab.Err() != nil:
		return tab.Err()
	case c.hub.heldLocked(state):
		c.noteStoppedLocked(state)
		return tookOver(tab.ID)
	}
	return c.checkOwnerLocked(tab, state, intent)
}

// noteStoppedLocked has the agent told of the hand-back, unless the tab is another's.
func (c *Call) noteStoppedLocked(state *tabState) {
	if state.owner == nil && !slices.Contains(state.interrupted, c.agent.name) {
		state.interrupted = append(state.interrupted, c.agent.name)
	}
}

// checkOwnerLocked refuses another agent's tab. While that agent is away, its tab may be read.
func (c *Call) checkOwnerLocked(tab *browser.Tab, state *tabState, intent Intent) error {
	if owner := state.owner; owner != nil && owner != c.agent && (intent != Read || !owner.away) {
		return fault.Advised(fault.TabOwned, fault.OpenTab, "Tab %s belongs to the agent %q.", tab.ID, owner.name)
	}
	return nil
}

// MayScript refuses script in a tab while the person holds one that it could reach by way of opener and window.open.
func (c *Call) MayScript(tab *browser.Tab) error {
	root := tab
	for root.Opener != nil {
		root = root.Opener
	}
	c.hub.mu.Lock()
	defer c.hub.mu.Unlock()
	for other, state := range c.hub.tabs {
		if state.hold != 0 && descends(other, root) {
			c.noteStoppedLocked(state)
			return tookOver(other.ID + ", which script in " + tab.ID + " could reach")
		}
	}
	return nil
}

func tookOver(what string) error {
	return fault.Advised(fault.UserTookOver, fault.AwaitHandBack, "The person has taken over %s.", what)
}
