package action

import (
	"context"
	"slices"
	"strings"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/tab/snapshot"
)

// stateNow returns an element's line as it is now; ok is false when the element has gone.
func (a *Actor) stateNow(ctx context.Context, element snapshot.Element) (line snapshot.Line, ok bool, err error) {
	if a.leftPage() {
		return line, false, nil
	}
	current, err := a.View.Resolve(ctx, element.Ref, true)
	if err == nil {
		current, err = a.View.Describe(ctx, current.Document, current.Node)
	}
	if fault.CodeOf(err) == fault.StaleRef || snapshot.Changing(err) {
		return line, false, nil
	}
	if err != nil {
		return line, false, err
	}
	state, err := StateOf(ctx, current)
	return current.Line, state.Visible, err
}

// isOn returns whether a checkbox, switch, toggle button or the like is on; known is false for anything else.
func (a *Actor) isOn(ctx context.Context, element snapshot.Element) (on, known bool, err error) {
	state, err := element.Document.Engine().IsOn(ctx, element.Node)
	return state != nil && *state, state != nil, err
}

func (a *Actor) toggle(ctx context.Context, step Step) error {
	element, err := a.resolve(ctx, step)
	if err != nil {
		return err
	}
	return a.switchTo(ctx, element, step.value())
}

// switchTo turns a control on or off. An empty value toggles it.
func (a *Actor) switchTo(ctx context.Context, element snapshot.Element, value string) error {
	was, known, err := a.isOn(ctx, element)
	if err != nil {
		return err
	}
	if !known {
		return fault.Invalid("%s has no on and off state that could be checked. Use click.", element)
	}
	wanted := !was
	switch value = strings.ToLower(strings.TrimSpace(value)); {
	case slices.Contains([]string{"true", "on", "checked", "yes", "1"}, value):
		wanted = true
	case slices.Contains([]string{"false", "off", "unchecked", "no", "0"}, value):
		wanted = false
	case value != "":
		return fault.Invalid("%q is neither on nor off. Give true or false, or no value to switch it over.", value)
	}
	word := map[bool]string{true: "on", false: "off"}
	if was == wanted {
		a.verified(Already, word[was])
		return a.baseline(ctx)
	}
	a.found(Unchecked, "")
	if err := a.activate(ctx, element, Click); err != nil || a.leftPage() {
		return err
	}
	current, err := a.View.Resolve(ctx, element.Ref, true)
	if fault.CodeOf(err) == fault.StaleRef {
		a.found(Replaced, "")
		return nil
	}
	if err != nil {
		return err
	}
	now, _, err := a.isOn(ctx, current)
	if err != nil {
		return err
	}
	if now != wanted {
		return fault.New(fault.ValueRejected,
			"%s was clicked but is still %s. The page refused the change; take a snapshot to see why.", element, word[now])
	}
	a.verified(Now, word[now])
	return nil
}

func (a *Actor) expand(ctx context.Context, step Step) error {
	element, err := a.resolve(ctx, step)
	if err != nil {
		return err
	}
	wanted, other := "expanded", "collapsed"
	if step.Op == Collapse {
		wanted, other = other, wanted
	}
	line, _, err := a.stateNow(ctx, element)
	switch {
	case err != nil:
		return err
	case line.Has(wanted):
		a.verified(Already, wanted)
		return a.baseline(ctx)
	case !line.Has(other):
		return fault.Invalid("%s is neither expanded nor collapsed. Use click, or for a select, op select with a value.", element)
	}
	a.found(Unchecked, "")
	if err := a.activate(ctx, element, Click); err != nil {
		return err
	}
	line, there, err := a.stateNow(ctx, element)
	if err == nil && there && line.Has(other) {
		return fault.New(fault.ValueRejected,
			"%s was clicked but is still %s. Try its arrow or icon, or the arrow keys.", element, other)
	}
	if line.Has(wanted) {
		a.verified(Now, wanted)
	}
	return err
}
