package step

import (
	"fmt"
	"strings"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/signin"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/snapshot"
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

// Target is the element that is described, by its text too if one is given.
func (d Described) Target(text string) action.Target {
	target := action.Target{Ref: snapshot.CleanRef(d.Ref), Index: d.Index, Description: snapshot.Description{
		Role: strings.TrimSpace(d.Role), Name: quote.Squeeze(d.Name), Label: quote.Squeeze(d.Label), Text: quote.Squeeze(text),
		Placeholder: quote.Squeeze(d.Placeholder), TestID: d.TestID, Selector: d.Selector,
	}}
	if d.Index != nil && *d.Index < 0 {
		target.Index = nil
	}
	return target
}

// ActionArgs is one action as it is written.
type ActionArgs struct {
	Op action.Op `json:"op" is:"required"`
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

const maxVia = 100

// Parse returns the typed step. It does not check whether the op takes all that is given.
func (s ActionArgs) Parse() (step action.Step, err error) {
	step = action.Step{Op: s.Op, Target: s.Target(s.Text), Value: s.Value, To: s.To, Drop: s.Drop, Force: s.Force, Files: s.Files}
	if s.Secret != "" {
		if step.Secret, err = signin.ParseReference(s.Secret); err != nil {
			return step, err
		}
	}
	needsPoint := !step.Target.Given() && !s.Op.Has(action.MayLackTarget)
	if step.Target.Point, err = pointOf("x and y", s.X, s.Y, needsPoint); err != nil {
		return step, err
	}
	if step.ToPoint, err = pointOf("toX and toY", s.ToX, s.ToY, false); err != nil {
		return step, err
	}
	for _, text := range s.Via {
		var point page.Point
		if _, err := fmt.Sscanf(strings.ReplaceAll(strings.Trim(text, "[]()"), ",", " "), "%g %g", &point.X,
			&point.Y); err != nil || len(s.Via) > maxVia {
			return step, fault.Invalid(`via takes up to %d points such as "120,340", and has %s.`, maxVia, quote.Value(s.Via))
		}
		step.Via = append(step.Via, point)
	}
	if step.Modifiers, err = action.ParseModifiers(s.Modifiers); err != nil || s.Op != action.PressKeys || s.Value == nil {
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
		return nil, fault.Invalid("%s go together. Give both.", names)
	}
	return &page.Point{X: *x, Y: *y}, nil
}

// KeysArgs is text and keys for whatever has the focus, as they are written.
type KeysArgs struct {
	Text string `json:"text" doc:"Typed first, where the focus is; a line break is not Enter"`
	Keys string `json:"keys" is:"mayBeEmpty" doc:"Then pressed, e.g. \"ctrl+a shift+arrowdown enter\""`
}

// Parse returns the typed step.
func (k KeysArgs) Parse() (action.Step, error) {
	chords, err := action.ParseKeys(k.Keys)
	return action.Step{Op: action.Keys, Value: &k.Text, Chords: chords}, err
}
