// Package flow represents a job as plain data: its file, how steps that were done become one, and what a replay looks
// for and checks. Package replay runs it.
package flow

import (
	"reflect"
	"slices"
	"strings"

	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/evidence"
	"pillion/backend/internal/tab/locator"
)

// Version is the file format's version.
const Version = 3

// Flow is one file. Every text in its steps is a template.
type Flow struct {
	Version int    `json:"version"`
	By      Author `json:"by,omitzero"`
	// Place is where it was made, and so whose sign-ins it runs with.
	Place
	// Params gives each parameter the value that it was recorded with, as an example.
	Params Values `json:"params,omitempty"`
	// Optional names those that may be empty.
	Optional []string `json:"optional,omitempty"`
	Steps    []Step   `json:"steps"`
}

// Author says who made a flow.
type Author string

// The authors. A file that names none is the person's.
const (
	ByPerson Author = ""
	ByAgent  Author = "agent"
	// ByBoth is for a flow that one has made and the other has changed.
	ByBoth Author = "both"
)

// ChangedBy returns the flow once an author has had a hand in it.
func (f Flow) ChangedBy(author Author) Flow {
	if f.By != author {
		f.By = ByBoth
	}
	return f
}

// Vouches reports whether a step, with these values, is just what the person recorded.
func (f Flow) Vouches(index int, values Values) bool {
	return f.By == ByPerson &&
		!slices.ContainsFunc(f.Steps[index].Uses(), func(name string) bool { return values[name] != f.Params[name] })
}

// Place is a browser or profile, and perhaps a context in it.
type Place struct {
	Browser string `json:"browser,omitzero"`
	Context string `json:"context,omitzero"`
}

// PrivateContext is the context of the person's private tabs.
const PrivateContext = "private"

// PlaceOf returns where a tab is.
func PlaceOf(tab *browser.Tab) Place { return Place{tab.Browser, tab.ContextName} }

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
	// Imported is set on a text that may be a password, since its field has not been seen.
	Imported bool `json:"imported,omitzero"`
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
	// Writes are its requests that the site took, each a method and an address.
	Writes []string `json:"writes,omitempty"`
	// Appears is a text that the step brings about, and Gone one that it takes away.
	Appears string `json:"appears,omitzero"`
	Gone    string `json:"gone,omitzero"`
	// Allows are the warnings and the invalid fields that the recording had too.
	Allows []string `json:"allows,omitempty"`
	// Unproven is set when nothing followed that could show that the step worked.
	Unproven bool `json:"unproven,omitzero"`
	// Shows is a text of the page or of a toast, new or not.
	Shows    string `json:"shows,omitzero"`
	Dialog   string `json:"dialog,omitzero"`
	Download string `json:"download,omitzero"`
	// Opens is the number of the tab that the step opens.
	Opens  int  `json:"opens,omitzero"`
	Closes bool `json:"closes,omitzero"`
	// FailedRequests is set when the page's own requests failed in the recording too.
	FailedRequests bool `json:"failedRequests,omitzero"`
}

func (e Expect) isEmpty() bool { return reflect.ValueOf(e).IsZero() }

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

// EntersNothing reports whether a filled step has no text or file left to enter. Emptying a field is something.
func (s Step) EntersNothing() bool {
	if s.Is(action.Upload) {
		return strings.Join(s.Files, "") == ""
	}
	return s.Value != nil && *s.Value == "" && s.With["keys"] == nil &&
		s.Is(action.Type, action.Keys, action.Select, action.Toggle)
}

// Start is the address that the flow opens first, or empty.
func (f Flow) Start() string {
	if index := slices.IndexFunc(f.Steps, func(s Step) bool { return s.Op == Navigate }); index >= 0 {
		return pattern.Plain(f.Steps[index].Fill(f.Params).URL)
	}
	return ""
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
	return s.ResembledBy(d) && (s.Target == nil || s.sameTarget(d))
}

func (s Step) sameTarget(d Draft) bool {
	return s.Target != nil && d.Recorded != nil && pattern.Matcher(s.Target.Words())(d.Recorded.Name)
}

// HasWrite reports whether a write is among those of a filled step.
func (e Expect) HasWrite(w evidence.Write) bool {
	return slices.ContainsFunc(e.Writes, func(recorded string) bool {
		method, address, _ := SplitWrite(recorded)
		return method == w.Method && pattern.SameAddress(address, w.URL)
	})
}

// Asks reports whether the flow needs the person.
func (f Flow) Asks() bool {
	return slices.ContainsFunc(f.Steps, func(s Step) bool { return s.Op == Ask })
}
