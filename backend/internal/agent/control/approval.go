package control

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/policy"
	"pillion/backend/internal/base/settings"
)

const (
	// approvalTimeout is how long one call waits for an answer. The question stays open after it.
	approvalTimeout = 30 * time.Second
	// maxApprovals is how many questions one agent may have open, since a page can send its tab to any number of sites.
	maxApprovals = 20
)

// The causes of a refusal for lack of approval.
var (
	ErrUnanswered = errors.New("still waiting")
	ErrDeclined   = errors.New("they said no")
	ErrBarred     = errors.New("they chose never for it")
)

// Choice is the person's answer to an Approval.
type Choice string

// The choices.
const (
	// Once allows the site to this agent until the end of the turn in which it uses the site.
	Once   Choice = "once"
	Always Choice = "always"
	Never  Choice = "never"
	// NotNow refuses this once.
	NotNow Choice = "no"
)

type approval struct {
	Approval
	choice Choice
	// waiters counts the calls and page loads that wait for the answer now.
	waiters int
}

// passingAnswer is Once or NotNow for one agent and site.
type passingAnswer struct {
	allowed bool
	// heard is set once a call has received the answer. Until then the answer outlasts the turn, which may
	// have ended to wait for it.
	heard bool
}

// Answer settles an approval. One that is no longer asked is ignored.
func (h *Hub) Answer(id int64, choice Choice) error {
	if !slices.Contains([]Choice{Once, Always, Never, NotNow}, choice) {
		return fault.Invalid("%q is no answer. Choose once, always, never or no.", choice)
	}
	var asked *approval
	h.update(func() {
		index := slices.IndexFunc(h.approvals, func(a *approval) bool { return a.ID == id })
		if index < 0 {
			return
		}
		if asked = h.approvals[index]; asked.eachTime() {
			choice = map[Choice]Choice{Once: Once, Always: Once, Never: NotNow, NotNow: NotNow}[choice]
		}
		if choice == Once || choice == NotNow {
			h.agentLocked(asked.Agent).answers[asked.subject()] = passingAnswer{allowed: choice == Once}
			h.settleLocked(asked, choice)
		}
	})
	if asked == nil || choice == Once || choice == NotNow {
		return nil
	}
	defer h.reviewApprovals()
	return h.config.Grants.Set(asked.Object(), choice == Always)
}

// Grant stores a permanent answer for a site as the person typed it, which also settles the open questions about it.
func (h *Hub) Grant(site string, allowed bool) error {
	defer h.reviewApprovals()
	return policy.Grant(h.config.Grants, site, allowed)
}

// reviewApprovals settles the questions that the site rules or the settings now answer.
func (h *Hub) reviewApprovals() {
	current := h.config.Settings.Get()
	h.update(func() {
		for _, asked := range slices.Clone(h.approvals) {
			switch allowed, known := h.granted(asked.Approval); {
			case asked.eachTime():
			case known && allowed:
				h.settleLocked(asked, Always)
			case known:
				h.settleLocked(asked, Never)
			case current.Approval == settings.ApprovalReadOnly:
				h.settleLocked(asked, NotNow)
			case asked.byGuard() && !current.Guard, !asked.byGuard() && current.Approval == settings.ApprovalHost:
				h.settleLocked(asked, Once)
			}
		}
	})
}

// granted returns the permanent answer to a question.
func (h *Hub) granted(question Approval) (allowed, known bool) {
	if question.byGuard() {
		return h.config.Grants.Get(question.Object())
	}
	return policy.Granted(h.config.Grants, question.Site)
}

func (h *Hub) settleLocked(asked *approval, choice Choice) {
	asked.choice = choice
	h.approvals = slices.DeleteFunc(h.approvals, func(other *approval) bool { return other == asked })
	h.raiseLocked(Event{Kind: ApprovalAnswered, Agent: asked.Agent, Approval: asked.Approval, Choice: choice})
	if a := h.agents[asked.Agent]; a != nil && asked.waiters == 0 {
		a.tell("The person has %s %s.",
			map[bool]string{true: "allowed", false: "said no to"}[choice == Once || choice == Always], asked.subject())
	}
}

