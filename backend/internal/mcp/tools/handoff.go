package tools

import (
	"time"

	"pillion/backend/internal/flows/recording"
)

const askTimeout = 35 * time.Second

type askArgs struct {
	Message   string `json:"message" doc:"What the person should do"`
	TimeoutMs int    `json:"timeoutMs" doc:"Default and at most 35000"`
	Common
}

var askTool = define("browser_ask_user", acts,
	`Give the tab to the person, for a sign-in, captcha or decision, and wait until they hand it back. `+
		`Call again after "still waiting".`,
	askUser)

func askUser(c *call, args askArgs) error {
	timeout := askTimeout - time.Since(c.Began)
	if args.TimeoutMs > 0 {
		timeout = min(timeout, time.Duration(args.TimeoutMs)*time.Millisecond)
	}
	answer, waitingOn, err := c.Ask(args.Message, timeout)
	if err != nil {
		return err
	}
	if answer == nil {
		c.reply.sayf("still waiting: the person has not handed %s back. "+
			"Call browser_ask_user again, with the same message or none, to go on waiting.", waitingOn)
		if !c.Hub.Attended() {
			c.reply.say("No viewer is open, so tell them to run: pillion open")
		}
		return nil
	}
	c.flows.Note(c.Agent, recording.Ask(c.Session, answer))
	return c.showOrDialog(c.Changes)
}

// showHandedBack adds what the person changed to the reply of an action that their hand-back refused.
func (c *call) showHandedBack(refusal error) {
	c.reply.failure = refusal.Error()
	if tab := c.Control.HandedBack(); tab != nil {
		c.Control.Describe("snapshot", "")
		if c.EnterHandedBack(tab.ID) == nil {
			_ = c.showOrDialog(c.Changes) // The refusal is more useful than a read error.
		}
	}
}
