package control

import (
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/tab/browser"
)

const (
	// silenceLimit is how long an agent without a process of its own lasts after its last call.
	silenceLimit = 30 * time.Minute
	sweepEvery   = 30 * time.Second
	maxNotices   = 20
	maxAgents    = 200
)

type agent struct {
	name string
	// parent is the process that this agent's calls came through, when it named itself.
	parent *agent
	// reader is the name of that process, or its own: the guard's name for the model behind it.
	reader   string
	present  int
	calls    int
	lastCall time.Time
	// lastActed is when its last action began.
	lastActed time.Time
	downloads []browser.Download
	turn      string
	current   *browser.Tab
	// lost is a closed current tab that the agent has not been notified of.
	lost    *browser.Tab
	notices []Notice
	dropped int
	// answers are the person's temporary answers, by site.
	answers map[string]passingAnswer
	// signingIn is the use of a saved sign-in that the person last allowed.
	signingIn signInUse
	// briefings counts the replies that told the agent of a note or a change by the person.
	briefings int
	// away is set for an agent from the previous run until it makes contact. It may never return.
	away bool
}

func (h *Hub) agentLocked(name string) *agent {
	a := h.agents[name]
	if a == nil {
		a = &agent{name: name, reader: name, lastCall: time.Now(), answers: map[string]passingAnswer{}}
		h.agents[name] = a
	}
	return a
}

// Notice is something that happened while an agent was not looking.
type Notice struct {
	Text string
	Next fault.Advice
}

// tell queues a line for the start of the agent's next reply.
func (a *agent) tell(format string, args ...any) { a.advise(fault.NoAdvice, format, args...) }

func (a *agent) tellOpened(tab *browser.Tab) {
	a.advise(fault.SelectTab, "Tab %s opened from %s.", tab.ID, tab.Opener.ID)
}

func (a *agent) advise(next fault.Advice, format string, args ...any) {
	if len(a.notices) == maxNotices {
		a.dropped++
		return
	}
	a.notices = append(a.notices, Notice{fmt.Sprintf(format, args...), next})
}

// Connect marks an agent's process as present. When it disconnects, the agent ends,
// and so do the agents that named themselves through it.
func (h *Hub) Connect(name string) (disconnect func()) {
	var a *agent
	h.update(func() {
		a = h.agentLocked(name)
		a.present, a.away = a.present+1, false
	})
	return sync.OnceFunc(func() {
		var ended []*agent
		h.update(func() {
			if a.present--; a.present == 0 {
				ended = h.familyLocked(a)
			}
		})
		for _, gone := range ended {
			h.finish(h.life, gone, agentEnd)
		}
	})
}

// familyLocked returns an agent, which may be nil, and the agents that only run through its process.
func (h *Hub) familyLocked(a *agent) (family []*agent) {
	for _, other := range h.agents {
		if a != nil && (other == a || other.parent == a && other.present == 0) {
			family = append(family, other)
		}
	}
	return family
}

// sweep ends silent agents, and retries closing the tabs that failed to close.
func (h *Hub) sweep() {
	ticker := time.NewTicker(sweepEvery)
	defer ticker.Stop()
	for {
		select {
		case <-h.life.Done():
			return
		case <-ticker.C:
		}
		var silent []*agent
		h.mu.Lock()
		h.handBacks = slices.DeleteFunc(h.handBacks, func(back *HandBack) bool { return time.Since(back.Time) > handBackLife })
		for _, a := range h.agents {
			if a.present == 0 && a.calls == 0 && time.Since(a.lastCall) > silenceLimit && !h.waitsForPersonLocked(a.name) {
				silent = append(silent, a)
			}
		}
		h.mu.Unlock()
		for _, a := range silent {
			h.finish(h.life, a, agentEnd)
		}
		if report := h.retryClosing(h.life); len(report.Failed) > 0 {
			slog.Info("some tabs still cannot be closed", "tabs", report.Failed)
		}
	}
}

func (h *Hub) ownedLocked(a *agent) []*browser.Tab {
	return slices.DeleteFunc(h.sortedTabsLocked(), func(tab *browser.Tab) bool { return h.tabs[tab].owner != a })
}
