package flow

import (
	"maps"
	"slices"
	"strings"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/tab/action"
)

// WithoutStep returns the flow without one step, numbered from 1, and without the parameters that only it used.
func (f Flow) WithoutStep(number int) (Flow, error) {
	if number < 1 || number > len(f.Steps) || len(f.Steps) == 1 {
		return f, fault.Invalid("Step %d cannot be dropped from a flow of %d.", number, len(f.Steps))
	}
	dropped := f.Steps[number-1]
	f.Steps = slices.Delete(slices.Clone(f.Steps), number-1, number)
	for _, name := range dropped.Uses() {
		if len(f.StepsUsing(name)) > 0 {
			continue
		}
		// What the step entered will not appear any more.
		for i, s := range f.Steps {
			if slices.Contains(Step{Value: &s.Expect.Appears}.Uses(), name) {
				f.Steps[i].Expect.Appears = ""
			}
			f.Steps[i] = f.Steps[i].Fill(Values{name: f.Params[name]})
		}
		f = f.forget(name)
	}
	return f, nil
}

// Repair is what was done in place of a step at which a replay stopped, or after it.
type Repair struct {
	// Index is the step's index, and Dropped is how many steps were skipped from there.
	Index, Dropped int
	Drafts         []Draft
	// Unmet is set when the previous step was sent, but its effects differed from the recording.
	Unmet bool
	// Tabs are the ids of the replay's tabs at the stop.
	Tabs []string
}

// Repaired returns the flow with the repairs of one run, in which its parameters had these values. The composer's
// parameters are new ones, for what the repairs entered.
func (f Flow) Repaired(repairs []Repair, values Values, composer Composer) (Flow, error) {
	added := Values{}
	for name, value := range composer.Params {
		if _, known := f.paramLike(name); !known {
			added[name] = value
		}
	}
	composer.Params = maps.Clone(added)
	for _, name := range values.Names() {
		// The others could not be distinguished in the new steps.
		if strings.TrimSpace(values[name]) != "" && !slices.Contains(slices.Collect(maps.Values(composer.Params)), values[name]) {
			composer.Params[name] = values[name]
		}
	}
	f.Steps, f.Params = slices.Clone(f.Steps), maps.Collect(maps.All(f.Params))
	for _, repair := range slices.Backward(repairs) {
		repair = f.withoutRepeats(repair, values)
		composer.Tabs = append([]string{}, repair.Tabs...)
		mended, err := composer.Compose(repair.Drafts)
		if err != nil {
			return f, err
		}
		for name := range added {
			if len(mended.StepsUsing(name)) > 0 {
				f.Params[name] = mended.Params[name]
			}
		}
		// A stop that nothing was done about, or a dialog, is how the site behaves now. Any other was a refusal.
		if answers := len(mended.Steps) > 0 && mended.Steps[0].Has(action.OnDialog); repair.Unmet && answers {
			f.Steps[repair.Index-1].Expect = Expect{Dialog: pattern.Any}
		} else if repair.Unmet {
			f.Steps[repair.Index-1].Expect = Expect{Writes: f.Steps[repair.Index-1].Expect.Writes}
		}
		f.Steps = slices.Replace(f.Steps, repair.Index, repair.Index+repair.Dropped, mended.Steps...)
	}
	var err error
	for _, name := range added.Names() {
		if _, used := f.Params[name]; !used && err == nil {
			f, err = f.WithParam(name, added[name])
		}
	}
	return f, err
}

// withoutRepeats has a repair that did the stopped step again take that step's place. A parameter's value that was
// corrected on the way belongs to that run alone.
func (f Flow) withoutRepeats(repair Repair, values Values) Repair {
	stopped := repair.Index
	if repair.Unmet {
		stopped--
	}
	repair.Drafts = slices.DeleteFunc(slices.Clone(repair.Drafts), func(d Draft) bool {
		return d.Value != nil && slices.ContainsFunc(f.Steps[:stopped], func(s Step) bool {
			return s.Value != nil && len(Step{Value: s.Value}.Uses()) > 0 && s.Fill(values).sameTarget(d)
		})
	})
	if stopped >= len(f.Steps) || !repair.Unmet && repair.Dropped > 0 {
		return repair
	}
	s := f.Steps[stopped].Fill(values)
	if again := slices.IndexFunc(repair.Drafts, func(d Draft) bool {
		return s.DoneBy(d) || repair.Unmet && s.Has(action.Submits) && d.Has(action.Submits) && s.writesLike(d)
	}); again >= 0 {
		repair.Index, repair.Dropped, repair.Unmet = stopped, repair.Index+max(repair.Dropped, 0)-stopped, false
		repair.Dropped = max(repair.Dropped, 1)
	}
	return repair
}

// writesLike reports whether a draft has made one of a filled step's writes, as Enter does for a form's button.
func (s Step) writesLike(d Draft) bool {
	if d.Followed.Evidence == nil {
		return false
	}
	for _, w := range d.Followed.Evidence.Load().Writes {
		if s.Expect.HasWrite(w) {
			return true
		}
	}
	return false
}

// WithoutSecret returns the flow with a request to the person in place of a step whose text has proved to be a secret.
func (f Flow) WithoutSecret(index int) Flow {
	s := f.Steps[index]
	f.Steps = slices.Clone(f.Steps)
	f.Steps[index] = Step{Op: Ask, Tab: s.Tab, Value: new("Enter the password.")}
	return f
}

// Markable lists the texts of a step that the person could make a parameter.
func (s Step) Markable() (texts []string) {
	if s.Value != nil && s.Has(action.TakesText) {
		texts = append(texts, *s.Value)
	}
	if t := s.Target; t != nil {
		texts = append(texts, t.Row, map[bool]string{true: t.Name}[s.Value == nil && s.Files == nil && s.Secret == ""])
	}
	texts = slices.DeleteFunc(append(append(texts, s.Files...), s.URL), func(text string) bool {
		return strings.TrimSpace(text) == "" || strings.Contains(text, "{{")
	})
	return slices.Compact(texts)
}
