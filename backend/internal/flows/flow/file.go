package flow

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/tab/locator"
)

const maxSteps = 1000

// Checker says what is wrong with a filled step's op or arguments, which only the tools know.
type Checker func(Step) error

// Encode writes a flow with one step to a line, so that a changed step is one line in a diff.
func (f Flow) Encode() []byte {
	line := func(value any) []byte {
		// It is plain data.
		text, _ := json.Marshal(value, json.Deterministic(true), jsontext.SpaceAfterColon(true),
			jsontext.SpaceAfterComma(true), jsontext.AllowInvalidUTF8(true))
		return text
	}
	steps := make([][]byte, len(f.Steps))
	for i, step := range f.Steps {
		steps[i] = line(step)
	}
	text := fmt.Appendf(nil, "{\n  \"version\": %d,\n", Version)
	add := func(given bool, name string, value any) {
		if given {
			text = fmt.Appendf(text, "  %q: %s,\n", name, line(value))
		}
	}
	add(f.By != ByPerson, "by", f.By)
	add(f.Browser != "", "browser", f.Browser)
	add(f.Context != "", "context", f.Context)
	add(true, "params", f.Params)
	add(len(f.Optional) > 0, "optional", f.Optional)
	return fmt.Appendf(text, "  \"steps\": [\n    %s\n  ]\n}\n", bytes.Join(steps, []byte(",\n    ")))
}

// source is a JSON file as people write it, with comments and trailing commas.
type source struct {
	text []byte
	root hujson.Value
}

func readSource(saved []byte) (s source, err error) {
	if s.text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), saved); err != nil {
		return s, fault.Invalid("it cannot be read as text (%v)", err)
	}
	s.text = append(s.text, '\n')
	if s.root, err = hujson.Parse(s.text); err != nil {
		line, reason := settings.ExplainSyntax(err)
		return s, fault.Invalid("line %d: %s", line, reason.Error())
	}
	s.root.Standardize()
	return s, nil
}

// refuse names the line of the value at a JSON pointer, or of the nearest one around it.
func (s source) refuse(pointer jsontext.Pointer, format string, args ...any) error {
	found := s.root.Find(string(pointer))
	for found == nil {
		pointer = pointer.Parent()
		found = s.root.Find(string(pointer))
	}
	return fault.Invalid("line %d: %s", 1+bytes.Count(s.text[:found.StartOffset], []byte("\n")), fmt.Sprintf(format, args...))
}

func (s source) decode(into any, options ...json.Options) error {
	err := json.Unmarshal(s.root.Pack(), into, append(options, json.MatchCaseInsensitiveNames(true))...)
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		name := quote.Text(wrong.JSONPointer.LastToken())
		if errors.Is(err, json.ErrUnknownName) {
			return s.refuse(wrong.JSONPointer, "%s is no key that a flow has here", name)
		}
		return s.refuse(wrong.JSONPointer, "%s must be %s", name, kindOf(wrong))
	}
	if wrong, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return s.refuse(wrong.JSONPointer, "%v at %s", wrong.Err, quote.Text(wrong.JSONPointer.LastToken()))
	}
	return err
}

func kindOf(wrong *json.SemanticError) string {
	if wrong.GoType != nil {
		if kind, known := map[string]string{
			"string": "a text in quotes", "int": "a whole number", "float64": "a number", "bool": "true or false",
			"slice": "a list in brackets",
		}[wrong.GoType.Kind().String()]; known {
			return kind
		}
	}
	return "an object in braces"
}

func stepAt(index int) jsontext.Pointer { return jsontext.Pointer(fmt.Sprint("/steps/", index)) }

// Parse reads a flow's file. An error starts with the line.
func Parse(saved []byte, check Checker) (f Flow, err error) {
	s, err := readSource(saved)
	if err != nil {
		return f, err
	}
	var head struct {
		Version int `json:"version"`
	}
	if s.decode(&head) == nil && head.Version > Version {
		return f, s.refuse("/version", "it was written by a newer Pillion; update Pillion")
	}
	if err := s.decode(&f, json.RejectUnknownMembers(true)); err != nil {
		return f, err
	}
	if f.By != ByPerson && f.By != ByAgent && f.By != ByBoth {
		return f, s.refuse("/by", `"by" must be %q or %q, or be left out for the person`, ByAgent, ByBoth)
	}
	if len(f.Steps) == 0 || len(f.Steps) > maxSteps {
		return f, s.refuse("/steps", "a flow has from 1 to %d steps", maxSteps)
	}
	for _, name := range f.Params.Names() {
		if !pattern.IsName(name) {
			return f, s.refuse("/params",
				"%q cannot name a parameter; use letters, digits, spaces, hyphens and underscores", name)
		}
	}
	for _, name := range f.Optional {
		if _, known := f.Params[name]; !known {
			return f, s.refuse("/optional", "%q is not among the params", name)
		}
	}
	if index, err := f.check(check); err != nil {
		return f, s.refuse(stepAt(index), "step %d: %s", index+1, strings.TrimSuffix(fault.MessageOf(err), "."))
	}
	return f, nil
}

// check returns the first step that could not run.
func (f Flow) check(check Checker) (index int, err error) {
	examples, tabs := Values{}, 1
	for name, example := range f.Params {
		if examples[name] = example; example == "" {
			examples[name] = "1"
		}
	}
	for i, step := range f.Steps {
		unknown := slices.DeleteFunc(step.Uses(), func(name string) bool { _, known := f.Params[name]; return known })
		if step.Op == Navigate && step.Tab == tabs {
			tabs++
		}
		switch {
		case len(unknown) > 0:
			return i, fmt.Errorf("%s is not among the params; add it there, or write %s for two plain braces",
				pattern.Placeholder(unknown[0]), pattern.Braces)
		case step.Tab < 0 || step.Tab >= tabs:
			return i, fmt.Errorf("no earlier step opens tab %d", step.Tab)
		}
		tabs = max(tabs, step.Expect.Opens+1)
		for _, t := range []*locator.Locator{step.Target, step.To} {
			if t != nil && (!t.Describes() || t.Index < 0 || t.Index >= max(t.Of, 1) || len(t.At) != 0 && len(t.At) != 2) {
				return i, errors.New("a target needs a role, name, label, text, placeholder, testId or selector; " +
					"index must be less than of; and at is [x, y]")
			}
		}
		if err := check(step.Fill(examples)); err != nil {
			return i, err
		}
	}
	return 0, nil
}
