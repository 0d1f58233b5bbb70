package flow

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/locator"
)

// recorded is a step of Chrome DevTools Recorder's JSON.
type recorded struct {
	Type   string `json:"type"`
	Target string `json:"target"`
	URL    string `json:"url"`
	Frame  []int  `json:"frame"`
	// Each of Selectors is a text, or a list of them that leads through shadow roots.
	Selectors []any  `json:"selectors"`
	Value     string `json:"value"`
	Key       string `json:"key"`
	Button    string `json:"button"`
	Visible   *bool  `json:"visible"`
	Asserted  []struct {
		URL string `json:"url"`
	} `json:"assertedEvents"`
}

var (
	ariaSelector = regexp.MustCompile(`(?s)^aria/(.*?)(?:\[role="(\w*)"\])?$`)
	passwordWord = regexp.MustCompile(`(?i)passw|pwd|密码`)
	modifierKeys = map[string]string{"Control": "ctrl", "Meta": "meta", "Alt": "alt", "Shift": "shift"}
)

// Import reads a flow's own file, or the JSON of Chrome DevTools Recorder. An error starts with the line.
func Import(saved []byte, check Checker) (Flow, error) {
	s, err := readSource(saved)
	if err != nil {
		return Flow{}, err
	}
	if s.root.Find("/steps/0/type") == nil {
		return Parse(saved, check)
	}
	var file struct {
		Steps []recorded `json:"steps"`
	}
	if err := s.decode(&file); err != nil {
		return Flow{}, err
	}
	in := importer{tabs: []string{"main"}}
	for i, one := range file.Steps {
		if problem := in.add(one); problem != "" {
			return Flow{}, s.refuse(stepAt(i), "step %d: %s", i+1, problem)
		}
	}
	f := Flow{Version: Version, Params: Values{}, Steps: in.steps}
	if len(f.Steps) == 0 {
		return f, s.refuse("/steps", "the recording has no step that acts")
	}
	return f, nil
}

type importer struct {
	steps []Step
	tabs  []string
	held  []string
}

func (in *importer) add(r recorded) (problem string) {
	s := Step{Target: r.target(), Tab: in.tabOf(cmp.Or(r.Target, "main"))}
	switch r.Type {
	case "setViewport", "emulateNetworkConditions", "scroll":
		return ""
	case "keyDown", "keyUp":
		if s = in.key(r, s); s.Op == "" {
			return ""
		}
	case "navigate":
		if pattern.Origin(r.URL) == "" || strings.HasPrefix(r.URL, "chrome:") {
			return "" // A recording may start on the new-tab page.
		}
		s.Op, s.URL = Navigate, pattern.Literal(r.URL)
	case "close":
		s.Op = Close
	case "click":
		s.Op = string(map[bool]action.Op{false: action.Click, true: action.RightClick}[r.Button == "secondary"])
	case "doubleClick":
		in.dropClicksOn(s)
		s.Op = string(action.DoubleClick)
	case "hover":
		s.Op = string(action.Hover)
	case "waitForElement":
		if s.Op = string(action.Wait); r.Visible != nil && !*r.Visible {
			return "waiting for an element to go cannot be imported; delete the step"
		}
	case "change":
		in.dropClicksOn(s)
		s.Op, s.Value = string(action.SetValue), new(pattern.Literal(r.Value))
	default:
		return "the type " + r.Type + " cannot be imported; delete the step"
	}
	if s.Target == nil && s.Op != Navigate && s.Op != Close && !s.Is(action.PressKeys) {
		return "it has no ARIA, text or CSS selector"
	}
	if words := strings.Join(r.selectors(), " "); s.Is(action.SetValue) &&
		(passwordWord.MatchString(words) || redact.SecretField(s.Target.Name, "")) {
		s = Step{Op: Ask, Tab: s.Tab, Value: new("Enter " + cmp.Or(s.Target.Name, "the password") + ".")}
	}
	for _, event := range r.Asserted {
		s.Expect.URL = pattern.OfAddress(event.URL)
	}
	// The Recorder writes a field's value again after each pause in the typing.
	if last := len(in.steps) - 1; last >= 0 && (s.Is(action.SetValue) || s.Op == Ask) && in.steps[last].Op == s.Op &&
		sameElement(in.steps[last], s) && (s.Op != Ask || *s.Value == *in.steps[last].Value) {
		in.steps = in.steps[:last]
	}
	in.steps = append(in.steps, s)
	return ""
}

func sameElement(a, b Step) bool {
	return a.Tab == b.Tab && (a.Target == nil) == (b.Target == nil) && (a.Target == nil || a.Target.String() == b.Target.String())
}

func (in *importer) dropClicksOn(s Step) {
	for last := len(in.steps) - 1; last >= 0 && in.steps[last].Is(action.Click) && sameElement(in.steps[last], s); last-- {
		in.steps = in.steps[:last]
	}
}

// tabOf numbers a tab, which the Recorder names by its address. The step before its first use opened it.
func (in *importer) tabOf(name string) int {
	if !slices.Contains(in.tabs, name) && len(in.steps) > 0 {
		in.steps[len(in.steps)-1].Expect = Expect{Opens: len(in.tabs)}
		in.tabs = append(in.tabs, name)
	}
	return max(slices.Index(in.tabs, name), 0)
}

// key leaves out the keys that only edit, since a change step has their result.
func (in *importer) key(r recorded, s Step) Step {
	if modifier, is := modifierKeys[r.Key]; is {
		if in.held = slices.DeleteFunc(in.held, func(held string) bool { return held == modifier }); r.Type == "keyDown" {
			in.held = append(in.held, modifier)
		}
	} else if r.Type == "keyDown" && slices.Contains([]string{"Enter", "Tab", "Escape", "ArrowDown", "ArrowUp"}, r.Key) {
		s.Op, s.Value = string(action.PressKeys), new(strings.Join(append(slices.Clone(in.held), strings.ToLower(r.Key)), "+"))
	}
	return s
}

// selectors returns the last meaningful part of each selector list.
func (r recorded) selectors() (all []string) {
	for _, given := range r.Selectors {
		parts, isList := given.([]any)
		if !isList {
			parts = []any{given}
		}
		for _, part := range slices.Backward(parts) {
			if text, _ := part.(string); text != "" && !strings.HasPrefix(text, "aria/[") {
				all = append(all, text)
				break
			}
		}
	}
	return all
}

// target uses the name, else the text, else CSS.
func (r recorded) target() *locator.Locator {
	var byName, byText, byCSS *locator.Locator
	for _, selector := range r.selectors() {
		switch kind, rest, _ := strings.Cut(selector, "/"); kind {
		case "aria":
			parts := ariaSelector.FindStringSubmatch(selector)
			byName = &locator.Locator{
				Role: parts[2], Name: pattern.Literal(strings.TrimSpace(parts[1])),
				Frames: slices.Repeat([]string{pattern.Any}, len(r.Frame)),
			}
		case "text":
			// A field's text is the value that it had.
			if r.Type != "change" {
				byText = &locator.Locator{Text: pattern.Literal(rest)}
			}
		case "xpath":
		case "pierce":
			byCSS = cmp.Or(byCSS, &locator.Locator{Selector: pattern.Literal(rest)})
		default:
			byCSS = cmp.Or(byCSS, &locator.Locator{Selector: pattern.Literal(selector)})
		}
	}
	return cmp.Or(byName, byText, byCSS)
}
