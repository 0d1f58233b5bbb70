package tools

import (
	"cmp"

	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/flows/recording"
	"pillion/backend/internal/tab/action"
)

const maxSteps = 20

type actArgs struct {
	Actions []step.ActionArgs `json:"actions" is:"required"`
	Brevity
	Common
}

var actTool = define("browser_act", acts,
	`Run 1-20 actions with real input and return what changed. Target each by ref; `+
		`or role and name, label, placeholder, text, testId or selector; or x and y. `+
		`set_value replaces, type appends. accept and dismiss take ref "dialog"; scroll takes ref "page". `+
		`Stops at a failure, dialog or navigation.`,
	act)

func (a actArgs) plan(plan *step.Plan) { planAction(a.Actions[0], plan) }

func planAction(a step.ActionArgs, plan *step.Plan) {
	plan.Op, plan.Subject = string(a.Op), cmp.Or(a.Name, a.Label, a.Text, a.Placeholder)
}

func (a actArgs) drafts(c *call, _ error) []flow.Draft {
	return recording.Actions(c.Session, a.Actions)
}

func act(c *call, args actArgs) error {
	c.Brief = args.brief()
	count := len(args.Actions)
	if count > maxSteps {
		return fault.Invalid("A call takes at most %d actions, and this has %d. Split it.", maxSteps, count)
	}
	steps := make([]action.Step, count)
	for i, given := range args.Actions {
		var err error
		if steps[i], err = given.Parse(); err != nil {
			return step.InList(i, count, err)
		}
	}
	return c.report(c.Act(steps...))
}
