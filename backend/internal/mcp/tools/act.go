package tools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/signin"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/snapshot"
)

const (
	maxSteps = 20
	// stepBudget is how much of the page a list of actions watches.
	stepBudget = defaultLimit * 9 / 10
)

// Described contains the ways to name an element that actions and waits share.
type Described struct {
	Ref         string `json:"ref"`
	Role        string `json:"role"`
	Name        string `json:"name" is:"words" doc:"Accessible name, with role"`
	Label       string `json:"label" is:"words"`
	Placeholder string `json:"placeholder" is:"words"`
	TestID      string `json:"testId"`
	Selector    string `json:"selector"`
	Index       *int   `json:"index" doc:"Among visible matches, from 0"`
}

func (d Described) target(text string) action.Target {
	target := action.Target{Ref: snapshot.CleanRef(d.Ref), Index: d.Index, Description: snapshot.Description{
		Role: strings.TrimSpace(d.Role), Name: quote.Squeeze(d.Name), Label: quote.Squeeze(d.Label), Text: quote.Squeeze(text),
		Placeholder: quote.Squeeze(d.Placeholder), TestID: d.TestID, Selector: d.Selector,
	}}
	if d.Index != nil && *d.Index < 0 {
		target.Index = nil
	}
	return target
}

// Step is one action as an agent writes it.
type Step struct {
	Op string `json:"op" is:"required" enum:"click,double_click|dblclick,right_click,hover,focus,set_value|fill,type,clear,toggle,select,expand,collapse,scroll,drag,upload,press|key|keys,wait,select_text,accept,dismiss"`
	Described
	Text      string   `json:"text" is:"words" doc:"Visible text of the target"`
	X         *float64 `json:"x"`
	Y         *float64 `json:"y"`
	Value     *string  `json:"value" is:"mayBeEmpty" doc:"Text to enter or select, option label (or a JSON list), keys for press, ms for wait, true/false for toggle, a prompt's answer, or up/down/left/right/top/bottom/pixels for scroll"`
	Secret    string   `json:"secret" doc:"In place of value: a saved sign-in's NAME.username, .password or .code"`
	To        string   `json:"to" doc:"Ref to drag to"`
	Drop      string   `json:"drop" enum:"before,after,inside" doc:"Where at to"`
	ToX       *float64 `json:"toX" doc:"With toY: where a drag ends"`
	ToY       *float64 `json:"toY"`
	Via       []string `json:"via" doc:"\"x,y\" points on a drag's way"`
	Modifiers []string `json:"modifiers" doc:"Held during a click or drag: shift, ctrl, alt, meta"`
	Files     []string `json:"files" doc:"Paths to upload"`
	Force     bool     `json:"force" doc:"Act even if the element's name changed"`
}

type actArgs struct {
	Actions []Step `json:"actions" is:"required"`
	Brevity
	Common
}

var actTool = define("browser_act", acts,
	`Run 1-20 actions with real input and return what changed. Target each by ref; or role and name, label, placeholder, text, testId or selector; or x and y. `+
		`set_value replaces, type appends. accept and dismiss take ref "dialog"; scroll takes ref "page". Stops at a failure, dialog or navigation.`,
	act)

func (a actArgs) plan(record *step.Record) { a.Actions[0].plan(record) }

func (s Step) plan(record *step.Record) {
	record.Op, record.Subject = s.Op, cmp.Or(s.Name, s.Label, s.Text, s.Placeholder)
}

const maxVia = 100

func (s Step) parse() (step action.Step, err error) {
	step = action.Step{Op: s.Op, Target: s.target(s.Text), Value: s.Value, To: s.To, Drop: s.Drop, Force: s.Force, Files: s.Files}
	if s.Secret != "" {
		if step.Secret, err = signin.ParseReference(s.Secret); err != nil {
			return step, err
		}
	}
	needsPoint := !step.Target.Given() && !step.AnswersDialog() && !slices.Contains([]string{"scroll", "press", "wait"}, s.Op)
	if step.Target.Point, err = pointOf("x and y", s.X, s.Y, needsPoint); err != nil {
		return step, err
	}
	if step.ToPoint, err = pointOf("toX and toY", s.ToX, s.ToY, false); err != nil {
		return step, err
	}
	for _, text := range s.Via {
		var point page.Point
		if _, err := fmt.Sscanf(strings.ReplaceAll(strings.Trim(text, "[]()"), ",", " "), "%g %g", &point.X, &point.Y); err != nil || len(s.Via) > maxVia {
			return step, invalid(`via takes up to %d points such as "120,340", and has %s.`, maxVia, show(s.Via))
		}
		step.Via = append(step.Via, point)
	}
	if step.Modifiers, err = action.ParseModifiers(s.Modifiers); err != nil || s.Op != "press" || s.Value == nil {
		return step, err
	}
	step.Value = nil
	step.Chords, err = action.ParseKeys(*s.Value)
	return step, err
}

// pointOf returns nil for a placeholder pair, such as the zeros or -1 that models send for "unused",
// unless a point is required.
func pointOf(names string, x, y *float64, needed bool) (*page.Point, error) {
	unused := func(value *float64) bool { return value == nil || *value < 0 || *value == 0 && !needed }
	switch {
	case unused(x) && unused(y):
		return nil, nil
	case x == nil || y == nil:
		return nil, invalid("%s go together. Give both.", names)
	}
	return &page.Point{X: *x, Y: *y}, nil
}

// prepare checks a step, and applies the file rules to it.
func prepare(c *call, given Step) (action.Step, error) {
	step, err := given.parse()
	if err == nil {
		err = step.Check()
	}
	if c.replay != nil {
		step.Target.Saved, step.SavedTo = c.replay.Target, c.replay.To
	}
	if err != nil || step.Op != "upload" {
		return step, err
	}
	step.Files = make([]string, len(given.Files))
	for i, path := range given.Files {
		if step.Files[i], err = fileRules(c).ForReading(path); err != nil {
			return step, err
		}
	}
	return step, nil
}

func act(c *call, args actArgs) error {
	c.brief = args.brief()
	count := len(args.Actions)
	if count > maxSteps {
		return invalid("A call takes at most %d actions, and this has %d. Split it.", maxSteps, count)
	}
	steps := make([]action.Step, count)
	for i, given := range args.Actions {
		var err error
		if steps[i], err = prepare(c, given); err != nil && count > 1 {
			return fault.New(fault.CodeOf(err), "Step %d of %d: %s\nNo step ran.", i+1, count, fault.MessageOf(err))
		} else if err != nil {
			return err
		}
	}
	return runSteps(c, steps...)
}

func runSteps(c *call, steps ...action.Step) error {
	if err := c.beginActing(!steps[0].AnswersDialog()); err != nil {
		return err
	}
	return c.report(c.Run(steps, stepBudget))
}
