// Package control decides who may drive a tab: it queues agents' calls, keeps
// ownership and turns, and gives the person take-over, hand-off and approvals.
//
// Who holds each tab, what waits for the person, and what each agent has not been told are one
// state. It changes only in Hub.update, which then stores it and emits the events that were raised.
package control

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"pillion/backend/internal/agent/guard"
	"pillion/backend/internal/base/fanout"
	"pillion/backend/internal/base/policy"
	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/pins"
)

// Config is what a Hub works with.
type Config struct {
	Home     settings.Home
	Redactor *redact.Redactor
	Browsers *browser.Manager
	Settings *settings.Store
	Grants   *settings.Grants
	Guard    *guard.Guard
	// URLs returns the address rules in force.
	URLs func() policy.URLs
}

// EventKind says which fields of an Event are set.
type EventKind int

// The kinds of event.
const (
	// StateChanged carries nothing; read State.
	StateChanged EventKind = iota
	// AgentActed says that Agent began a call on Tab.
	AgentActed
	// AgentClicked carries the Point in Tab, in CSS pixels of its viewport.
	AgentClicked
	// HelpAsked says that Agent needs the person on Tab, and carries the Message.
	HelpAsked
	// RequestClosed says that Agent's request has ended unanswered, because its Tab is gone.
	RequestClosed
	// ApprovalAsked says that Agent waits for an answer to the Approval.
	ApprovalAsked
	// ApprovalAnswered carries the person's Choice about Agent's Approval.
	ApprovalAnswered
	// PersonTookOver says that the person took Tab from Agent, or every tab if Tab is empty.
	PersonTookOver
	// PersonHandedBack says that the person gave Tab back to Agent, with the note in Message.
	PersonHandedBack
	// PersonCommented says that the person sent Agent, which may be empty, the comments in Message about Tab.
	PersonCommented
	// TurnEnded says that Agent's turn is over.
	TurnEnded
	// AgentEnded says that Agent is forgotten.
	AgentEnded
)

// Event is something that viewers may show.
type Event struct {
	Kind     EventKind
	Agent    string
	Tab      string
	Point    page.Point
	Message  string
	Choice   Choice
	Approval Approval
}

// Hub is the one authority on agents, and on who controls each tab.
type Hub struct {
	config  Config
	events  fanout.List[Event]
	changed fanout.Signal
	life    context.Context
	end     context.CancelFunc
	store   store

	mu        sync.Mutex
	agents    map[string]*agent
	tabs      map[*browser.Tab]*tabState
	calls     map[*Call]bool
	viewed    *browser.Tab
	viewers   int
	holdAll   bool
	pausing   bool
	quitting  bool
	requests  []*Request
	approvals []*approval
	handBacks []*HandBack
	// lastID numbers holds and approvals.
	lastID int64
	// raised are the events of the update that is running.
	raised []Event
}

// Mark is why a tab is kept at the end of a turn.
type Mark string

// The marks.
const (
	Handoff     Mark = "handoff"
	Deliverable Mark = "deliverable"
)

type tabState struct {
	owner *agent
	// actor names the agent that acted on the tab last, until the person does.
	actor string
	// dormant is set on a restored tab until an agent acts on it.
	dormant bool
	// opened is set when the owner opened the tab, and clear when it claimed it.
	opened bool
	mark   Mark
	// spare is set on a tab that an agent opened, until it marks the tab or releases it to the person.
	spare bool
	// closer is the agent that is closing the tab, and so needs no notice of that.
	closer *agent
	// used is set once the person has touched the tab, which is then never closed for them.
	used      bool
	lastInput time.Time
	// hold is the number of the person's hold on the tab, or 0.
	hold int64
	// touched is set when the person has used the tab, or a pop-up of it, while they held it.
	touched bool
	// interrupted names the agents that the hold stopped, and unseenBy those not yet shown what the person did in it.
	interrupted, unseenBy []string
	// script is what agents have run in its signed-in document. Every request of a pop-up that it opened is the script's.
	script       *guard.Script
	scriptOpened bool
	// leading is the address that the agent gave, until its request comes, and requested is that of the latest one.
	leading, requested string
	// stoppedIn is the document in which the person's typing of a password was last stopped.
	stoppedIn *page.Document
	// pins are the person's unsent comments.
	pins []pins.Pin
	// doomed is set on a tab that failed to close, to be tried again.
	doomed  bool
	queue   chan struct{}
	waiting int
	running *Call
}

// OpenHub loads the stored state, and starts to watch the browsers' tabs and to check their navigations.
func OpenHub(config Config) (*Hub, error) {
	h := &Hub{config: config, agents: map[string]*agent{}, tabs: map[*browser.Tab]*tabState{}, calls: map[*Call]bool{}}
	h.store.path = config.Home.Path("control.json")
	if err := settings.Load(h.store.path, storeVersion, &h.store.saved); err != nil {
		return nil, err
	}
	h.life, h.end = context.WithCancel(context.Background())
	h.quietly(func() { h.restoreLocked(h.store.saved) })
	h.reviewApprovals()
	context.AfterFunc(h.life, config.Browsers.Watch(h.onBrowserEvent))
	context.AfterFunc(h.life, config.Settings.Watch(h.reviewApprovals))
	config.Browsers.SetGate(h.gate)
	go h.sweep()
	return h, nil
}

// Close stores the state, and ends the running calls and the hub's background work.
func (h *Hub) Close() {
	h.PrepareToQuit()
	h.end()
}

// Watch calls watch for each event. It must not wait for a browser.
func (h *Hub) Watch(watch func(Event)) (stop func()) { return h.events.Add(watch) }

// update changes the hub under its lock, then notifies all waiters and watchers.
func (h *Hub) update(change func()) {
	var raised []Event
	h.quietly(func() {
		change()
		raised, h.raised = h.raised, nil
	})
	// Watchers come before waiters, so the timeline has a hand-back before the step that follows it.
	for _, event := range append(raised, Event{Kind: StateChanged}) {
		h.events.Emit(event)
	}
	h.changed.Raise()
}

func (h *Hub) raiseLocked(event Event) { h.raised = append(h.raised, event) }

func (h *Hub) nextIDLocked() int64 {
	h.lastID++
	return h.lastID
}

// quietly is update for a change that nobody waits for. It still updates each tab's private and spare flags.
func (h *Hub) quietly(change func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	change()
	h.saveSoonLocked()
	for tab, state := range h.tabs {
		held := h.heldLocked(state)
		tab.State.SetPrivate(held)
		tab.SetSpare(state.spare && !state.used, held || state.owner != nil || state.running != nil ||
			state.waiting > 0 || h.viewed == tab)
	}
}

// await returns once done is true; done runs under the hub's lock.
func (h *Hub) await(ctx context.Context, done func() bool) error {
	return h.changed.Until(ctx, func() bool {
		h.mu.Lock()
		defer h.mu.Unlock()
		return done()
	})
}

// sortedTabsLocked lists the tabs, oldest first.
func (h *Hub) sortedTabsLocked() []*browser.Tab {
	return slices.SortedFunc(maps.Keys(h.tabs), func(a, b *browser.Tab) int {
		return cmp.Or(len(a.ID)-len(b.ID), cmp.Compare(a.ID, b.ID))
	})
}

func (h *Hub) tabLocked(tab *browser.Tab) *tabState {
	state := h.tabs[tab]
	if state == nil {
		state = &tabState{queue: make(chan struct{}, 1), spare: tab.Spare()}
		if tab.Err() == nil {
			h.tabs[tab] = state
		}
	}
	return state
}
