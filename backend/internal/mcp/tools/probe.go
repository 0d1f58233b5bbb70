package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/page"
)

type probeArgs struct {
	step.ActionArgs
	Common
}

func (a probeArgs) plan(plan *step.Plan) { planAction(a.ActionArgs, plan) }

var probeTool = define("browser_probe", acts,
	"Run one action, as in browser_act, and diagnose it: "+
		"document before and after, delivery, console errors, settling, a blocking handler, and the target's state.",
	probe)

func probe(c *call, args probeArgs) error {
	planned, err := args.Parse()
	if err != nil {
		return err
	}
	steps := []action.Step{planned}
	if look, err := c.Prepare(steps); err != nil {
		return c.report(look, err)
	}
	probed, shown, cursor := c.Tab, c.Page, c.Tab.State.LastConsole()
	before := documentIdentity(shown)
	blocked := watchForBlocking(c)
	look, err := c.Run(steps...)
	record := c.Last()

	after := documentIdentity(shown)
	if after == before {
		after += " (the same document)"
	} else {
		after += " (changed)"
	}
	c.reply.say("document before: "+before, "document after: "+after)
	delivered := map[action.Input]string{action.NotSent: "no", action.Unknown: "unknown"}[record.Input]
	c.reply.say("delivered: " + cmp.Or(delivered, "yes"))
	if record.Input.Done() && err == nil && !record.After.Unsettled.Any() && record.After.Dialog == nil {
		c.reply.say("settled: yes")
	} else {
		c.reply.say("settled: no")
	}
	c.Lap()
	c.reply.say("time: "+cmp.Or(record.Phases.String(), "under 1 ms"), "waited for: "+cmp.Or(record.Awaited.String(), "nothing"))
	c.reply.say(blocked())
	c.reply.say("console errors: "+errorsSince(c, probed, cursor), "target after: "+targetAfter(c, record.Target.Ref))
	return c.report(look, err)
}

func documentIdentity(p *page.Page) string {
	top := p.Top()
	if top == nil {
		return "none"
	}
	return fmt.Sprintf("d%d %s", top.Serial, quote.Cut(top.URL, step.MaxAddress))
}

func errorsSince(c *call, tab *browser.Tab, cursor int) string {
	entries, _ := tab.State.Console(cursor)
	var errors []string
	for _, entry := range entries {
		if entry.Level == "error" {
			errors = append(errors, quote.Text(quote.Cut(c.Redactor.Text(entry.Text), 300)))
		}
	}
	if len(errors) == 0 {
		return "none"
	}
	return fmt.Sprintf("%d: %s", len(errors), strings.Join(errors[:min(len(errors), maxProblems)], ", "))
}

func targetAfter(c *call, ref string) string {
	if ref == "" {
		return "none"
	}
	if c.Page == nil || c.Tab.ID != c.Last().Tab {
		return "in another tab"
	}
	text := "gone"
	if err := c.Read(func(ctx context.Context) error {
		element, err := c.View.Resolve(ctx, ref, true)
		if code := fault.CodeOf(err); code == fault.StaleRef || code == fault.DocumentChanged {
			return nil
		} else if err != nil {
			return err
		}
		state, err := action.StateOf(ctx, element)
		if err != nil || !state.Connected {
			return err
		}
		now, err := c.View.Describe(ctx, element.Document, element.Node)
		text = fmt.Sprintf("[%s] %s visible=%t enabled=%t", element.Ref, now.Line, state.Visible, !state.Disabled)
		return err
	}); err != nil {
		return "could not be read"
	}
	return text
}
