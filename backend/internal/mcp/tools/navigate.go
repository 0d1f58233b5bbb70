package tools

import (
	"cmp"

	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/flows/recording"
)

type navigateArgs struct {
	step.Navigation
	Brevity
	Common
}

var navigateTool = define("browser_navigate", acts,
	"Open a url, or go back, forward, reload or stop. Returns the title, URL, HTTP status and a snapshot with refs.",
	navigate)

func (a navigateArgs) plan(plan *step.Plan) { plan.Op, plan.Subject = a.Op(), a.URL }

func (a navigateArgs) drafts(c *call, err error) []flow.Draft {
	return recording.Navigation(c.Session, a.Navigation, err)
}

func navigate(c *call, args navigateArgs) error {
	c.Brief = args.brief()
	address, look, err := c.Navigate(args.Navigation)
	switch c.sayNewContext(); {
	case err != nil:
		return c.report(nil, err)
	case args.Action == "stop":
		return c.showOrDialog(c.Snapshot)
	case !args.Awaited():
		c.reply.say(c.header())
		c.reply.sayf("Still loading: %s. Wait for it with browser_wait.", cmp.Or(address, args.Action))
		return nil
	case look == nil && c.Last().After.Dialog == nil:
		c.reply.say(c.header())
		c.reply.say("The address is a download, so the tab stays where it was.")
	}
	if address != "" {
		if c.Page != nil && c.Page.Traits().SignedOut && c.Tab.Context == "" {
			c.reply.say("The browser started without its sign-ins, because the system's keychain was locked. " +
				"Once the person has unlocked it, restart the browser with browser_manage.")
		}
		c.reply.say(flowsStartingAt(c.flows.List(), address, c.Tab.Info().URL))
	}
	return c.report(look, nil)
}
