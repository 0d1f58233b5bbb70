package tools

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/flows/flow"
)

type flowArgs struct {
	Action string         `json:"action" is:"required" enum:"save,list,show,run|replay,resume,delete"`
	Name   string         `json:"name"`
	Steps  int            `json:"steps" doc:"With save: your last N. Default: since the turn began or the last save"`
	Params map[string]any `json:"params" doc:"Name to value. With save: the values that become parameters"`
	From   int            `json:"from" doc:"With resume: the step to go on at"`
	Common
}

func (a flowArgs) onlyReads() bool { return a.Action == "list" || a.Action == "show" }

var flowTool = define("browser_flow", acts,
	"Save the steps that you have just done, and later run them with other params in one call. After FLOW_STOPPED, do that step yourself and resume.",
	manageFlows)

func (a flowArgs) plan(record *step.Record) {
	if a.Action == "save" || a.Action == "run" || a.Action == "delete" {
		record.Op, record.Subject = "flow_"+a.Action, a.Name
	}
}

func (a flowArgs) values() (flow.Values, error) {
	values := flow.Values{}
	for name, given := range a.Params {
		switch value := given.(type) {
		case string:
			values[name] = value
		case float64:
			values[name] = strconv.FormatFloat(value, 'f', -1, 64)
		case bool:
			values[name] = strconv.FormatBool(value)
		case nil:
		default:
			return nil, invalid("The parameter %s must be a text, and is %s.", show(name), show(value))
		}
	}
	return values, nil
}

func manageFlows(c *call, args flowArgs) error {
	values, err := args.values()
	c.unlisted = args.onlyReads() || args.Action == "resume"
	switch {
	case err != nil:
		return err
	case args.Action == "list":
		return listFlows(c)
	case args.Action == "resume":
		return resumeFlow(c, args.From)
	case strings.TrimSpace(args.Name) == "":
		return invalid("The action %s needs name.", args.Action)
	case args.Action == "save":
		return saveFlow(c, args, values)
	case args.Action == "delete":
		kept, err := c.flows.Delete(args.Name)
		if err == nil {
			c.reply.sayf("Deleted. The person can get it back from %s", kept)
		}
		return err
	}
	entry, err := c.flows.Load(args.Name)
	if err != nil {
		return err
	}
	if args.Action == "run" {
		return runFlow(c, entry, values)
	}
	c.reply.say(entry.String())
	for _, name := range entry.Flow.Params.Names() {
		c.reply.sayf("{{%s}} was %s", name, quote.Text(quote.Cut(entry.Flow.Params[name], 80)))
	}
	c.reply.listWithin(entry.Flow.Lines(), "steps")
	return nil
}

func listFlows(c *call) error {
	var rows []string
	for _, entry := range c.flows.List() {
		rows = append(rows, entry.String())
	}
	if c.reply.listWithin(rows, "flows") == 0 {
		c.reply.say("No flow is saved. Do a job, then save it.")
	}
	return nil
}

func saveFlow(c *call, args flowArgs, values flow.Values) (err error) {
	var drafts []flow.Draft
	var mended *run
	c.flows.with(c.caller.Agent, func(own *doings) {
		if args.Steps > len(own.drafts) {
			err = invalid("You have done only %d steps that a flow can have. Give fewer, or leave steps out.", len(own.drafts))
			return
		}
		drafts = slices.Clone(own.drafts[len(own.drafts)-cmp.Or(max(args.Steps, 0), own.unsaved):])
		if r := own.run; own.repairing && strings.EqualFold(r.Name, strings.TrimSpace(args.Name)) && args.Steps <= 0 {
			mended = r
		}
	})
	composer := flow.Composer{Params: values, SignIns: c.SignIns.For, Redact: c.Redactor.Text}
	var f flow.Flow
	switch {
	case err != nil:
	case mended != nil:
		f, err = mended.repaired(composer)
	case len(drafts) == 0:
		err = invalid("You have done no step since the turn began or the last save. Do the job first, or give steps to reach further back.")
	default:
		f, err = composer.Compose(drafts)
	}
	if err != nil {
		return err
	}
	name, kept, err := c.flows.Save(args.Name, f)
	if err != nil {
		return err
	}
	c.flows.with(c.caller.Agent, func(own *doings) {
		own.unsaved, own.repairing = 0, own.repairing && mended == nil
	})
	c.reply.say("Saved " + flow.Entry{Name: name, Flow: f}.String())
	if kept != "" {
		c.reply.say("It replaces one of that name, which is kept as " + kept)
	}
	for _, param := range f.Params.Names() {
		c.reply.sayf("{{%s}} is in step %s", param, numbers(f.StepsUsing(param)))
	}
	c.reply.say(f.Cautions()...)
	return nil
}
