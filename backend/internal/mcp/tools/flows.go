package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/base/policy"
	"pillion/backend/internal/flows/flow"
)

const (
	maxDrafts     = 1000
	maxFlowsNamed = 5
)

// flows contains the saved flows, what each agent could save, and its latest replay.
type flows struct {
	*flow.Store
	runner *Runner

	mu     sync.Mutex
	agents map[string]*doings
}

type doings struct {
	drafts []flow.Draft
	// unsaved is how many of them came since the turn began or the last save.
	unsaved int
	run     *run
	// repairing is set in a turn in which the run has stopped, so that a save under its name repairs it.
	repairing bool
}

func openFlows(r *Runner) *flows {
	f := &flows{runner: r, agents: map[string]*doings{}}
	f.Store = flow.NewStore(r.Home, CheckStep)
	context.AfterFunc(r.life.ctx, r.Hub.Watch(f.onControlEvent))
	return f
}

// Flows is the store that browser_flow uses.
func (r *Runner) Flows() *flow.Store { return r.flows.Store }

func (f *flows) with(agent string, use func(*doings)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.agents[agent] == nil {
		f.agents[agent] = &doings{}
	}
	use(f.agents[agent])
}

func (f *flows) onControlEvent(event control.Event) {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch own := f.agents[event.Agent]; {
	case own == nil:
	case event.Kind == control.TurnEnded:
		own.unsaved, own.repairing = 0, false
	case event.Kind == control.AgentEnded:
		if delete(f.agents, event.Agent); own.run != nil {
			own.run.cancel()
		}
	}
}

// note keeps what a call did, since an agent saves a flow only afterwards.
func (f *flows) note(c *call, b bound, err error) {
	if drafts := c.draftsOf(b, err); len(drafts) > 0 {
		f.with(c.caller.Agent, func(own *doings) {
			own.drafts = append(own.drafts[max(len(own.drafts)+len(drafts)-maxDrafts, 0):], drafts...)
			own.unsaved = min(own.unsaved+len(drafts), len(own.drafts))
		})
	}
}

// noteDownload credits the last step with a download that began too late for it to see.
func (f *flows) noteDownload(agent, name string) {
	f.with(agent, func(own *doings) {
		recent := own.drafts[max(len(own.drafts)-3, 0):]
		if len(recent) > 0 && !slices.ContainsFunc(recent, func(d flow.Draft) bool { return d.Followed.Download == name }) {
			recent[len(recent)-1].Followed.Download = name
		}
	})
}

// startingAt names the flows that start on the site of one of these addresses.
func (f *flows) startingAt(addresses ...string) string {
	var named []string
	for _, entry := range f.List() {
		start := policy.Origin(entry.Flow.Start())
		if entry.Problem == nil && start != "" && slices.ContainsFunc(addresses, func(address string) bool { return policy.Origin(address) == start }) {
			named = append(named, entry.Signature())
		}
	}
	if more := len(named) - maxFlowsNamed; more > 0 {
		named = append(named[:maxFlowsNamed], fmt.Sprintf("%d more", more))
	} else if named == nil {
		return ""
	}
	return "Saved flows for this site, for browser_flow run: " + strings.Join(named, "; ")
}
