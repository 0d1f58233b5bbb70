package flow

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"

	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/tab/action"
)

// recorded is a step of Chrome DevTools Recorder's JSON, whose schema is that of @puppeteer/replay.
type recorded struct {
	Type   string `json:"type"`
	Target string `json:"target"`
	URL    string `json:"url"`
	Frame  []int  `json:"frame"`
	// Each of Selectors is a text, or a list of them that leads from an ancestor to the element.
	Selectors  []any          `json:"selectors"`
	Value      string         `json:"value"`
	Key        string         `json:"key"`
	Button     string         `json:"button"`
	Device     string         `json:"deviceType"`
	Duration   float64        `json:"duration"`
	OffsetX    *float64       `json:"offsetX"`
	OffsetY    *float64       `json:"offsetY"`
	Operator   string         `json:"operator"`
	Count      *int           `json:"count"`
	Visible    *bool          `json:"visible"`
	Attributes map[string]any `json:"attributes"`
	Properties map[string]any `json:"properties"`
	Timeout    float64        `json:"timeout"`
	Width      float64        `json:"width"`
	Height     float64        `json:"height"`
	Asserted   []struct {
		URL string `json:"url"`
	} `json:"assertedEvents"`

	number int
	chains []chain
	// secret is set on a step whose element seems to be a field for a password or a code.
	secret bool
}

// Import reads a flow's own file, or the JSON of Chrome DevTools Recorder. The notes name each recorded step that was left
// out or changed, and an error starts with the line.
func Import(saved []byte, check Checker) (f Flow, notes []string, err error) {
	s, err := readSource(saved)
	if err != nil {
		return f, nil, err
	}
	if s.root.Find("/steps/0/type") == nil {
		f, err = Parse(saved, check)
		return f, nil, err
	}
	var file struct {
		Steps []recorded `json:"steps"`
	}
	if err := s.decode(&file); err != nil {
		return f, nil, err
	}
	for i := range file.Steps {
		file.Steps[i].number, file.Steps[i].chains = i+1, chainsOf(file.Steps[i].Selectors)
	}
	in := importer{all: file.Steps, tabs: []string{""}, venues: map[string]venue{mainTarget: {}}}
	in.secrets = screenSecrets(file.Steps)
	for i, one := range file.Steps {
		if problem := in.add(one); problem != "" {
			return f, nil, s.refuse(stepAt(i), "step %d: %s", i+1, problem)
		}
	}
	f = Flow{Version: Version, Params: Values{}, Steps: mapEach(in.steps, func(one imported) Step { return one.Step })}
	if len(f.Steps) == 0 || len(f.Steps) > maxSteps {
		return Flow{}, nil, s.refuse("/steps", "the recording has %d steps that act, and a flow has from 1 to %d",
			len(f.Steps), maxSteps)
	}
	return f, mapEach(in.notes, in.word), nil
}

// imported is a flow's step with the recorded one that it was made from.
type imported struct {
	Step
	from recorded
}

// importNote is what the person should know of a recorded step.
type importNote struct {
	number int
	text   string
}

type importer struct {
	all     []recorded
	secrets []string
	steps   []imported
	notes   []importNote
	// tabs has the latest known address of each tab, and venues what each of the Recorder's targets stands for.
	tabs   []string
	venues map[string]venue
	// behind counts the clicks that may have opened a tab in the background, which no step has used yet.
	behind int
	held   []heldKey
	// inSecret is set while the focus is in a secret's field.
	inSecret bool
}

func (in *importer) note(r recorded, format string, args ...any) {
	in.notes = append(in.notes, importNote{r.number, fmt.Sprintf(format, args...)})
}

func (in *importer) word(n importNote) string {
	if at := slices.IndexFunc(in.steps, func(s imported) bool { return s.from.number == n.number }); at >= 0 {
		return fmt.Sprintf("Recorded step %d (step %d of the flow) %s", n.number, at+1, n.text)
	}
	return fmt.Sprintf("Recorded step %d %s", n.number, n.text)
}

