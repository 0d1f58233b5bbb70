package tools

import (
	"context"
	"time"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/flows/recording"
)

const (
	askTimeout = 35 * time.Second
	// changesRoom is for the person's changes, in a reply that is about something else.
	changesRoom = 4000
)

type askArgs struct {
	Message   string `json:"message" doc:"What the person should do"`
	Comments  bool   `json:"comments" doc:"Have them pin notes to elements"`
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
	c.ShowPersonsChanges = c.showsPersonsChanges
	if args.Comments && c.Control.ClaimComments(true) {
		return nil // Comments that are there already are the answer.
	}
	answer, waitingOn, err := c.Ask(args.Message, args.Comments, timeout)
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
	if answer.Tab == "" {
		return nil
	}
	if answer.Request != "" && !args.Comments {
		c.flows.Note(c.Agent, recording.Ask(c.Session, answer))
	}
	return c.showOrDialog(c.Changes)
}

// sayPersonsChanges puts what the person changed before whatever the call reads, which may not include it.
func (c *call) sayPersonsChanges() {
	var changes string
	brief := c.Brief
	c.Brief = false
	err := c.Read(func(ctx context.Context) (err error) {
		changes, err = c.Changes(ctx, changesRoom)
		return err
	})
	// The call's own read reports a page that cannot be read, and the changes wait for the next.
	if c.Brief = brief; err == nil {
		row := "What the person changed in " + c.Tab.ID + ":\n" + changes + "\nThis call's own result:"
		c.reply.head, c.reply.limit = append(c.reply.head, row), c.reply.limit+quote.Length(row)
		c.showsPersonsChanges()
	}
}

// showsPersonsChanges is in place of sayPersonsChanges for a call whose own result is the changes.
func (c *call) showsPersonsChanges() { c.Control.NoteShown(c.Tab) }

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
