package control

import (
	"cmp"
	"context"
	"slices"
	"time"

	"pillion/backend/internal/browser"
	"pillion/backend/internal/driver"
	"pillion/backend/internal/fault"
	"pillion/backend/internal/policy"
	"pillion/backend/internal/settings"
)

const approvalPatience = 30 * time.Second

// Approval is a question to the person: may this agent use this site?
type Approval struct {
	ID    int64
	Agent string
	Site  string
}

// Choice is the person's answer to an Approval.
type Choice string

// The choices.
const (
	// Once allows the site to this agent until its turn ends.
	Once   Choice = "once"
	Always Choice = "always"
	Never  Choice = "never"
	// NotNow refuses this once.
	NotNow Choice = "no"
)

type approval struct {
	Approval
	choice Choice
}

// Answer settles an approval. One that is no longer asked is ignored.
func (h *Hub) Answer(id int64, choice Choice) error {
	if !slices.Contains([]Choice{Once, Always, Never, NotNow}, choice) {
		return fault.New(fault.InvalidRequest, "%q is no answer. Choose once, always, never or no.", choice)
	}
	var asked *approval
	h.mu.Lock()
	if index := slices.IndexFunc(h.approvals, func(a *approval) bool { return a.ID == id }); index >= 0 {
		asked = h.approvals[index]
	}
	h.mu.Unlock()
	if asked == nil {
		return nil
	}
	lasting := choice == Always || choice == Never
	if lasting {
		if err := h.config.Grants.Set(asked.Site, choice == Always); err != nil {
			return err
		}
	}
	h.update(func() {
		for _, waiting := range h.approvals {
			if waiting.Site == asked.Site && (lasting || waiting.Agent == asked.Agent) {
				waiting.choice = choice
			}
		}
	})
	return nil
}

// Approve returns nil when the agent may use the site at url, asking the person if the settings say so.
func (c *Call) Approve(url string) error { return c.hub.approve(c.ctx, c.agent, url) }

// MayRead returns nil when the agent may read a tab that shows url. Only where the person led the tab does that need no approval.
func (c *Call) MayRead(tab *browser.Tab, url string) error {
	h := c.hub
	if err := h.forbidden(url); err != nil {
		return err
	}
	h.mu.Lock()
	steered := h.tabLocked(tab).actor != nil
	h.mu.Unlock()
	// The gate never sees a page from the history cache or a service worker, nor a pop-up's first in the person's browser.
	if steered || tab.Kind == driver.Personal {
		return c.Approve(url)
	}
	return nil
}

// forbidden refuses an address that no answer of the person's could allow now.
func (h *Hub) forbidden(url string) error { return cmp.Or(h.config.URLs().Check(url), h.barred(url)) }

func unapproved(site, why string) error {
	return fault.New(fault.NotAllowed,
		`Agents need the person's approval for %s (the setting approval is "ask"), and %s. They can change this in Pillion's settings, under approval and sites.`, site, why)
}

// barred refuses a site that the person chose never for, even to read or in a frame. It asks nothing.
func (h *Hub) barred(url string) error {
	site := policy.Site(url)
	if allowed, known := h.config.Grants.Get(site); known && !allowed && h.config.Settings.Get().Approval == settings.ApprovalAsk {
		return unapproved(site, "they chose never for it")
	}
	return nil
}

func (h *Hub) approve(ctx context.Context, a *agent, url string) error {
	site := policy.Site(url)
	if site == "" || h.config.Settings.Get().Approval != settings.ApprovalAsk {
		return nil
	}
	refuse := func(why string) error { return unapproved(site, why) }
	if _, known := h.config.Grants.Get(site); known {
		return h.barred(url)
	}

	asked := &approval{Approval: Approval{Agent: a.name, Site: site}}
	var approved, unattended bool
	h.update(func() {
		if approved, unattended = a.approved[site], h.viewers == 0; !approved && !unattended {
			h.lastAsked++
			asked.ID = h.lastAsked
			h.approvals = append(h.approvals, asked)
		}
	})
	if approved {
		return nil
	}
	if unattended {
		return refuse("no viewer is open to ask in")
	}
	h.events.Emit(Event{Kind: ApprovalAsked, Agent: a.name, Message: site})
	patient, cancel := context.WithTimeout(ctx, approvalPatience)
	defer cancel()
	_ = h.await(patient, func() bool { return asked.choice != "" || h.viewers == 0 }) // No answer is a no.
	var choice Choice
	h.update(func() {
		h.approvals = slices.DeleteFunc(h.approvals, func(other *approval) bool { return other == asked })
		if choice = asked.choice; choice == Once {
			a.approved[site] = true
		}
	})
	switch choice {
	case Once, Always:
		return nil
	case Never, NotNow:
		return refuse("they said no")
	default:
		return refuse("they did not answer")
	}
}

// gate holds an agent's tab to the address rules and approvals wherever a page, a redirect or a script sends it.
func (h *Hub) gate(ctx context.Context, tab *browser.Tab, url string, mainFrame bool) error {
	attached := tab.Attached()
	windowed := attached != nil && attached.Traits().Windowed
	h.mu.Lock()
	state := h.tabLocked(tab)
	owner, byPerson := state.owner, h.personDrivesLocked(state)
	if !windowed {
		// A timer that an agent set still runs after it has released the tab.
		owner = cmp.Or(owner, state.actor)
	} else if !h.agentActsLocked(state) && !state.opened {
		byPerson = true // In a real window their input never passes through Pillion.
	}
	h.mu.Unlock()
	if owner == nil || byPerson {
		return nil
	}
	refusal := h.forbidden(url)
	if refusal == nil && mainFrame {
		refusal = h.approve(ctx, owner, url)
	}
	if refusal != nil && tab.Opener != nil && mainFrame {
		h.update(func() { owner.tell("Tab %s was kept from loading: %s", tab.ID, refusal) })
	}
	return refusal
}
