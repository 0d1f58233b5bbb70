package flow

import (
	"maps"
	"slices"
	"strings"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/tab/action"
)

// WithParam returns the flow with a value turned into a parameter, wherever a step has it.
func (f Flow) WithParam(name, value string) (Flow, error) {
	if _, taken := f.paramLike(name); taken {
		return f, fault.Invalid("The flow already has a parameter %q. Choose another name.", name)
	}
	m, err := newMarker(Values{name: value}, f.Steps)
	if err != nil {
		return f, err
	}
	f.Steps = mapEach(f.Steps, func(s Step) Step {
		marked := s.mapTexts(m.mark)
		marked.Expect = m.loosenExpected(s.Expect, pattern.PagePart(marked.URL) != pattern.PagePart(s.URL) ||
			isChosen(marked.Target) && !isChosen(s.Target))
		if t := marked.Target; t != nil && t.Row != s.Target.Row {
			t.Row, t.Section = m.markCell(s.Target.Row), ""
		}
		return marked
	})
	if len(f.StepsUsing(name)) == 0 {
		return f, unused(name)
	}
	params := Values{name: value}
	maps.Copy(params, f.Params)
	f.Params = params
	return f, nil
}

// loosenExpected relaxes a step's expectations, so that they may vary with a new parameter's value.
func (m *marker) loosenExpected(e Expect, chosen bool) Expect {
	// A digit serves as a wildcard's placeholder, since words that contain a digit are loosened.
	for _, text := range []*string{&e.Shows, &e.Dialog} {
		if spelled := pattern.Rewrite(*text, pattern.AsIs, func(string, string) string {
			return " 0 "
		}); *text != pattern.Any && m.isData(spelled) {
			*text = m.loosenMessage(spelled)
		}
	}
	if e.URL != "" {
		e.URL = m.loosenSegments(e.URL, chosen)
	}
	return e
}

// WithoutStep returns the flow without one step, numbered from 1, and without the parameters that only it used.
func (f Flow) WithoutStep(number int) (Flow, error) {
	if number < 1 || number > len(f.Steps) || len(f.Steps) == 1 {
		return f, fault.Invalid("Step %d cannot be dropped from a flow of %d.", number, len(f.Steps))
	}
	dropped := f.Steps[number-1]
	f.Steps, f.Params = slices.Delete(slices.Clone(f.Steps), number-1, number), maps.Clone(f.Params)
	for _, name := range dropped.Uses() {
		if !slices.ContainsFunc(f.Steps, func(s Step) bool { return slices.Contains(s.Uses(), name) }) {
			delete(f.Params, name)
		}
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

// Repaired returns the flow with the repairs of one run, in which its parameters had these values.
func (f Flow) Repaired(repairs []Repair, composer Composer) (Flow, error) {
	given := composer.Params
	composer.Params = Values{}
	for _, name := range given.Names() {
		// The others could not be distinguished in the new steps.
		if strings.TrimSpace(given[name]) != "" && !slices.Contains(slices.Collect(maps.Values(composer.Params)), given[name]) {
			composer.Params[name] = given[name]
		}
	}
	f.Steps = slices.Clone(f.Steps)
	for _, repair := range slices.Backward(repairs) {
		composer.Tabs = append([]string{}, repair.Tabs...)
		mended, err := composer.Compose(repair.Drafts)
		if err != nil {
			return f, err
		}
		if repair.Unmet {
			f.Steps[repair.Index-1].Expect = Expect{}
			if len(mended.Steps) > 0 && mended.Steps[0].Has(action.OnDialog) {
				f.Steps[repair.Index-1].Expect.Dialog = pattern.Any
			}
		}
		f.Steps = slices.Replace(f.Steps, repair.Index, repair.Index+repair.Dropped, mended.Steps...)
	}
	return f, nil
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
