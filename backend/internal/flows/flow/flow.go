// Package flow represents a job as plain data: its file, how steps that were done become one, and what a replay looks
// for and checks. Package tools replays it.
package flow

import (
	"maps"
	"slices"
	"strings"

	"pillion/backend/internal/base/fault"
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
	Tab    int     `json:"tab,omitzero"`
	URL    string  `json:"url,omitzero"`
	Target *Target `json:"target,omitzero"`
	Value  *string `json:"value,omitzero"`
	// Secret names a part of a saved sign-in.
	Secret string   `json:"secret,omitzero"`
	Files  []string `json:"files,omitempty"`
	// To is where a drag ends.
	To *Target `json:"to,omitzero"`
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
	Keys     = "keys"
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

// Navigates reports whether a step takes its tab elsewhere, whatever that shows.
func (s Step) Navigates() bool { return s.is("navigate back forward reload") }

// Commits reports whether repeating the step could do something twice.
func (s Step) Commits() bool {
	return !s.Navigates() && !s.is("wait wait_for hover scroll focus close extract snapshot screenshot files emulate mock")
}

func (s Step) is(ops string) bool { return slices.Contains(strings.Fields(ops), s.Op) }

// Names lists the parameters in order.
func (v Values) Names() []string { return slices.Sorted(maps.Keys(v)) }

// Start is the address that the flow opens first, or empty.
func (f Flow) Start() string {
	if index := slices.IndexFunc(f.Steps, func(s Step) bool { return s.Op == Navigate }); index >= 0 {
		return Plain(f.Steps[index].Fill(f.Params).URL)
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
			return nil, fault.New(fault.InvalidRequest, "The flow has no parameter %q. %s", name, f.takes())
		}
		values[own] = given[name]
	}
	for _, name := range f.Params.Names() {
		if _, has := values[name]; !has {
			return nil, fault.New(fault.InvalidRequest, "The parameter %q has no value. %s", name, f.takes())
		}
		if strings.TrimSpace(values[name]) == "" && f.chooses(name) {
			return nil, fault.New(fault.InvalidRequest, "The parameter %q is empty, and it chooses a page or an element. Give it a value.", name)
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
		if lettersOf(own) == lettersOf(name) {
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
	if s.Value != nil && d.Value != nil && s.Op != Ask && !s.is("press") {
		return Plain(*s.Value) == *d.Value
	}
	return s.Op == d.Op
}

// DoneBy reports whether a draft is a filled step, done on an element of the same name.
func (s Step) DoneBy(d Draft) bool {
	return s.ResembledBy(d) && (s.Target == nil || d.Sighted != nil && Matcher(s.Target.Words())(d.Sighted.Name))
}

// Asks reports whether the flow needs the person.
func (f Flow) Asks() bool {
	return slices.ContainsFunc(f.Steps, func(s Step) bool { return s.Op == Ask })
}
