package tools

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/policy"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/flows/flow"
)

type flowArgs struct {
	Action   string         `json:"action" is:"required" enum:"save,list,show,run|replay,resume,edit,delete"`
	Name     string         `json:"name"`
	Steps    int            `json:"steps" doc:"With save: your last N. Default: since the turn began or the last save"`
	Params   map[string]any `json:"params" doc:"Name to value. With save or edit: the values that become parameters"`
	From     int            `json:"from" doc:"With resume: the step to go on at"`
	Step     int            `json:"step" doc:"With edit and params: only in this step"`
	Drop     int            `json:"drop" doc:"With edit: a step to drop"`
	Remove   string         `json:"remove" doc:"With edit: a parameter to remove"`
	Optional string         `json:"optional" doc:"With edit: a parameter that may be empty"`
	Browser  string         `json:"browser" doc:"With run. Default: where it was made"`
	Context  string         `json:"context"`
	Common
}

func (a flowArgs) onlyReads() bool { return a.Action == "list" || a.Action == "show" }

var flowTool = define("browser_flow", acts,
	"Save the steps that you have just done, and later run them with other params in one call. "+
		"After FLOW_STOPPED, do that step yourself and resume.",
	manageFlows)

func (a flowArgs) plan(plan *step.Plan) {
	if a.Action == "save" || a.Action == "run" || a.Action == "delete" {
		plan.Op, plan.Subject = "flow_"+a.Action, a.Name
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
			return nil, fault.Invalid("The parameter %s must be a text, and is %s.", quote.Value(name), quote.Value(value))
		}
	}
	return values, nil
}

func manageFlows(c *call, args flowArgs) error {
	values, err := args.values()
	if args.onlyReads() || args.Action == "resume" {
		c.Listing = step.ListIfFailed
	}
	switch {
	case err != nil:
		return err
	case args.Action == "list":
		return listFlows(c)
	case args.Action == "resume":
		return c.awaitRun(c.flows.Resume(c.Session, args.From))
	case strings.TrimSpace(args.Name) == "":
		return fault.Invalid("The action %s needs name.", args.Action)
	case args.Action == "save":
		return saveFlow(c, args, values)
	case args.Action == "delete":
		kept, err := c.flows.DeleteFor(c.Session, args.Name)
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
		return c.awaitRun(c.flows.Start(c.Session, entry, values, flow.Place{Browser: args.Browser, Context: args.Context}))
	}
	if args.Action == "edit" {
		if entry.Flow, err = args.edited(entry.Flow, values); err == nil {
			_, _, err = c.flows.SaveFor(c.Session, entry.Name, entry.Flow)
		}
		if err != nil {
			return err
		}
	}
	c.reply.say(entry.String())
	for _, name := range entry.Flow.Params.Names() {
		c.reply.sayf("{{%s}} was %s, and is in step %s", name, quote.Text(quote.Cut(entry.Flow.Params[name], 80)),
			quote.Numbers(entry.Flow.StepsUsing(name)))
	}
	c.reply.listWithin(entry.Flow.Lines(), "steps")
	return nil
}

// edited drops the step last, so that every number means a step as the agent saw it.
func (a flowArgs) edited(f flow.Flow, added flow.Values) (_ flow.Flow, err error) {
	if len(added) == 0 && (a.Step > 0 || a.Remove+a.Optional == "" && a.Drop <= 0) {
		return f, fault.Invalid("edit needs drop, remove, optional, or params with or without step.")
	}
	if a.Remove != "" {
		f, err = f.WithoutParam(a.Remove)
	}
	var steps []int
	if a.Step > 0 {
		steps = append(steps, a.Step)
	}
	for _, name := range added.Names() {
		if err == nil {
			f, err = f.WithParam(name, added[name], steps...)
		}
	}
	if err == nil && a.Optional != "" {
		f, err = f.WithOptional(a.Optional, true)
	}
	if err == nil && a.Drop > 0 {
		f, err = f.WithoutStep(a.Drop)
	}
	return f, err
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

func saveFlow(c *call, args flowArgs, values flow.Values) error {
	c.AwaitEvidence()
	c.Idle()
	saved, err := c.flows.SaveLast(c.Session, args.Name, args.Steps, values)
	if err != nil {
		return err
	}
	c.reply.say("Saved " + saved.String())
	if saved.Kept != "" {
		c.reply.say("It replaces one of that name, which is kept as " + saved.Kept)
	}
	for _, param := range saved.Flow.Params.Names() {
		c.reply.sayf("{{%s}} is in step %s", param, quote.Numbers(saved.Flow.StepsUsing(param)))
	}
	if c.reply.say(saved.Flow.Cautions()...); saved.LeftOut != nil {
		c.reply.say("Left out: " + strings.Join(saved.LeftOut, "; "))
	}
	return nil
}

const maxFlowsNamed = 5

// flowsStartingAt names the flows that start on the site of one of these addresses.
func flowsStartingAt(entries []flow.Entry, addresses ...string) string {
	var named []string
	for _, entry := range entries {
		start := policy.Origin(entry.Flow.Start())
		if entry.Problem == nil && start != "" &&
			slices.ContainsFunc(addresses, func(address string) bool { return policy.Origin(address) == start }) {
			named = append(named, entry.Signature())
		}
	}
	if more := len(named) - maxFlowsNamed; more > 0 {
		named = append(named[:maxFlowsNamed], fmt.Sprintf("%d more", more))
	} else if named == nil {
		return ""
	}
	return "Saved flows for this site, for browser_flow run: " + strings.Join(named, "; ")
}
