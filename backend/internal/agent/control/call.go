package control

import (
	"context"
	"errors"
	"fmt"
	"time"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/page"
)

// Identity says who calls.
type Identity struct {
	Agent string
	// Process is the agent that the connection stands for; it differs from Agent when the call names one.
	Process string
	// Turn is the host's id for the current turn, if it sends one.
	Turn string
}

// Call is one tool call of one agent. It uses at most one tab at a time.
type Call struct {
	hub   *Hub
	agent *agent
	// caller ends when nobody waits for the reply any more.
	caller, ctx context.Context
	cancel      context.CancelCauseFunc
	release     []func()

	// Guarded by Hub.mu.
	tab      *browser.Tab
	activity Activity
	opened   []*browser.Tab
	// popupRefused is set when the tab opened a pop-up for which there was no room.
	popupRefused bool
	asking       bool
	// told is the lost tab that this call has announced.
	told *browser.Tab
	// shown is the tab that the reply shows.
	shown *browser.Tab
	// briefings is the agent's count when the call began.
	briefings int
	// vouched is set for a step that the person recorded, and scripting once the call runs an agent's code.
	vouched, scripting bool
	// stopped is why the guard stopped a request of that code.
	stopped error
}

// Begin starts a call; the caller must call End. A new turn id first ends the agent's last turn.
func (h *Hub) Begin(parent context.Context, who Identity, verb string) (*Call, error) {
	ctx, cancel := context.WithCancelCause(parent)
	c := &Call{hub: h, caller: parent, ctx: ctx, cancel: cancel, activity: Activity{Agent: who.Agent, Verb: verb}}
	newTurn, crowded := false, false
	err := h.await(ctx, func() bool {
		if crowded = h.agents[who.Agent] == nil && len(h.agents) >= maxAgents; crowded || h.pausing {
			return crowded
		}
		a := h.agentLocked(who.Agent)
		if who.Process != who.Agent {
			a.parent, a.reader = h.agents[who.Process], who.Process
		}
		if who.Turn != "" {
			newTurn, a.turn = a.turn != "" && a.turn != who.Turn, who.Turn
		}
		a.calls, a.away, c.briefings = a.calls+1, false, a.briefings
		c.agent, h.calls[c] = a, true
		return true
	})
	if crowded {
		err = fault.Advised(fault.NotAllowed, fault.ReuseAgent, "Pillion knows %d agents, which is the limit.", maxAgents)
	}
	if err != nil {
		cancel(nil)
		return nil, err
	}
	stop := context.AfterFunc(h.life, func() {
		cancel(fault.Advised(fault.BrowserUnavailable, fault.CallAgain, "Pillion is quitting; the next call starts it."))
	})
	c.release = []func(){func() { stop() }, h.config.Browsers.KeepOpen()}
	if newTurn {
		h.finish(ctx, c.agent, turnEnd)
	}
	return c, nil
}

// Context ends when the call is cancelled or the person takes its tab over.
func (c *Call) Context() context.Context { return c.ctx }

// Agent is the caller's name.
func (c *Call) Agent() string { return c.agent.name }

// Notices returns the notices that the agent has not received yet. Each is returned once.
func (c *Call) Notices() (notices []Notice) {
	a := c.agent
	c.hub.mu.Lock()
	defer c.hub.mu.Unlock()
	c.announceOpenedLocked()
	notices, a.notices = a.notices, nil
	if a.dropped > 0 {
		notices, a.dropped = append(notices, Notice{Text: fmt.Sprintf("… and %d more such events.", a.dropped)}), 0
	}
	c.told = a.lost
	return notices
}

// End releases the call's tab.
func (c *Call) End() {
	h, a := c.hub, c.agent
	h.update(func() {
		c.leaveLocked()
		c.settleHandBacksLocked(!errors.Is(c.caller.Err(), context.Canceled))
		delete(h.calls, c)
		a.calls--
		a.lastCall = time.Now()
		if a.current != nil && a.lost == c.told {
			a.lost = nil
		}
	})
	for _, release := range c.release {
		release()
	}
	c.cancel(nil)
}

func (c *Call) announceOpenedLocked() {
	for _, tab := range c.opened {
		if tab.Err() == nil {
			c.agent.tellOpened(tab)
		}
	}
	c.opened = nil
}

func (c *Call) leaveLocked() {
	c.announceOpenedLocked()
	if state := c.hub.tabs[c.tab]; state != nil && state.running == c {
		state.running = nil
		<-state.queue
	}
	c.tab = nil
}

// Describe tells viewers what the call is doing now.
func (c *Call) Describe(verb, object string) {
	c.hub.update(func() { c.activity.Verb, c.activity.Object = verb, object })
}

// Clicked shows viewers where the agent clicks.
func (c *Call) Clicked(tab *browser.Tab, point page.Point) {
	c.hub.events.Emit(Event{Kind: AgentClicked, Agent: c.agent.name, Tab: tab.ID, Point: point})
}

// Idle releases the call's tab, and lets the browser restart while the call only waits.
func (c *Call) Idle() {
	c.hub.update(func() {
		c.leaveLocked()
		c.asking = true
	})
}
