package control

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/browser"
)

// ending is one of the ways in which an agent releases its tabs.
type ending struct {
	// alwaysClose closes unmarked tabs whatever the closeTabsAtTurnEnd setting says.
	alwaysClose bool
	releaseAll  bool
	forget      bool
}

var (
	turnEnd  = ending{}
	cleanup  = ending{alwaysClose: true, releaseAll: true}
	reset    = ending{alwaysClose: true, releaseAll: true, forget: true}
	agentEnd = ending{releaseAll: true, forget: true}
)

// Report lists, by tab id, what became of an agent's tabs.
type Report struct {
	Closed   []string `json:"closed"`
	Released []string `json:"released"`
	Kept     []string `json:"kept"`
	// Failed gives each id with the reason. Pillion tries these again by itself.
	Failed []string `json:"failed"`
}

func (r Report) String() string {
	list := func(tabs []string) string { return cmp.Or(strings.Join(tabs, ", "), "none") }
	text := fmt.Sprintf("closed: %s\nreleased: %s\nkept: %s\nfailed: %s",
		list(r.Closed), list(r.Released), list(r.Kept), list(r.Failed))
	if len(r.Failed) > 0 {
		text += "\nPillion tries the failed tabs again by itself."
	}
	return text
}

// EndTurn ends a host's turn: that of its agent, and of those that named themselves through it.
// An agent that Pillion does not know has nothing to end.
func (h *Hub) EndTurn(ctx context.Context, name string) (all Report) {
	h.mu.Lock()
	family := h.familyLocked(h.agents[name])
	h.mu.Unlock()
	for _, a := range family {
		one := h.finish(ctx, a, turnEnd)
		all.Closed, all.Released = append(all.Closed, one.Closed...), append(all.Released, one.Released...)
		all.Kept, all.Failed = append(all.Kept, one.Kept...), append(all.Failed, one.Failed...)
	}
	return all
}

// EndTurn ends the caller's turn.
func (c *Call) EndTurn() Report { return c.hub.finish(c.ctx, c.agent, turnEnd) }

// Cleanup closes the caller's unmarked tabs and releases the rest.
func (c *Call) Cleanup() Report { return c.hub.finish(c.ctx, c.agent, cleanup) }

// Reset is Cleanup, and forgets the caller's current tab, approvals and refs.
func (c *Call) Reset() Report { return c.hub.finish(c.ctx, c.agent, reset) }

// ForgetStale gives up on the tabs that failed to close, and on the caller's tabs in a
// browser that is not connected. It closes nothing, and returns their ids.
func (c *Call) ForgetStale() (forgotten []string) {
	h := c.hub
	reachable := h.config.Browsers.Tabs()
	h.update(func() {
		for _, tab := range slices.Concat(h.ownedLocked(nil), h.ownedLocked(c.agent)) {
			state := h.tabs[tab]
			if !state.doomed && (state.owner == nil || slices.Contains(reachable, tab)) {
				continue
			}
			state.owner, state.opened, state.mark, state.doomed = nil, false, "", false
			if forgotten = append(forgotten, tab.ID); c.agent.current == tab {
				c.agent.current = nil
			}
		}
	})
	return forgotten
}

func (h *Hub) finish(ctx context.Context, a *agent, how ending) Report {
	closeOwn := how.alwaysClose || h.config.Settings.Get().CloseTabsAtTurnEnd
	var report Report
	staying := map[*browser.Tab]func(context.Context) error{}
	h.update(func() {
		for _, tab := range h.ownedLocked(a) {
			state := h.tabs[tab]
			waiting := h.requestOnLocked(tab) != nil
			protected := state.mark != "" || state.used || h.heldLocked(state)
			switch {
			case h.quitting && tab.Kind == driver.Own:
				continue // It stays the agent's in the stored state, for the next run.
			case state.opened && !protected && (closeOwn || tab.Kind == driver.Personal):
				state.owner, state.doomed = nil, true
				if a.current == tab {
					a.current = nil
				}
				continue
			case how.releaseAll || !state.opened && !waiting:
				state.owner, state.opened = nil, false
				report.Released, staying[tab] = append(report.Released, tab.ID), tab.GiveBack
			default:
				report.Kept, staying[tab] = append(report.Kept, tab.ID), tab.Detach
			}
			state.mark = ""
		}
		maps.DeleteFunc(a.answers, func(_ string, answer passingAnswer) bool { return answer.heard || how.forget })
		h.raiseLocked(Event{Kind: TurnEnded, Agent: a.name})
		if how.forget {
			h.forgetLocked(a)
		}
	})
	closing := h.retryClosing(ctx)
	report.Closed, report.Failed = closing.Closed, closing.Failed
	for tab, letGo := range staying {
		if err := letGo(ctx); err != nil {
			report.Failed = append(report.Failed, failure(tab, err))
		}
	}
	if how.forget {
		h.events.Emit(Event{Kind: AgentEnded, Agent: a.name})
	}
	return report
}

func (h *Hub) forgetLocked(a *agent) {
	a.current, a.lost, a.notices, a.turn = nil, nil, nil, ""
	// Its tabs stay with the person until they hand back, and a note waits for the next agent of this name.
	h.requests = slices.DeleteFunc(h.requests, func(r *Request) bool { return r.agent == a.name })
	h.approvals = slices.DeleteFunc(h.approvals, func(asked *approval) bool { return asked.Agent == a.name })
	h.handBacks = slices.DeleteFunc(h.handBacks, func(back *HandBack) bool { return back.Agent == a.name && !back.HasWords() })
	if a.present == 0 && h.agents[a.name] == a {
		delete(h.agents, a.name)
	}
}

// retryClosing closes every tab that is due to close, unless the person has since used it.
func (h *Hub) retryClosing(ctx context.Context) (report Report) {
	var due []*browser.Tab
	h.mu.Lock()
	for _, tab := range h.ownedLocked(nil) {
		if state := h.tabs[tab]; state.doomed && !state.used && !h.heldLocked(state) {
			due = append(due, tab)
		}
	}
	h.mu.Unlock()
	for _, tab := range due {
		if err := tab.Close(ctx); err != nil {
			report.Failed = append(report.Failed, failure(tab, err))
		} else {
			report.Closed = append(report.Closed, tab.ID)
		}
	}
	return report
}

func failure(tab *browser.Tab, err error) string {
	return fmt.Sprintf("%s (%s)", tab.ID, fault.MessageOf(err))
}
