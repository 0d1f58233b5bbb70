package replay

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/base/retry"
	"pillion/backend/internal/base/signin"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/autofill"
)

const (
	// formTimeout is how long a page gets to draw its sign-in form.
	formTimeout = 2 * time.Second
	// mostForms is the length of a sign-in in parts: the user name, the password, a code.
	mostForms = 3
)

// inTab runs something between two steps, in the tab of the one that is next.
func (r *Run) inTab(ctx context.Context, plan step.Plan, do func(*step.Session) error) error {
	s, _ := r.At()
	options := step.Options{Unread: true, Listing: step.ListNever}
	if !plan.OnlyReads {
		options.Listing = step.ListAlways
	}
	if s.Tab < len(r.tabs) {
		options.TabID = r.tabs[s.Tab]
	}
	return r.engine.gate.Run(ctx, r.caller, plan, options, do).Err
}

var looking = step.Plan{Op: "snapshot", OnlyReads: true}

// asksForPassword reports whether a page shows a sign-in form.
func asksForPassword(in *step.Session) bool {
	if in.Page == nil || in.Page.State().Blocked() != nil {
		return false
	}
	top := in.Page.Top()
	if top == nil {
		return false
	}
	form, _ := top.Engine().SignInForm(in.Ctx) // A page that does not answer asks for nothing.
	return form.Password != 0
}

// isSignedIn reports whether the page has nothing that a flow's sign-in steps, in a range, could be done on.
func (r *Run) isSignedIn(ctx context.Context, from, to int) (signedIn bool) {
	first, last, next := r.Flow.Steps[from], r.Flow.Steps[to-1], r.Flow.Steps[to].Fill(r.values)
	_ = r.inTab(ctx, looking, func(in *step.Session) error { // The step then says what is wrong.
		if err := in.Use(control.Read); err != nil {
			return err
		}
		shows := func(s flow.Step) bool {
			return s.Target != nil && in.Read(func(ctx context.Context) error {
				_, err := in.View.Locate(ctx, *s.Target)
				return err
			}) == nil
		}
		return retry.Until(in.NextChange, func(waited time.Duration) (bool, error) {
			state := in.Page.State()
			if shows(first) || asksForPassword(in) || state.Status >= 400 {
				return true, nil
			}
			arrived := last.Expect.URL != "" && pattern.SameAddress(last.Expect.URL, state.URL)
			signedIn = shows(next) || waited > formTimeout && (arrived || next.Navigates() && first.Op != flow.Ask)
			return signedIn || waited > formTimeout, nil
		})
	})
	return signedIn
}

// signInAgain handles a stop on a sign-in form. It reports whether it has signed in, and otherwise adds to the stop why not.
func (r *Run) signInAgain(ctx context.Context) (signedIn bool) {
	var saved []string
	if from, to := r.Flow.SignInSteps(); int(r.index.Load()) >= from && int(r.index.Load()) < to ||
		slices.ContainsFunc(r.Flow.Steps[r.index.Load():], func(s flow.Step) bool { return s.Secret != "" }) && r.sent {
		return false
	}
	_ = r.inTab(ctx, looking, func(in *step.Session) error { // The stop stands as it is.
		if in.Use(control.Read) == nil && asksForPassword(in) {
			r.NeedsSignIn, saved = true, r.savedFor(in)
		}
		return nil
	})
	why := ""
	switch {
	case !r.NeedsSignIn:
		return false
	case r.sent:
	case len(saved) == 0:
		why = " None is saved for it: sign in, or save one with pillion secret add."
	case len(saved) > 1:
		why = " Several are saved for it, and the flow names none: sign in first."
	case r.signedIn:
		why = fmt.Sprintf(" The saved sign-in %s did not get past it.", saved[0])
	default:
		r.signedIn = true
		err := r.inTab(ctx, step.Plan{Name: "a sign-in", Op: string(action.SetValue)}, func(in *step.Session) error {
			return fillForms(in, saved[0])
		})
		if err == nil {
			r.output = append(r.output, fmt.Sprintf("The site asked for a sign-in, so the saved one %s was used.", saved[0]))
			return true
		}
		why = fmt.Sprintf(" The saved sign-in %s failed: %v", saved[0], err)
	}
	r.Stop.What = "The site asks for a sign-in." + why + " " + r.Stop.What
	return false
}

// savedFor names the sign-ins that fit a page's form, or only the flow's own if that is among them.
func (r *Run) savedFor(in *step.Session) (names []string) {
	for _, form := range autofill.Forms(in.Ctx, in.Page, in.SignIns) {
		for _, saved := range form.SignIns {
			if slices.ContainsFunc(r.Flow.Steps, func(s flow.Step) bool { return strings.HasPrefix(s.Secret, saved.Name+".") }) {
				return []string{saved.Name}
			} else if !slices.Contains(names, saved.Name) {
				names = append(names, saved.Name)
			}
		}
	}
	return names
}

// fillForms fills and submits each part of a sign-in once.
func fillForms(in *step.Session, name string) error {
	enter, _ := action.ParseKeys("enter")
	filled := map[signin.Part]bool{}
	for range mostForms {
		if err := in.Use(control.Act); err != nil {
			return err
		}
		var steps []action.Step
		for _, form := range autofill.Forms(in.Ctx, in.Page, in.SignIns) {
			at := slices.IndexFunc(form.SignIns, func(saved signin.Summary) bool { return saved.Name == name })
			if at < 0 || steps != nil {
				continue
			}
			for _, part := range form.Parts(form.SignIns[at]) {
				if filled[part] {
					continue
				}
				field, err := in.View.Describe(in.Ctx, form.Document, form.Fields[part])
				if err != nil {
					return err
				}
				filled[part], steps = true, append(steps, action.Step{
					Op: action.SetValue, Target: action.Target{Ref: field.Ref}, Secret: signin.Reference{Name: name, Part: part},
				})
			}
		}
		if steps == nil {
			return nil
		}
		submit := action.Step{Op: action.PressKeys, Target: steps[len(steps)-1].Target, Chords: enter, Force: true}
		if _, err := in.Act(append(steps, submit)...); err != nil {
			return err
		}
		if _, err := in.AwaitWrites(in.Began); err != nil {
			return err
		}
	}
	return nil
}
