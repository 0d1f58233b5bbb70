package action

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/signin"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/snapshot"
)

// Special refs.
const (
	DialogRef = "dialog"
	PageRef   = "page"
)

// Target says which element a step is for, in one of three ways.
type Target struct {
	Ref string
	snapshot.Description
	// Index picks among a description's visible matches.
	Index *int
	Point *page.Point
	// Saved is a flow's target, which takes the place of the others.
	Saved *flow.Target
}

// Given reports whether the target names anything.
func (t Target) Given() bool { return t.Ref != "" || t.described() || t.Point != nil }

// Words returns the human-readable name of a described target.
func (t Target) Words() string { return cmp.Or(t.Name, t.Label, t.Text, t.Placeholder) }

func (t Target) described() bool { return t.Description != snapshot.Description{} }

// Step is one op on one target.
type Step struct {
	Op     string
	Target Target
	Value  *string
	// Secret names the part of a saved sign-in that takes the place of Value.
	Secret signin.Reference
	// A drag passes Via, and ends at ToPoint or on the ref To: at its middle, or where Drop says.
	To      string
	Drop    string
	ToPoint *page.Point
	Via     []page.Point
	// SavedTo is where a flow's drag ends.
	SavedTo *flow.Target
	// Modifiers are the protocol's bits for the keys that are held during a click or drag.
	Modifiers int64
	// Files are absolute paths that the file rules have allowed.
	Files []string
	Force bool
	// Chords are the keys to press, after any text in Value has been typed.
	Chords []Chord
}

// AnswersDialog reports whether the step is for a dialog, which needs no working page.
func (s Step) AnswersDialog() bool { return s.Op == "accept" || s.Op == "dismiss" }

func (s Step) is(ops string) bool { return slices.Contains(strings.Fields(ops), s.Op) }

func invalid(format string, args ...any) error {
	return fault.New(fault.InvalidRequest, format, args...)
}

// Check finds what is wrong with a step before any step of its call runs. The tool's schema has checked Op.
func (s Step) Check() error {
	switch {
	case s.AnswersDialog() && s.Target.Given() && s.Target.Ref != DialogRef, !s.AnswersDialog() && s.Target.Ref == DialogRef:
		return invalid(`The ops accept and dismiss go with ref "dialog", and no other does. For a dialog that is part of the page, click its button.`)
	case s.Target.Ref == PageRef && !s.is("scroll press"):
		return invalid(`The ref "page" is only for scroll and press. Give %s an element.`, s.Op)
	case !s.Target.Given() && !s.is("scroll press wait accept dismiss"):
		return invalid("The op %s needs a target: a ref, a description such as role and name, or x and y.", s.Op)
	case s.Secret.Given() && s.value() != "":
		return invalid("Give value or secret, and not both.")
	case s.Secret.Given() && s.is("set_value type"):
	case s.Value == nil && s.Op == "set_value", s.Op == "type" && s.value() == "":
		return invalid("The op %s needs a value. To empty a field, use clear.", s.Op)
	case s.Op == "press" && len(s.Chords) == 0:
		return invalid(`The op press needs keys in value, such as "enter" or "ctrl+a".`)
	case s.Op == "drag" && (s.To == "") == (s.ToPoint == nil):
		return invalid("The op drag needs either to, the ref to drop on, or toX and toY.")
	case s.Op == "upload" && len(s.Files) == 0:
		return invalid("The op upload needs files, a list of paths.")
	}
	var err error
	switch s.Op {
	case "scroll":
		_, err = parseScroll(s.value())
	case "wait":
		_, err = s.waitTime()
	}
	return cmp.Or(err, s.checkNothingIgnored())
}

// checkNothingIgnored refuses a parameter that the op would not use, since the caller expects it to have an effect.
func (s Step) checkNothingIgnored() error {
	target := s.Target
	if target.Point != nil && (target.Ref != "" || target.described()) {
		return invalid("x and y are a target of their own, so beside a ref or a description they would be ignored. Give one or the other; a drag ends at toX and toY.")
	}
	for _, parameter := range []struct {
		name        string
		given, used bool
		goesWith    string
	}{
		{"value", s.value() != "", !s.is("click double_click right_click hover focus clear expand collapse drag upload dismiss"), "ops such as set_value, select and press"},
		{"secret", s.Secret.Given(), s.is("set_value type"), "set_value"},
		{"to", s.To != "", s.Op == "drag", "drag"},
		{"toX and toY", s.ToPoint != nil, s.Op == "drag", "drag"},
		{"via", len(s.Via) > 0, s.Op == "drag", "drag"},
		{"drop", s.Drop != "", s.To != "", "a drag to a ref"},
		{"modifiers", s.Modifiers != 0, s.is("click double_click right_click drag"), "clicks and drag; press takes them in its keys"},
		{"files", len(s.Files) > 0, s.Op == "upload", "upload"},
		{"index", target.Index != nil && *target.Index > 0, target.described() && target.Ref == "", "a description, such as role and name"},
		{"x and y", target.Point != nil, s.Op != "wait", "ops that act"},
	} {
		if parameter.given && !parameter.used {
			return invalid("This %s would ignore %s, which goes with %s. Leave it out, or change the op.", s.Op, parameter.name, parameter.goesWith)
		}
	}
	return nil
}

const (
	targetWait  = 10 * time.Second
	longestWait = 30 * time.Second
)

// waitTime is the duration of a wait, or its timeout if it has a target.
func (s Step) waitTime() (time.Duration, error) {
	if s.value() == "" && s.Target.Given() {
		return targetWait, nil
	}
	milliseconds, err := strconv.Atoi(strings.TrimSpace(strings.TrimSuffix(s.value(), "ms")))
	if err != nil || milliseconds < 0 || int64(milliseconds) > longestWait.Milliseconds() {
		return 0, invalid("The op wait needs a target to become visible, or in value up to %d milliseconds.", longestWait.Milliseconds())
	}
	return time.Duration(milliseconds) * time.Millisecond, nil
}

// Waits is how long the step plans to wait.
func (s Step) Waits() (longest time.Duration) {
	if s.Op == "wait" {
		longest, _ = s.waitTime() // Check has already validated it.
	}
	return longest
}

func (s Step) value() string {
	if s.Value == nil {
		return ""
	}
	return *s.Value
}
