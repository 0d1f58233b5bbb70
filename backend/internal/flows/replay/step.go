package replay

import (
	"cmp"
	"maps"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/schema"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/browser"
)

// Step is a flow's step, typed and ready for the gate.
type Step struct {
	step.Plan
	// Run returns what the step has to say, such as the rows that it read.
	Run func(*step.Session) (output []string, err error)
}

// Tools makes the Step for a filled step that a tool carries out. Its texts are plain.
type Tools func(flow.Step) (Step, error)

// Check says what is wrong with a filled step.
func (tools Tools) Check(s flow.Step) error {
	_, err := tools.build(s, false)
	return err
}

// build types a filled step. With newTab, a navigation opens a tab of its own.
func (tools Tools) build(s flow.Step, newTab bool) (Step, error) {
	s = s.Plain()
	for _, name := range []string{"tab", "agent", "ref", "scope", "to"} {
		if s.With[name] != nil {
			return Step{}, fault.Invalid("with cannot have %s, which changes from run to run.", name)
		}
	}
	switch {
	case s.Navigates() && (s.URL == "") == (s.Op == flow.Navigate):
		return Step{}, fault.Invalid("navigate needs a url, and no other op takes one.")
	case s.Target != nil && (s.Navigates() || s.Op == flow.Ask || s.Op == flow.Close || s.Op == flow.Keys):
		return Step{}, fault.Invalid("%s takes no target.", s.Op)
	case s.Navigates():
		return navigation(s, newTab)
	case s.Op == flow.Ask && s.Value == nil:
		return Step{}, fault.Invalid("ask needs a value: what the person should do.")
	case s.Op == flow.Ask:
		return Step{step.Plan{Name: s.Op, Op: "ask_user"}, func(in *step.Session) ([]string, error) {
			_, notes, err := in.AskAndGoOn(*s.Value, stepLimit)
			return notes, err
		}}, nil
	case s.Op == flow.Close:
		return leaving("close", (*control.Call).Close), nil
	case s.IsTool():
		return tools(s)
	}
	typed, err := parseAction(s)
	plan := step.Plan{Name: s.Op, Op: string(typed.Op), Subject: typed.Target.Words()}
	return silent(plan, func(in *step.Session) error {
		_, err := in.Act(typed)
		return err
	}), cmp.Or(err, typed.Check())
}

func silent(plan step.Plan, run func(*step.Session) error) Step {
	return Step{plan, func(in *step.Session) ([]string, error) { return nil, run(in) }}
}

func parseAction(s flow.Step) (action.Step, error) {
	if s.Op == flow.Keys {
		var keys step.KeysArgs
		if err := schema.Fill(&keys, s.With, "with"); err != nil {
			return action.Step{}, err
		}
		keys.Text = *cmp.Or(s.Value, new(""))
		return keys.Parse()
	}
	var args step.ActionArgs
	members := map[string]any{}
	maps.Copy(members, s.With)
	members["op"] = s.Op
	if err := schema.Fill(&args, members, "with"); err != nil {
		return action.Step{}, err
	}
	args.Value, args.Secret, args.Files = s.Value, s.Secret, s.Files
	typed, err := args.Parse()
	typed.Target.Locator, typed.ToLocator = s.Target, s.To
	return typed, err
}

func navigation(s flow.Step, newTab bool) (Step, error) {
	var n step.Navigation
	err := schema.Fill(&n, s.With, "with")
	if n.URL, n.NewTab = s.URL, n.NewTab || newTab; s.Op != flow.Navigate {
		n.Action = s.Op
	}
	return silent(step.Plan{Name: s.Op, Op: s.Op, Subject: n.URL}, func(in *step.Session) error {
		// A tab in a context is somebody else's.
		current := in.Control.Current()
		if n.Browser != "" && in.TabID == "" && current != nil && current.ContextName != n.Context {
			n.NewTab = true
		}
		_, _, err := in.Navigate(n)
		return err
	}), err
}

// leaving is the step that closes or releases a tab. One that has closed already is no failure.
func leaving(verb string, leave func(*control.Call, *browser.Tab) error) Step {
	return silent(step.Plan{Name: verb, Op: "tab_" + verb}, func(in *step.Session) (err error) {
		if in.Tab, err = in.Control.Find(in.TabID, control.Act); fault.CodeOf(err) == fault.TabClosed && in.TabID != "" {
			return nil
		} else if err != nil {
			return err
		}
		return leave(in.Control, in.Tab)
	})
}
