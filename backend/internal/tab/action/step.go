package action

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/signin"
	"pillion/backend/internal/tab/locator"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/snapshot"
)

// Special refs.
const (
	DialogRef = "dialog"
	PageRef   = "page"
)

// Target says which element a step is for, in one of five ways.
type Target struct {
	Ref string
	snapshot.Description
	// Index picks among a description's visible matches.
	Index *int
	Point *page.Point
	// Locator or Query takes the place of the others, once it has been found.
	Locator *locator.Locator
	Query   *locator.Query
	// byValue is kept from the Locator that was found.
	byValue bool
}

// Given reports whether the target names anything.
func (t Target) Given() bool {
	return t.Ref != "" || t.described() || t.Point != nil || t.Locator != nil || t.Query != nil
}

// Words returns the human-readable name of a described target.
func (t Target) Words() string {
	if t.Query != nil {
		return t.Query.String()
	}
	return cmp.Or(t.Name, t.Label, t.Text, t.Placeholder)
}

func (t Target) described() bool { return t.Description != snapshot.Description{} }

// Step is one op on one target.
type Step struct {
	Op     Op
	Target Target
	Value  *string
	// Secret names the part of a saved sign-in that takes the place of Value.
	Secret signin.Reference
	// A drag passes Via, and ends at ToPoint or on the ref To: at its middle, or where Drop says.
	To      string
	Drop    string
	ToPoint *page.Point
	Via     []page.Point
	// ToLocator or ToQuery takes the place of To or ToPoint.
	ToLocator *locator.Locator
	ToQuery   *locator.Query
	// Modifiers are the protocol's bits for the keys that are held during a click or drag.
	Modifiers int64
	// Files are paths. An Actor takes only absolute ones that the file rules have allowed.
	Files []string
	Force bool
	// Chords are the keys to press, after any text in Value has been typed.
	Chords []Chord
}

// AnswersDialog reports whether the step is for a dialog, which needs no working page.
func (s Step) AnswersDialog() bool { return s.Op.Has(OnDialog) }

// Check finds what is wrong with a step before any step of its call runs.
func (s Step) Check() error {
	switch {
	case s.Op.row().run == nil:
		return fault.Invalid("There is no op %q.", s.Op)
	case s.AnswersDialog() && s.Target.Given() && s.Target.Ref != DialogRef, !s.AnswersDialog() && s.Target.Ref == DialogRef:
		return fault.Invalid(`The ops accept and dismiss go with ref "dialog", and no other does. ` +
			`For a dialog that is part of the page, click its button.`)
	case s.Target.Ref == PageRef && !s.Op.Has(OnPage):
		return fault.Invalid(`The ref "page" is only for scroll and press. Give %s an element.`, s.Op)
	case !s.Target.Given() && !s.Op.Has(MayLackTarget):
		return fault.Invalid("The op %s needs a target: a ref, a description such as role and name, or x and y.", s.Op)
	case s.Secret.Given() && s.value() != "":
		return fault.Invalid("Give value or secret, and not both.")
	}
	if check := s.Op.row().check; check != nil {
		return cmp.Or(check(s), s.checkNothingIgnored())
	}
	return s.checkNothingIgnored()
}

func unless(holds bool, format string, args ...any) error {
	if holds {
		return nil
	}
	return fault.Invalid(format, args...)
}

func (s Step) checkText() error {
	given := s.Secret.Given() || s.value() != "" || s.Op == SetValue && s.Value != nil
	return unless(given, "The op %s needs a value. To empty a field, use clear.", s.Op)
}

func (s Step) checkPress() error {
	return unless(len(s.Chords) > 0, `The op press needs keys in value, such as "enter" or "ctrl+a".`)
}

func (s Step) checkKeys() error {
	return unless(s.value() != "" || len(s.Chords) > 0, "Give text to type, keys to press, or both.")
}

func (s Step) toElement() bool { return s.To != "" || s.ToLocator != nil || s.ToQuery != nil }

func (s Step) checkDrag() error {
	return unless(s.toElement() != (s.ToPoint != nil),
		"The op drag needs either to, the ref to drop on, or toX and toY.")
}

func (s Step) checkUpload() error {
	return unless(len(s.Files) > 0, "The op upload needs files, a list of paths.")
}

func (s Step) checkScroll() error {
	_, err := parseScroll(s.value())
	return err
}

func (s Step) checkWait() error {
	_, err := s.waitTime()
	return err
}

// checkNothingIgnored refuses a parameter that the op would not use, since the caller expects it to have an effect.
func (s Step) checkNothingIgnored() error {
	target, toElement := s.Target, s.toElement()
	if target.Point != nil && (target.Ref != "" || target.Locator != nil || target.described()) {
		return fault.Invalid(
			"x and y are a target of their own, so beside a ref or a description they would be ignored. " +
				"Give one or the other; a drag ends at toX and toY.")
	}
	for _, parameter := range []struct {
		name        string
		given, used bool
		goesWith    string
	}{
		{"value", s.value() != "", s.Op.Has(TakesText | TakesCommand), "ops such as set_value, select and press"},
		{"secret", s.Secret.Given(), s.Op.Has(TakesSecret), "set_value"},
		{"to", toElement, s.Op == Drag, "drag"},
		{"toX and toY", s.ToPoint != nil, s.Op == Drag, "drag"},
		{"via", len(s.Via) > 0, s.Op == Drag, "drag"},
		{"drop", s.Drop != "", toElement, "a drag to a ref"},
		{"modifiers", s.Modifiers != 0, s.Op.Has(TakesModifiers), "clicks and drag; press takes them in its keys"},
		{"files", len(s.Files) > 0, s.Op == Upload, "upload"},
		{"index", target.Index != nil && *target.Index > 0, target.described() && target.Ref == "",
			"a description, such as role and name"},
		{"x and y", target.Point != nil, s.Op != Wait, "ops that act"},
	} {
		if parameter.given && !parameter.used {
			return fault.Invalid("This %s would ignore %s, which goes with %s. Leave it out, or change the op.",
				s.Op, parameter.name, parameter.goesWith)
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
		return 0, fault.Invalid("The op wait needs a target to become visible, or in value up to %d milliseconds.",
			longestWait.Milliseconds())
	}
	return time.Duration(milliseconds) * time.Millisecond, nil
}

// Waits is how long the step plans to wait.
func (s Step) Waits() (longest time.Duration) {
	if s.Op == Wait {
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

// Entered is the text that the step gives the page, as a value or key by key.
func (s Step) Entered() (text string) {
	if s.Op == SetValue || s.Op == Type || s.Op == Keys || s.Op == Accept || s.Op == Select {
		text = s.value()
	}
	for _, chord := range s.Chords {
		if chord.modifiers&^shift == 0 {
			text += chord.key.text
		}
	}
	return text
}

// Pastes reports whether the step gives the page what is on the clipboard.
func (s Step) Pastes() bool {
	return slices.ContainsFunc(s.Chords, func(chord Chord) bool { return chord.editCommand() == "paste" })
}

// choice names the step's keys, option or files. Keys that type are left out, as all typed text is, since it may be private.
func (s Step) choice() string {
	var names []string
	for _, chord := range s.Chords {
		if chord.key.code == "Space" {
			chord.key.name = chord.key.code
		}
		if chord.modifiers&^shift != 0 || len(chord.key.name) > 1 {
			names = append(names, chord.String())
		}
	}
	for _, path := range s.Files {
		names = append(names, filepath.Base(path))
	}
	if s.Op == Select {
		names = append(names, s.value())
	}
	return strings.Join(slices.Compact(names), ", ")
}
