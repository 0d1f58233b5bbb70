package tools

import (
	"cmp"
	"fmt"
	"strings"

	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/tab/browser"
)

type manageArgs struct {
	Action       string `json:"action" enum:"status,end_turn,cleanup,reset,restart" doc:"Default: status"`
	RecoverStale bool   `json:"recoverStale" doc:"With cleanup: forget tabs that cannot be verified, and close nothing"`
	Confirmed    bool   `json:"confirmed" doc:"With restart: the person asked for it"`
	Common
}

func (a manageArgs) onlyReads() bool { return a.Action == "" || a.Action == "status" }

var manageTool = define("browser_manage", acts,
	"status lists browsers, agents and control. end_turn releases your tabs when you finish. "+
		"Only when the person asks: cleanup closes your unmarked tabs, reset also forgets you, restart restarts the browser.",
	manage)

func manage(c *call, args manageArgs) error {
	c.Listing = step.ListIfFailed
	switch args.Action {
	case "end_turn":
		c.reply.say(c.Control.EndTurn().String())
	case "cleanup":
		if args.RecoverStale {
			c.reply.say("forgotten, and left open: "+cmp.Or(strings.Join(c.Control.ForgetStale(), ", "), "none"), "closed: none")
			return nil
		}
		c.reply.say(c.Control.Cleanup().String())
	case "reset":
		c.reply.say(c.Control.Reset().String(), "You have no current tab now.")
	case "restart":
		if !args.Confirmed {
			return fault.New(fault.NotAllowed, "A restart reloads every tab of every agent, and loses unsaved input. "+
				"If the person asked for it, call again with confirmed true.")
		}
		if err := c.Control.Restart(); err != nil {
			return err
		}
		c.reply.say("The browser has restarted with the same profile and tab ids.")
	default:
		sayStatus(c)
	}
	return nil
}

func sayStatus(c *call) {
	rows := []string{"browsers:"}
	for _, info := range c.Browsers.Browsers() {
		row := fmt.Sprintf("  %s %s %s %s", info, info.Kind, info.Status, info.Traits.Product)
		if info.Status == browser.Failed && info.Err != nil {
			row += fault.MessageOf(info.Err)
		}
		rows = append(rows, strings.TrimRight(row, " "))
	}
	state := c.Hub.State()
	owned, held := map[string][]string{}, []string{}
	for _, tab := range c.Control.Tabs() {
		owner := state.Tabs[tab.ID].Owner
		owned[owner] = append(owned[owner], tab.ID)
		if state.Tabs[tab.ID].Held {
			held = append(held, tab.ID)
		}
	}
	rows = append(rows, "agents:")
	for _, agent := range state.Agents {
		row := fmt.Sprintf("  %s current=%s tabs=%s", quote.Text(agent.Name), cmp.Or(agent.Current, "none"),
			cmp.Or(strings.Join(owned[agent.Name], ","), "none"))
		if agent.Name == c.Control.Agent() {
			row += " (you)"
		} else if agent.Busy {
			row += " busy"
		}
		rows = append(rows, row)
	}
	for _, tab := range c.Control.Tabs() {
		if altered := c.inForce(tab, nil); altered != "" && !state.Tabs[tab.ID].Held {
			rows = append(rows, tab.ID+" "+altered)
		}
	}
	control := "the person holds no tab"
	if state.HoldAll {
		control = "the person has taken over every tab"
	} else if len(held) > 0 {
		control = "the person has taken over " + strings.Join(held, ", ")
	}
	c.reply.sayf("control: %s; approval=%s", control, c.Settings.Get().Approval)
	c.reply.listWithin(rows, "agents")
}