// last is the latest step, or an empty one.
func (in *importer) last() *imported {
	if len(in.steps) == 0 {
		return &imported{}
	}
	return &in.steps[len(in.steps)-1]
}

func (in *importer) dropLast() { in.steps = in.steps[:len(in.steps)-1] }

func (in *importer) add(r recorded) (problem string) {
	switch r.Type {
	case "setViewport":
		in.note(r, "is left out: a flow runs at its tab's size. If the page needs %g×%g, add an emulate step.", r.Width, r.Height)
	case "emulateNetworkConditions":
		in.note(r, "is left out: a flow runs at the network's own speed.")
	case "scroll":
		in.note(r, "is left out: a step scrolls to its own element. If the page loads more as it scrolls, add a scroll step.")
	case "navigate":
		in.navigate(r)
	case "close":
		in.keep(r, Step{Op: Close})
	case "keyDown":
		in.keyDown(r)
	case "keyUp":
		in.keyUp(r)
	case "click", "doubleClick", "hover", "change", "waitForElement":
		if problem = in.addTargeted(r); problem != "" {
			return problem
		}
	default:
		return "the type " + r.Type + " cannot be imported; delete the step"
	}
	in.expectNavigation(r)
	return ""
}

// keep adds a step, in the tab and frames where it was recorded.
func (in *importer) keep(r recorded, s Step) {
	at := in.venueOf(r)
	if s.Tab = at.tab; s.Target != nil {
		s.Target.Frames = slices.Concat(at.frames, slices.Repeat([]string{pattern.Any}, len(r.Frame)))
	}
	in.steps = append(in.steps, imported{s, r})
}

func (in *importer) navigate(r recorded) {
	if pattern.Origin(r.URL) == "" || strings.HasPrefix(r.URL, "chrome") {
		scheme, _, _ := strings.Cut(r.URL, ":")
		in.note(r, "is left out: a flow cannot open an address of the kind %s.", quote.Text(quote.Cut(scheme, 20)))
		return
	}
	address := withoutSecrets(r.URL, in.secrets)
	if address != r.URL {
		in.note(r, "had a password or code in its address, which was removed.")
	}
	in.keep(r, Step{Op: Navigate, URL: pattern.Literal(address)})
	in.tabs[in.last().Tab], in.held, in.inSecret = address, nil, false
}

func (in *importer) addTargeted(r recorded) (problem string) {
	if r.Type == "change" && r.secret {
		in.askForSecret(r)
		return ""
	}
	target, lost := r.target()
	if target == nil {
		return "it has no ARIA, text or CSS selector that can be used"
	}
	if lost != "" {
		in.note(r, "%s", lost)
	}
	switch s := (Step{Target: target}); r.Type {
	case "waitForElement":
		in.wait(r, *target)
	case "hover":
		s.Op, target.At = string(action.Hover), nil
		in.keep(r, s)
	case "change":
		in.change(r, s)
	default:
		in.click(r, s)
	}
	return ""
}

func (in *importer) click(r recorded, s Step) {
	if in.echoesLabel(r) {
		in.note(r, "is left out: it is the click that the label before it passes on to its field.")
		return
	}
	s.Op, in.inSecret = string(action.Click), r.secret
	held := in.heldForClick(r)
	switch r.Button {
	case "", "primary":
		if r.Type == "doubleClick" {
			s.Op = string(action.DoubleClick)
		}
	case "secondary":
		s.Op = string(action.RightClick)
	case "auxiliary":
		key := map[bool]string{false: "ctrl", true: "meta"}[runtime.GOOS == "darwin"]
		held = append(held, key)
		in.note(r, "is a middle click, and became a %s+click, which also opens a link in a new tab.", key)
	default:
		in.note(r, "is left out: a flow cannot press the mouse's %s button.", quote.Text(quote.Cut(r.Button, 20)))
		return
	}
	if r.Type == "doubleClick" && !s.Is(action.DoubleClick) {
		in.note(r, "became a single click: a flow double-clicks only with the left button.")
	}
	if r.Device != "" && r.Device != "mouse" {
		in.note(r, "was made by touch or pen, and became a click of the mouse.")
	}
	if r.Duration > longPress {
		in.note(r, "held the button for %g ms, and became a plain click.", math.Round(r.Duration))
	}
	if slices.Contains(held, "ctrl") || slices.Contains(held, "meta") {
		in.behind++
	}
	if len(held) > 0 {
		s.With = map[string]any{"modifiers": mapEach(held, func(key string) any { return key })}
	}
	in.keep(r, s)
}

