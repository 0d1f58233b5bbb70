package tools

import (
	"fmt"
	"strings"
	"time"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/flows/flow"
)

const (
	askTimeout = 35 * time.Second
	maxMessage = 1000
)

type askArgs struct {
	Message   string `json:"message" doc:"What the person should do"`
	TimeoutMs int    `json:"timeoutMs" doc:"Default and at most 35000"`
	Common
}

var askTool = define("browser_ask_user", acts,
	`Give the tab to the person, for a sign-in, captcha or decision, and wait until they hand it back. Call again after "still waiting".`,
	askUser)

func askUser(c *call, args askArgs) error {
	message := quote.Cut(c.Redactor.Text(strings.TrimSpace(args.Message)), maxMessage)
	// The request and its answer reach the timeline as events of their own.
	c.unlisted, c.Last().Subject = true, message
	request := c.Control.Resume(c.tabID, message)
	if request == nil {
		if message == "" {
			return invalid("You have no open request. Give message: what you need the person to do.")
		}
		tab, err := c.Control.Find(c.tabID, control.Read)
		if err != nil {
			return err
		}
		if request, err = c.Control.Ask(tab, message); err != nil {
			return err
		}
	}
	timeout := askTimeout - time.Since(c.Began)
	if args.TimeoutMs > 0 {
		timeout = min(timeout, time.Duration(args.TimeoutMs)*time.Millisecond)
	}
	answer, err := c.Control.Await(request, timeout)
	switch {
	case err != nil:
		return err
	case answer == nil && c.replay != nil:
		return errStillAsking
	case answer == nil:
		c.reply.sayf("still waiting: the person has not handed %s back. Call browser_ask_user again, with the same message or none, to go on waiting.", c.Control.TabOf(request))
		if !c.Hub.Attended() {
			c.reply.say("No viewer is open, so tell them to run: pillion open")
		}
		return nil
	case answer.Closed:
		return fault.New(fault.TabClosed, "The person closed %s instead of handing it back. Ask them in the conversation how to go on.", answer.Tab)
	}
	if err := c.enterHandedBack(answer.Tab); err != nil {
		return err
	}
	c.drafts = []flow.Draft{c.draft(flow.Step{Op: flow.Ask, Value: &answer.Request}, c.Last())}
	c.drafts[0].TabID = answer.AskedOn
	return c.showOrDialog(c.Changes)
}

func (c *call) enterHandedBack(tabID string) error {
	if err := c.Use(tabID, control.Read); err != nil {
		return err
	}
	c.learnSecrets(c.Ctx, c.Page)
	return nil
}

// showHandedBack adds what the person changed to the reply of an action that their hand-back refused.
func (c *call) showHandedBack(refusal error) {
	c.reply.failure = refusal.Error()
	if tab := c.Control.HandedBack(); tab != nil {
		c.Control.Describe("snapshot", "")
		if c.enterHandedBack(tab.ID) == nil {
			_ = c.showOrDialog(c.Changes) // The refusal is more useful than a read error.
		}
	}
}

func handBackWords(back control.HandBack) (words string) {
	request := quote.Text(quote.Cut(back.Request, 80))
	switch {
	case back.Closed:
		return fmt.Sprintf("Your request %s has ended unanswered, because %s is closed.", request, back.Tab)
	case back.Request != "":
		words = fmt.Sprintf("The person handed the tab back (%s), in answer to %s.", back.Tab, request)
	case back.Tab == "":
		words = "The person had taken over every tab and has handed back."
	default:
		words = fmt.Sprintf("The person had taken over and has handed %s back; it may have changed.", back.Tab)
	}
	if back.Note != "" {
		words += "\nTheir note: " + quote.Text(back.Note)
	}
	return words
}
