package tools

import (
	"cmp"
	"slices"
	"strings"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/flows/recording"
	"pillion/backend/internal/tab/browser"
)

type tabsArgs struct {
	Action  string `json:"action" enum:"list,new|open,select|switch,close,claim,release,handoff,deliverable" doc:"Default: list"`
	URL     string `json:"url" doc:"For new"`
	Browser string `json:"browser" doc:"For list and new: a browser id, or \"user\""`
	step.InContext
	Common
}

func (a tabsArgs) onlyReads() bool { return a.Action == "" || a.Action == "list" }

func (a tabsArgs) plan(plan *step.Plan) {
	if a.Action == "new" && a.URL != "" {
		plan.Op, plan.Subject = "navigate", a.URL
	} else if !a.onlyReads() {
		plan.Op = "tab_" + a.Action
	}
}

func (a tabsArgs) opening() step.Navigation {
	return step.Navigation{URL: a.URL, NewTab: true, Browser: a.Browser, InContext: a.InContext}
}

func (a tabsArgs) drafts(c *call, err error) []flow.Draft {
	if a.Action == "close" && err == nil {
		return []flow.Draft{recording.Draft(c.Session, flow.Step{Op: flow.Close}, c.Last())}
	}
	return recording.Navigation(c.Session, a.opening(), err)
}

var tabsTool = define("browser_tabs", acts,
	"List, open, select or close tabs. claim takes a tab of the person's, release gives it back; "+
		"handoff and deliverable keep yours open after this turn.",
	manageTabs)

func manageTabs(c *call, args tabsArgs) error {
	if args.StorageState != "" && args.Action != "new" || args.Context != "" && args.Action != "new" && !args.onlyReads() {
		return fault.Invalid("context goes with the actions new and list, and storageState with new. Name a tab with tab.")
	}
	switch args.Action {
	case "", "list":
		c.Listing = step.ListIfFailed
		return listTabs(c, args.Browser, args.InContext)
	case "new":
		if args.URL != "" {
			return navigate(c, navigateArgs{Navigation: args.opening()})
		}
		if err := c.ChooseTab(args.opening()); err != nil {
			return err
		}
		c.sayNewContext()
		c.reply.say(c.header(), "Opened; it is your current tab.")
		return nil
	}
	if c.TabID == "" && (c.Control.Current() == nil || args.Action == "select") {
		return fault.Invalid("The action %s needs tab, an id from the list.", args.Action)
	}
	tab, err := c.Control.Find(c.TabID, control.Act)
	if fault.CodeOf(err) == fault.TabClosed && c.TabID != "" && (args.Action == "close" || args.Action == "release") {
		c.reply.sayf("%s was already closed.", c.TabID)
		return nil
	}
	if err != nil {
		return err
	}
	c.Tab = tab
	return changeTab(c, tab, args.Action)
}

func changeTab(c *call, tab *browser.Tab, action string) (err error) {
	done := ""
	switch action {
	case "select":
		done, err = "It is your current tab.", c.Control.Select(tab)
	case "claim":
		done, err = "Claimed; it is your current tab, and goes back to the person when your turn ends.", c.Control.Claim(tab)
	case "release":
		done, err = "Released; it stays open for the person.", c.Control.Release(tab)
	case "close":
		if err = c.Control.Close(tab); err == nil {
			c.reply.sayf("Closed %s.", tab.ID)
			if current := c.Control.Current(); current != nil {
				c.reply.say("Your current tab: " + c.describeTab(current))
			}
		}
		return err
	default:
		done, err = "Marked "+action+"; it stays open when this turn ends.", c.Control.Mark(tab, control.Mark(action))
	}
	if err == nil {
		c.reply.say(c.describeTab(tab), done)
	}
	return err
}

func listTabs(c *call, browserName string, in step.InContext) error {
	only := ""
	if browserName != "" {
		var err error
		if only, err = c.Browsers.Choose(browserName); err != nil {
			return err
		}
		// The tabs of Pillion's own profiles are known without starting them.
		if !slices.ContainsFunc(c.Browsers.Browsers(), func(b browser.Info) bool {
			return b.ID == only && b.Kind == driver.Own
		}) {
			if err := c.Browsers.Start(c.Ctx, only); err != nil {
				return err
			}
		}
	}
	states, current := c.Hub.State(), c.Control.Current()
	var rows []string
	for _, tab := range c.Control.Tabs() {
		if (only == "" || tab.Browser == only) && in.Fits(tab) {
			rows = append(rows, tabRow(c, tab, states, tab == current))
		}
	}
	c.reply.listWithin(rows, "tabs: list one browser, or close some")
	if len(rows) == 0 {
		c.reply.say("No tabs are open.")
	}
	return nil
}

func tabRow(c *call, tab *browser.Tab, states control.State, current bool) string {
	state := states.Tabs[tab.ID]
	row := []string{c.describeTab(tab)}
	if state.Held || states.HoldAll {
		// Where the person goes while they hold a tab is private.
		row = []string{tab.ID, "held by the person"}
	}
	if current {
		row = append(row, "current")
	}
	switch state.Owner {
	case "":
		row = append(row, "owner=person")
	case c.Control.Agent():
		row = append(row, cmp.Or(string(state.Mark), "yours"))
	default:
		row = append(row, "owner="+quote.Text(state.Owner))
	}
	if tab.Browser != c.Browsers.OwnID() {
		row = append(row, "browser="+tab.Browser)
	}
	if p := tab.Attached(); p != nil {
		switch shown := p.State(); {
		case shown.Crashed:
			row = append(row, "crashed")
		case shown.Dialog != nil || shown.Auth != nil:
			row = append(row, "dialog")
		case shown.Loading:
			row = append(row, "loading")
		}
	}
	return strings.Join(row, " ")
}