// longPress is the time in milliseconds above which the Recorder writes a click's duration.
const longPress = 350

// echoesLabel reports whether a click is the browser's own, which would switch a checkbox back.
func (in *importer) echoesLabel(r recorded) bool {
	before := in.last()
	label := before.from.text()
	return before.Is(action.Click) && before.from.number == r.number-1 && before.from.within("label") &&
		!r.sameElement(before.from) && label != "" && strings.HasPrefix(r.name(), label)
}

// dropLeadUp removes what a field's new value makes needless: the clicks into it, and its values so far.
func (in *importer) dropLeadUp(r recorded) {
	for last := in.last(); (last.Is(action.Click, action.SetValue) || last.Op == Ask) && last.Expect.isEmpty() &&
		last.from.sameElement(r); last = in.last() {
		in.dropLast()
	}
}

func (in *importer) change(r recorded, s Step) {
	in.held, in.inSecret = nil, false
	if file, isFile := strings.CutPrefix(r.Value, `C:\fakepath\`); isFile {
		in.upload(r, s, file)
		return
	}
	in.dropLeadUp(r)
	s.Op, s.Value, s.Target.ByValue = string(action.SetValue), new(pattern.Literal(r.Value)), true
	s.Imported = r.Value != ""
	in.keep(r, s)
}

func (in *importer) upload(r recorded, s Step, file string) {
	switch last := in.last(); {
	case last.from.sameElement(r):
		in.dropLeadUp(r)
	case r.name() == "" && last.Is(action.Click) && last.Expect.isEmpty():
		// An input with no name is hidden, and the click before it opened its chooser.
		s.Target = last.Target
		s.Target.At = nil
		in.dropLast()
	}
	s.Op, s.Files = string(action.Upload), []string{pattern.Literal(file)}
	in.keep(r, s)
	in.note(r, "uploads %s from the working folder: the Recorder keeps only the name of the first file.", quoted(s.Files[0]))
}

func (in *importer) askForSecret(r recorded) {
	in.dropLeadUp(r)
	for in.last().Is(action.PressKeys) && isCharacter(in.last().from.Key) {
		in.note(in.last().from, keyOfSecret)
		in.dropLast()
		in.dropLeadUp(r)
	}
	in.held, in.inSecret = nil, true
	in.keep(r, Step{Op: Ask, Value: new("Enter " + pattern.Literal(cmp.Or(r.name(), "the password")) + ".")})
}

// expectNavigation gives an address to the latest step, since the Recorder may have put it on a key's release.
func (in *importer) expectNavigation(r recorded) {
	for _, event := range r.Asserted {
		in.held, in.inSecret = nil, false
		if event.URL == "" || len(in.steps) == 0 || r.Type == "navigate" && in.last().from.number != r.number {
			continue
		}
		at := in.venueOf(r)
		if len(at.frames)+len(r.Frame) > 0 {
			in.note(r, "led its frame to another address, which a replay does not check.")
		} else if in.tabs[at.tab] = event.URL; in.last().Tab == at.tab {
			in.last().Expect.URL = pattern.OfAddress(event.URL)
		}
		if cmp.Or(r.Target, mainTarget) != mainTarget && len(r.Frame) == 0 {
			in.venues[event.URL] = at.movedTo(event.URL)
		}
	}
}
