// Package flow represents a job as plain data: its file, how steps that were done become one, and what a replay looks
// for and checks. Package replay runs it.
package flow

import (
	"maps"
	"slices"
	"strings"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/locator"
)

// Version is the file format's version.
const Version = 1

// Flow is one file. Every text in its steps is a template.
type Flow struct {
	Version int `json:"version"`
	// Params gives each parameter the value that it was recorded with, as an example.
	Params Values `json:"params,omitempty"`
	Steps  []Step `json:"steps"`
}

// Values maps parameter names to values.
type Values map[string]string

// Step is an action's op, a way to navigate, Ask, Close, WaitFor, or a tool's name without its prefix.
type Step struct {
	Op string `json:"op"`
	// Tab numbers the flow's tabs in the order of their opening. The first is 0.
	Tab    int              `json:"tab,omitzero"`
	URL    string           `json:"url,omitzero"`
	Target *locator.Locator `json:"target,omitzero"`
	Value  *string          `json:"value,omitzero"`
	// Secret names a part of a saved sign-in.
	Secret string   `json:"secret,omitzero"`
	Files  []string `json:"files,omitempty"`
	// To is where a drag ends.
	To *locator.Locator `json:"to,omitzero"`
	// With contains the tool's or the action's other arguments.
	With   map[string]any `json:"with,omitempty"`
	Expect Expect         `json:"expect,omitzero"`
}

// The ops that do not correspond to an action or a tool.
const (
	Navigate = "navigate"
	Ask      = "ask"
	Close    = "close"
	WaitFor  = "wait_for"
	Keys     = string(action.Keys)
)

// Expect is what followed a step when it was recorded.
type Expect struct {
	// URL is compared without its query.
	URL string `json:"url,omitzero"`
	// Status is an HTTP error that is expected here.
	Status int `json:"status,omitzero"`
	// Shows is a text of the page, or of a toast.
	Shows    string `json:"shows,omitzero"`
	Dialog   string `json:"dialog,omitzero"`
	Download string `json:"download,omitzero"`
	// Opens is the number of the tab that the step opens.
	Opens  int  `json:"opens,omitzero"`
	Closes bool `json:"closes,omitzero"`
	// FailedRequests is set when the page's own requests failed in the recording too.
	FailedRequests bool `json:"failedRequests,omitzero"`
}

// toolOps are the tools that a step may name, each with whether doing it twice does no harm.
var toolOps = map[string]bool{
	"extract": true, "screenshot": true, "snapshot": true, WaitFor: true, "files": true, "emulate": true, "mock": true,
	"eval": false, "clipboard": false, "cdp": false, "page_tool": false,
}

// Do is the step for an action's op.
func Do(op action.Op) Step { return Step{Op: string(op)} }

// Is reports whether the step is one of these actions.
func (s Step) Is(ops ...action.Op) bool { return slices.Contains(ops, action.Op(s.Op)) }

// Has reports whether the step is an action with any of these traits.
func (s Step) Has(traits action.Trait) bool { return action.Op(s.Op).Has(traits) }

// IsTool reports whether a tool carries the step out.
func (s Step) IsTool() bool {
	_, listed := toolOps[s.Op]
	return listed
}

// Navigates reports whether a step takes its tab elsewhere, whatever that shows.
func (s Step) Navigates() bool {
	return slices.Contains([]string{Navigate, "back", "forward", "reload"}, s.Op)
}

// Commits reports whether repeating the step could do something twice.
func (s Step) Commits() bool {
	return !s.Navigates() && s.Op != Close && !s.Has(action.Repeatable) && !toolOps[s.Op]
}

// Names lists the parameters in order.
func (v Values) Names() []string { return slices.Sorted(maps.Keys(v)) }

// Start is the address that the flow opens first, or empty.
func (f Flow) Start() string {
	if index := slices.IndexFunc(f.Steps, func(s Step) bool { return s.Op == Navigate }); index >= 0 {
		return pattern.Plain(f.Steps[index].Fill(f.Params).URL)
	}
	return ""
}

// Accept returns given under the flow's own spelling of the names. Every parameter needs a value, since using the
// recorded value would repeat the recorded job.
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
		if _, has := values[name]; !has {
			return nil, fault.Invalid("The parameter %q has no value. %s", name, f.takes())
		}
		if strings.TrimSpace(values[name]) == "" && f.chooses(name) {
			return nil, fault.Invalid("The parameter %q is empty, and it chooses a page or an element. Give it a value.", name)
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

// LastTab is the highest tab number that the steps before an index have opened.
func (f Flow) LastTab(index int) (last int) {
	for _, s := range f.Steps[:index] {
		last = max(last, s.Tab, s.Expect.Opens)
	}
	return last
}

// ResembledBy reports whether a draft is the same kind of step as a filled one, with the same value.
func (s Step) ResembledBy(d Draft) bool {
	if s.Value != nil && d.Value != nil && s.Op != Ask && !s.Is(action.PressKeys) {
		return pattern.Plain(*s.Value) == *d.Value
	}
	return s.Op == d.Op
}

// DoneBy reports whether a draft is a filled step, done on an element of the same name.
func (s Step) DoneBy(d Draft) bool {
	return s.ResembledBy(d) && (s.Target == nil || d.Recorded != nil && pattern.Matcher(s.Target.Words())(d.Recorded.Name))
}

// Asks reports whether the flow needs the person.
func (f Flow) Asks() bool {
	return slices.ContainsFunc(f.Steps, func(s Step) bool { return s.Op == Ask })
}
