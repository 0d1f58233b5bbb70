package control

import (
	"slices"
	"time"
)

// signInTime is how long an approval lasts, which is enough for the steps of one sign-in.
const signInTime = 5 * time.Minute

// signInUse is one sign-in that the person allowed. It covers each part, such as the password, once.
type signInUse struct {
	question Approval
	until    time.Time
	filled   []string
}

// ApproveSignIn returns nil when the person allows the agent to fill a part of a saved sign-in on origin.
func (c *Call) ApproveSignIn(name, origin, part string) error {
	h, question := c.hub, Approval{Agent: c.agent.name, Site: origin, SignIn: name}
	h.mu.Lock()
	use := &c.agent.signingIn
	covered := use.question == question && time.Now().Before(use.until) && !slices.Contains(use.filled, part)
	if covered {
		use.filled = append(use.filled, part)
	}
	h.mu.Unlock()
	if covered {
		return nil
	}
	if err := h.ask(c.ctx, question); err != nil {
		return err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	*use = signInUse{question, time.Now().Add(signInTime), []string{part}}
	return nil
}
