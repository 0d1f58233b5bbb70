package tools

import (
	"cmp"
	"fmt"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/step"
)

type navigateArgs struct {
	URL     string `json:"url" doc:"Address, or words to search for"`
	Action  string `json:"action" enum:"back,forward,reload|refresh,stop"`
	NewTab  bool   `json:"newTab"`
	Browser string `json:"browser" doc:"Browser id, or \"user\" for the person's own Chrome"`
	Wait    *bool  `json:"wait" doc:"false returns at once"`
	Brevity
	InContext
	Common
}

var navigateTool = define("browser_navigate", acts,
	"Open a url, or go back, forward, reload or stop. Returns the title, URL, HTTP status and a snapshot with refs.",
	navigate)

func (a navigateArgs) plan(record *step.Record) {
	record.Op, record.Subject = cmp.Or(a.Action, "navigate"), a.URL
}

func navigate(c *call, args navigateArgs) (err error) {
	if (args.URL == "") == (args.Action == "") {
		return invalid("Give either url or action, and not both.")
	}
	c.brief = args.brief()
	address := ""
	if args.URL != "" {
		if address, err = c.URLs().ForAgent(args.URL); err != nil {
			return err
		}
		defer func() {
			// The tab shows some other page, so the timeline names the one that was wanted.
			if err != nil {
				c.Last().Subject, c.Last().URL = address, address
			}
		}()
		if err := c.Control.Approve(address); err != nil {
			return err
		}
	}
	if err := chooseTab(c, args); err != nil {
		return err
	}
	if err := c.Navigate(args.Action, address); err != nil {
		return err
	}
	if args.Action == "stop" {
		return c.showOrDialog(c.Snapshot)
	}
	if args.Wait != nil && !*args.Wait {
		c.reply.say(c.header(), fmt.Sprintf("Still loading: %s. Wait for it with browser_wait.", cmp.Or(address, args.Action)))
		return nil
	}
	look, err := c.Arrive()
	if err == nil && look == nil && c.Last().After.Dialog == nil {
		c.reply.say(c.header(), "The address is a download, so the tab stays where it was.")
	}
	if err == nil && address != "" && !c.Replaying {
		c.reply.say(c.flows.startingAt(address, c.Tab.Info().URL))
	}
	return c.report(look, err)
}

func chooseTab(c *call, args navigateArgs) error {
	if err := args.check(); err != nil {
		return err
	}
	if args.Action != "" || c.tabID != "" && !args.NewTab {
		if tab, err := c.Control.Find(c.tabID, control.Leave); err != nil || tab == nil {
			return cmp.Or(err, invalid("You have no tab to %s in. Open one with url, or name one with tab.", args.Action))
		} else if !args.fits(tab) {
			return invalid("%s cannot move into that context or be seeded. Give url with newTab.", tab.ID)
		}
		return c.use(control.Leave)
	}
	if !args.NewTab {
		tab, err := c.Control.Find("", control.Leave)
		if err != nil {
			return err
		}
		elsewhere := false
		if tab != nil && args.Browser != "" {
			id, err := c.Browsers.Choose(args.Browser)
			if err != nil {
				return err
			}
			elsewhere = id != tab.Browser
		}
		if tab != nil && !elsewhere && args.fits(tab) {
			return c.use(control.Leave)
		}
	}
	tab, err := openTab(c, args.Browser, args.InContext)
	if err != nil {
		return err
	}
	c.tabID = tab.ID
	return c.use(control.Leave)
}
