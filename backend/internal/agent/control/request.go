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

// Ask is an agent's request for the person's help, as viewers show it.
type Ask struct {
	Agent   string `json:"agent"`
	Message string `json:"message"`
	// Tab is the id of the tab that the request is about.
	Tab string `json:"tab"`
}

// Request is one request for help. It is open until the person hands back or its tab is gone.
// One without a message asks nothing, and only waits for the end of a take-over.
type Request struct {
	agent   string
	message string
	tab     *browser.Tab
	// askedOn is the id of the tab that the agent named. The request moves when that pop-up closes.
	askedOn string
	// comments is set when the person is asked to point and comment.
	comments bool
	answer   *HandBack
}

func (r *Request) describe() Ask { return Ask{Agent: r.agent, Message: r.message, Tab: r.tab.ID} }

// Resume returns the request that a call continues to wait for: the agent's latest with this tab and message, if the
// agent has not yet received its answer. An empty tab or message matches any.
func (c *Call) Resume(tabID, message string) *Request {
	h := c.hub
	h.mu.Lock()
	defer h.mu.Unlock()
	matches := func(agent, tab, asked string) bool {
		return agent == c.agent.name && asked != "" && (message == "" || message == asked) && (tabID == "" || tabID == tab)
	}
	for _, back := range slices.Backward(h.handBacks) {
		if matches(back.Agent, back.AskedOn, back.Request) {
			return &Request{answer: back, askedOn: back.AskedOn}
		}
	}
	for _, open := range slices.Backward(h.requests) {
		if matches(open.agent, open.askedOn, open.message) || matches(open.agent, open.tab.ID, open.message) {
			return open
		}
	}
	if message != "" {
		return nil
	}
	return c.takeOverLocked(tabID)
}

// takeOverLocked returns a Request for a take-over that stops the agent, or of whose end it has not heard.
func (c *Call) takeOverLocked(tabID string) *Request {
	h := c.hub
	for _, tab := range h.sortedTabsLocked() {
		state := h.tabs[tab]
		meant := tabID == tab.ID || tabID == "" && slices.Contains(h.concernedLocked(tab, state), c.agent.name)
		if meant && h.heldLocked(state) {
			return &Request{tab: tab, askedOn: tab.ID}
		}
	}
	if h.holdAll || c.lastHandBackLocked() != nil {
		return &Request{askedOn: "the tabs"}
	}
	return nil
}

func (c *Call) lastHandBackLocked() *HandBack {
	for _, back := range slices.Backward(c.hub.handBacks) {
		if back.Agent == c.agent.name {
			return back
		}
	}
	return nil
}

// endOfTakeOverLocked is the answer to a Request without a message, or nil while the person still has its tab.
func (c *Call) endOfTakeOverLocked(tab *browser.Tab) *HandBack {
	switch h := c.hub; {
	case h.holdAll || h.holdOfLocked(tab) != 0:
		return nil
	case tab == nil:
		return cmp.Or(c.lastHandBackLocked(), &HandBack{})
	}
	return cmp.Or(c.lastHandBackLocked(), &HandBack{Tab: tab.ID, Closed: tab.Err() != nil})
}

// Ask gives the person a tab with a request for help. It rewords the agent's open request about the same hold.
func (c *Call) Ask(tab *browser.Tab, message string, comments bool) (request *Request, err error) {
	h, a := c.hub, c.agent
	h.update(func() {
		state := h.tabLocked(tab)
		if err = c.mayAskLocked(tab, state); err != nil {
			return
		}
		c.leaveLocked()
		if state.owner == nil && tab.Kind != driver.Personal {
			state.owner = a
		}
		a.current, a.lost = tab, nil
		h.holdLocked(tab)
		index := slices.IndexFunc(h.requests, func(r *Request) bool {
			return r.agent == a.name && h.holdOfLocked(r.tab) == state.hold
		})
		if index < 0 {
			index, h.requests = len(h.requests), append(h.requests, &Request{agent: a.name})
		}
		request = h.requests[index]
		request.tab, request.askedOn, request.message, request.comments = tab, tab.ID, message, comments
		h.raiseLocked(Event{Kind: HelpAsked, Agent: a.name, Tab: tab.ID, Message: message})
	})
	return request, err
}

// mayAskLocked lets an agent ask on a tab that the person already holds, in order to wait for it.
func (c *Call) mayAskLocked(tab *browser.Tab, state *tabState) error {
	for _, other := range c.hub.requests {
		if other.tab == tab && other.agent != c.agent.name {
			return fault.Advised(fault.TabOwned, fault.OpenTab, "The agent %q is waiting for the person on %s.",
				other.agent, tab.ID)
		}
	}
	err := c.mayUseLocked(tab, state, Act)
	if fault.CodeOf(err) == fault.UserTookOver {
		return c.checkOwnerLocked(tab, state, Act)
	}
	return err
}

// TabOf is the id of the tab that an open request is about now.
func (c *Call) TabOf(request *Request) string {
	c.hub.mu.Lock()
	defer c.hub.mu.Unlock()
	if request.tab == nil {
		return request.askedOn
	}
	return request.tab.ID
}

// Await waits up to timeout for a request's answer. With none by then it returns nil, and the request stays open.
func (c *Call) Await(request *Request, timeout time.Duration) (answer *HandBack, err error) {
	h, a := c.hub, c.agent
	h.update(func() { c.asking = true })
	ctx, cancel := context.WithTimeout(c.ctx, timeout)
	defer cancel()
	_ = h.await(ctx, func() bool { // Running out of time is not a failure.
		if request.message == "" && request.answer == nil {
			request.answer = c.endOfTakeOverLocked(request.tab)
		}
		if h.pausing || request.answer == nil {
			return false
		}
		answer, c.asking = request.answer, false
		if tab, _ := h.config.Browsers.Tab(answer.Tab); tab != nil {
			a.current, a.lost = tab, nil
		}
		return true
	})
	return answer, context.Cause(c.ctx)
}

// requestOnLocked returns the open request that a tab shows: its own, or else one about the same hold.
func (h *Hub) requestOnLocked(tab *browser.Tab) (found *Request) {
	for _, request := range h.requests {
		if request.tab == tab {
			return request
		}
		if hold := h.holdOfLocked(tab); hold != 0 && hold == h.holdOfLocked(request.tab) {
			found = request
		}
	}
	return found
}

// answerLocked ends a request, and keeps the answer until its agent has received it.
func (h *Hub) answerLocked(request *Request, answer *HandBack) {
	answer.Agent, answer.Request, answer.AskedOn = request.agent, request.message, request.askedOn
	request.answer = answer
	h.requests = slices.DeleteFunc(h.requests, func(r *Request) bool { return r == request })
	if h.keepLocked(answer); answer.Closed {
		h.raiseLocked(Event{Kind: RequestClosed, Agent: request.agent, Tab: answer.Tab})
	}
}

// waitsForPersonLocked reports whether an agent has a request or an approval open.
func (h *Hub) waitsForPersonLocked(name string) bool {
	return slices.ContainsFunc(h.requests, func(r *Request) bool { return r.agent == name }) ||
		slices.ContainsFunc(h.approvals, func(a *approval) bool { return a.Agent == name })
}