// Approve returns nil when the agent may go to url or take a tab there, asking the person if the settings say so.
func (c *Call) Approve(url string) error {
	if err := c.checkHandBack(nil); err != nil {
		return err
	}
	return c.approve(url)
}

func (c *Call) approve(url string) error { return c.hub.approve(c.ctx, c.agent.name, url) }

// forbidden refuses an address that no answer of the person's could allow now.
func (h *Hub) forbidden(url string) error { return cmp.Or(h.config.URLs().Check(url), h.barred(url)) }

// barred refuses a site for which the person chose "never", even for reading or in a frame. It never asks the person.
func (h *Hub) barred(url string) error {
	site := policy.Site(url)
	if allowed, known := policy.Granted(h.config.Grants, site); known && !allowed &&
		h.config.Settings.Get().Approval == settings.ApprovalAsk {
		return unapproved(site, ErrBarred)
	}
	return nil
}

func (h *Hub) approve(ctx context.Context, name, url string) error {
	site := policy.Site(url)
	if site == "" || h.config.Settings.Get().Approval != settings.ApprovalAsk {
		return nil
	}
	if _, known := policy.Granted(h.config.Grants, site); known {
		return h.barred(url)
	}
	if strings.Contains(site, "*") {
		return unapproved(site, errors.New("only they can write a rule for many sites"))
	}
	return h.ask(ctx, Approval{Agent: name, Site: site})
}

// ask puts a question to the person, unless it is open or answered already, and returns nil once they allow it.
func (h *Hub) ask(ctx context.Context, question Approval) (refusal error) {
	var asked *approval
	h.update(func() { asked, refusal = h.askLocked(question) })
	if asked == nil {
		return refusal
	}
	waiting, cancel := context.WithTimeout(ctx, approvalTimeout)
	defer cancel()
	_ = h.await(waiting, func() bool { return asked.choice != "" }) // With no answer in time, the question stays open.
	h.update(func() {
		asked.waiters--
		switch cause := context.Cause(ctx); {
		case fault.CodeOf(cause) == fault.UserTookOver:
			refusal = cause
		case asked.choice == "":
			refusal = question.unanswered(h.viewers > 0)
		case asked.choice == Never || asked.choice == NotNow:
			refusal = question.refusal(ErrDeclined)
			fallthrough
		default:
			h.hearLocked(question)
		}
	})
	return refusal
}

// askLocked returns the question to wait for, or else the outcome without waiting.
func (h *Hub) askLocked(question Approval) (*approval, error) {
	if answer, given := h.hearLocked(question); given && answer.allowed {
		return nil, nil
	} else if given {
		return nil, question.refusal(ErrDeclined)
	}
	own := slices.DeleteFunc(slices.Clone(h.approvals), func(a *approval) bool { return a.Agent != question.Agent })
	index := slices.IndexFunc(own, func(a *approval) bool { return a.subject() == question.subject() })
	if index < 0 && len(own) >= maxApprovals {
		return nil, question.refusal(errors.New("too many of your questions are open to ask another"))
	}
	if index < 0 {
		question.ID = h.nextIDLocked()
		index, own = len(own), append(own, &approval{Approval: question})
		h.approvals = append(h.approvals, own[index])
		h.raiseLocked(Event{Kind: ApprovalAsked, Agent: question.Agent, Approval: question})
	}
	// With no viewer open, only the agent can alert the person, so it is told at once.
	if h.viewers == 0 {
		return nil, question.unanswered(false)
	}
	own[index].waiters++
	return own[index], nil
}

// hearLocked returns the temporary answer to an agent's question. A "no", and an answer for one use,
// is returned only once.
func (h *Hub) hearLocked(question Approval) (answer passingAnswer, given bool) {
	a, subject := h.agents[question.Agent], question.subject()
	if a == nil {
		return answer, false
	}
	if answer, given = a.answers[subject]; answer.allowed && !question.eachTime() {
		a.answers[subject] = passingAnswer{allowed: true, heard: true}
	} else {
		delete(a.answers, subject)
	}
	return answer, given
}
