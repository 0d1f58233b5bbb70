package control

import (
	"cmp"
	"context"

	"pillion/backend/internal/agent/guard"
	"pillion/backend/internal/base/policy"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/page"
)

// JarOf returns the cookies that a tab has.
func JarOf(tab *browser.Tab) guard.Jar {
	return guard.Jar{Browser: tab.Browser, Context: string(tab.Context), Personal: tab.Kind == driver.Personal}
}

// Guard is what remembers for the guard.
func (h *Hub) Guard() *guard.Guard { return h.config.Guard }

// resolve puts the guard's concerns to the person, and returns nil once they have allowed all.
func (h *Hub) resolve(ctx context.Context, name string, concerns []guard.Concern) error {
	if !h.config.Settings.Get().Guard {
		return nil
	}
	for _, concern := range concerns {
		question := Approval{Agent: name, Topic: AboutLocal, Site: concern.To}
		if concern.From != "" {
			question.Topic, question.From, question.Text = AboutText, concern.From, h.config.Redactor.Text(concern.Text)
		}
		if allowed, known := h.granted(question); known && !allowed {
			return question.refusal(ErrBarred)
		} else if !known {
			if err := h.ask(ctx, question); err != nil {
				return err
			}
		}
	}
	return nil
}

// guardRequest judges a request that a page of an agent's is about to make.
func (h *Hub) guardRequest(ctx context.Context, name string, tab *browser.Tab, request page.Outgoing) error {
	trip, reader := guard.Trip{To: request.URL, From: request.From}, name
	if policy.Origin(trip.From) == "" && tab.Opener != nil {
		trip.From = tab.Opener.Info().URL
	}
	h.mu.Lock()
	state := h.tabLocked(tab)
	script, scriptOpened, vouched := state.script, state.scriptOpened, state.running != nil && state.running.vouched
	if a := h.agents[name]; a != nil {
		reader = a.reader
	}
	if request.Main {
		if request.Redirected {
			trip.From = state.requested
		} else if state.leading != "" && policy.HostPort(state.leading) == policy.HostPort(request.URL) {
			trip.From, script = "", nil
		}
		state.leading, state.requested, state.scriptOpened = "", request.URL, false
	}
	h.mu.Unlock()
	if vouched || !h.config.Settings.Get().Guard {
		return nil
	}
	var concerns []guard.Concern
	if request.Document {
		concerns = h.config.Guard.Going(ctx, reader, trip)
	}
	if script != nil && tab.State.Trust.Tampered() != nil && policy.Party(request.URL) != script.Party &&
		(scriptOpened || script.Names(request.URL) || request.ByAgentsCode()) {
		concerns = append(concerns, script.Requesting(request.URL, request.Body)...)
	}
	return h.resolve(ctx, name, concerns)
}

// Vouch says that the person recorded what the call does, so that the guard need not ask.
func (c *Call) Vouch() {
	c.hub.mu.Lock()
	defer c.hub.mu.Unlock()
	c.vouched = true
}

// Reader is the guard's name for the model behind the call.
func (c *Call) Reader() string {
	c.hub.mu.Lock()
	defer c.hub.mu.Unlock()
	return c.agent.reader
}

// Guarded reports whether the guard judges the call.
func (c *Call) Guarded() bool { return !c.vouched && c.hub.config.Settings.Get().Guard }

// MayOpen returns nil when the guard lets the agent open an address that it gave.
func (c *Call) MayOpen(address string) error {
	if !c.Guarded() {
		return nil
	}
	g, reader := c.hub.config.Guard, c.Reader()
	// The lookup of a name would already carry its text.
	if err := c.hub.resolve(c.ctx, c.agent.name, g.Opening(reader, address, c.hub.config.URLs().IsSearch(address))); err != nil {
		return err
	}
	return c.hub.resolve(c.ctx, c.agent.name, g.Going(c.ctx, reader, guard.Trip{To: address}))
}

// Lead says that the tab's next request is for an address that the agent gave, and not one that its page chose.
func (c *Call) Lead(tab *browser.Tab, address string) {
	c.hub.mu.Lock()
	defer c.hub.mu.Unlock()
	c.hub.tabLocked(tab).leading = address
}

// MaySend returns nil when the guard lets the agent give a text to the page at an address.
func (c *Call) MaySend(pageURL, text string) error {
	if text == "" || !c.Guarded() {
		return nil
	}
	g, reader := c.hub.config.Guard, c.Reader()
	err := c.hub.resolve(c.ctx, c.agent.name, g.Sending(reader, pageURL, text))
	if err == nil {
		g.Sent(reader, pageURL, text)
	}
	return err
}

// MayRunCode returns nil when the guard lets the agent run code in a tab's document at an address. If watch is set, the
// tab's requests must all pass the gate from then on.
func (c *Call) MayRunCode(tab *browser.Tab, pageURL, code string) (watch bool, err error) {
	if err := c.MaySend(pageURL, guard.TextOfCode(code)); err != nil || !c.Guarded() {
		return false, err
	}
	h, g := c.hub, c.hub.config.Guard
	h.mu.Lock()
	state := h.tabLocked(tab)
	before := state.script
	h.mu.Unlock()
	if tab.State.Trust.Tampered() == nil {
		before = nil
	}
	script := g.ScriptIn(guard.Source{Jar: JarOf(tab), URL: pageURL}, before, code)
	var concerns []guard.Concern
	if script != nil {
		concerns = script.Sockets(code)
	}
	for _, address := range guard.AddressesIn(code) {
		// Only an address that is local by its spelling, since the code may never load it.
		if reach, _ := policy.ReachOf(address); reach > policy.Public && policy.HostPort(address) != policy.HostPort(pageURL) {
			concerns = append(concerns, g.Going(c.ctx, c.Reader(), guard.Trip{To: address})...)
		}
	}
	h.mu.Lock()
	state.script, c.scripting = cmp.Or(script, before), true
	h.mu.Unlock()
	return script != nil, h.resolve(c.ctx, c.agent.name, concerns)
}

// Stopped returns why a request of the call's code was stopped, or nil.
func (c *Call) Stopped() (err error) {
	c.hub.mu.Lock()
	defer c.hub.mu.Unlock()
	err, c.stopped, c.scripting = c.stopped, nil, false
	return err
}

// MayChangeFlow returns nil when the person lets the agent replace, edit or delete a flow of theirs.
func (c *Call) MayChangeFlow(name string) error {
	return c.hub.ask(c.ctx, Approval{Agent: c.agent.name, Topic: AboutFlow, Site: name})
}
