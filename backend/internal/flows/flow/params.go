package flow

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/tab/action"
)

// Values maps parameter names to values.
type Values map[string]string

// Names lists the parameters in order.
func (v Values) Names() []string { return slices.Sorted(maps.Keys(v)) }

// Accept returns given under the flow's own spelling of the names. Every parameter that is not optional needs a value,
// since using the recorded value would repeat the recorded job, and an empty one is mostly an oversight.
func (f Flow) Accept(given Values) (Values, error) {
	values := Values{}
	for _, name := range given.Names() {
		own, known := f.paramLike(name)
		if !known {
			return nil, fault.Invalid("The flow has no parameter %q. %s", name, f.takes())
		}
		values[own] = given[name]
	}
	for _, name := range f.Params.Names() {
		value, has := values[name]
		switch values[name] = value; {
		case strings.TrimSpace(value) != "":
		case !has && !slices.Contains(f.Optional, name):
			return nil, fault.Invalid("The parameter %q has no value. %s", name, f.takes())
		case f.chooses(name):
			return nil, fault.Invalid("The parameter %q is empty, and it chooses a page or an element. Give it a value.", name)
		case !slices.Contains(f.Optional, name):
			return nil, fault.Invalid("The parameter %q is empty. Give it a value, or make it optional in the flow.", name)
		}
	}
	return values, nil
}

func (f Flow) takes() string {
	if len(f.Params) == 0 {
		return "It takes none."
	}
	return "It takes: " + strings.Join(f.Params.Names(), ", ") + "."
}

// paramLike finds a parameter whatever its case, spaces and hyphens.
func (f Flow) paramLike(name string) (string, bool) {
	if _, exact := f.Params[name]; exact {
		return name, true
	}
	for _, own := range f.Params.Names() {
		if pattern.LettersOf(own) == pattern.LettersOf(name) {
			return own, true
		}
	}
	return "", false
}

func (f Flow) chooses(name string) bool {
	return slices.ContainsFunc(f.Steps, func(s Step) bool {
		path, _, _ := strings.Cut(s.URL, "?")
		return slices.Contains(Step{URL: path, Target: s.Target, To: s.To}.Uses(), name)
	})
}

// StepsUsing numbers, from 1, the steps that have a parameter.
func (f Flow) StepsUsing(name string) (numbers []int) {
	for i, s := range f.Steps {
		if s.Expect = (Expect{}); slices.Contains(s.Uses(), name) {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

// InOrder lists the parameters as the steps come to them.
func (f Flow) InOrder() []string {
	first := func(name string) int { return append(f.StepsUsing(name), len(f.Steps)+1)[0] }
	return slices.SortedStableFunc(slices.Values(f.Params.Names()), func(a, b string) int { return first(a) - first(b) })
}

var isoDate = regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)

// KindOf says which kind of field a form should have for a parameter: text, lines, secret, check, number or date.
func (f Flow) KindOf(name string) string {
	example := f.Params[name]
	enters := func(test func(Step) bool) bool {
		return slices.ContainsFunc(f.Steps, func(s Step) bool {
			return s.Value != nil && *s.Value == pattern.Placeholder(name) && s.Target != nil && test(s)
		})
	}
	switch {
	case example == "":
		return "secret"
	case enters(func(s Step) bool { return s.Is(action.Toggle) || s.Target.Role == "checkbox" }):
		return "check"
	case enters(func(s Step) bool { return s.Target.Role == "spinbutton" || s.Target.Role == "slider" }):
		return "number"
	case isoDate.MatchString(example):
		return "date"
	case strings.Contains(example, "\n"):
		return "lines"
	}
	return "text"
}

// WithParam returns the flow with a value turned into a parameter in some steps, numbered from 1. With none it chooses
// the steps as a save does.
func (f Flow) WithParam(name, value string, steps ...int) (Flow, error) {
	if _, taken := f.paramLike(name); taken {
		return f, fault.Invalid("The flow already has a parameter %q. Choose another name.", name)
	}
	m, err := newMarker(Values{name: value}, f.Steps)
	if err != nil {
		return f, err
	}
	f.Steps = slices.Clone(f.Steps)
	for i, s := range f.Steps {
		marked := s
		if m.at, m.chosen = i, len(steps) > 0; !m.chosen || slices.Contains(steps, i+1) {
			marked = s.mapTexts(m.mark)
		}
		marked.Expect = m.loosenExpected(s.Expect, pattern.PagePart(marked.URL) != pattern.PagePart(s.URL) ||
			isChosen(marked.Target) && !isChosen(s.Target))
		if t := marked.Target; t != nil && t.Row != s.Target.Row {
			if t.Row, t.Section = m.markCell(s.Target.Row), ""; s.Expect.Gone != "" {
				marked.Expect.Gone = t.Row
			}
		}
		f.Steps[i] = marked
	}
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
	loosen := func(template string) string {
		for name, value := range m.values {
			if first, _, _ := strings.Cut(value, "\n"); template == pattern.Literal(first) {
				return pattern.Placeholder(name)
			}
		}
		// A digit serves as a wildcard's placeholder, since words that contain a digit are loosened.
		spelled := pattern.Rewrite(template, pattern.AsIs, func(string, string) string { return " 0 " })
		if template != pattern.Any && m.isData(spelled) {
			return m.loosenMessage(spelled)
		}
		return template
	}
	e.Shows, e.Appears, e.Dialog = loosen(e.Shows), loosen(e.Appears), loosen(e.Dialog)
	e.Allows = slices.DeleteFunc(mapEach(e.Allows, loosen), func(template string) bool { return template == "" })
	e.Writes = mapEach(e.Writes, func(write string) string {
		method, address, redirected := SplitWrite(write)
		return method + " " + m.loosenSegments(address, false) + map[bool]string{true: Redirected}[redirected]
	})
	if e.URL != "" {
		e.URL = m.loosenSegments(e.URL, chosen)
	}
	return e
}

// SplitWrite reads one of a step's recorded writes.
func SplitWrite(write string) (method, address string, redirected bool) {
	write, redirected = strings.CutSuffix(write, Redirected)
	method, address, _ = strings.Cut(write, " ")
	return method, address, redirected
}

// WithoutParam returns the flow with a parameter's example back in its steps.
func (f Flow) WithoutParam(given string) (Flow, error) {
	name, known := f.paramLike(given)
	if !known {
		return f, fault.Invalid("The flow has no parameter %q. %s", given, f.takes())
	} else if f.Params[name] == "" {
		return f, fault.Invalid("%q stands for a secret, which a flow cannot keep. Drop its step instead.", name)
	}
	f.Steps = mapEach(f.Steps, func(s Step) Step { return s.Fill(Values{name: f.Params[name]}) })
	return f.forget(name), nil
}

func (f Flow) forget(name string) Flow {
	f.Params = maps.Clone(f.Params)
	delete(f.Params, name)
	f.Optional = slices.DeleteFunc(slices.Clone(f.Optional), func(other string) bool { return other == name })
	return f
}

// WithOptional returns the flow with a parameter that may be empty, or that may not.
func (f Flow) WithOptional(given string, optional bool) (Flow, error) {
	name, known := f.paramLike(given)
	if !known {
		return f, fault.Invalid("The flow has no parameter %q. %s", given, f.takes())
	} else if optional && f.chooses(name) {
		return f, fault.Invalid("%q chooses a page or an element, so it always needs a value.", name)
	}
	f.Optional = slices.DeleteFunc(slices.Clone(f.Optional), func(other string) bool { return other == name })
	if optional {
		f.Optional = append(f.Optional, name)
	}
	return f, nil
}
