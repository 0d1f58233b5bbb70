package action

import (
	"context"
	"strings"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
	"pillion/backend/internal/tab/snapshot"
)

func (a *Actor) setValue(ctx context.Context, step Step) error {
	element, f, err := a.enabledField(ctx, step)
	if err == nil && f.Kind != "select" {
		err = a.checkEditable(ctx, element, f)
	}
	switch value := step.value(); {
	case err != nil:
		return err
	case f.takesText() && !f.Readonly:
		return a.enter(ctx, element, f, value, script.SelectAll)
	case f.Kind == "picker":
		return a.pick(ctx, element, f, value)
	case f.Kind == "slider":
		return a.slide(ctx, element, f, value)
	case step.Op == SetValue && (f.Kind == "select" || element.Line.Role == "combobox"):
		return a.choose(ctx, element, f, value, step.Target.byValue)
	case step.Op == SetValue && f.Kind == "check":
		return a.switchTo(ctx, element, value)
	default:
		return notAField(element, step.Op)
	}
}

func (a *Actor) clear(ctx context.Context, step Step) error {
	step.Value = nil
	return a.setValue(ctx, step)
}

func (a *Actor) typeInto(ctx context.Context, step Step) error {
	element, f, err := a.enabledField(ctx, step)
	if err == nil {
		err = a.checkEditable(ctx, element, f)
	}
	switch {
	case err != nil:
		return err
	case f.Kind == "picker":
		return a.pick(ctx, element, f, step.value())
	case !f.takesText():
		return notAField(element, step.Op)
	}
	return a.enter(ctx, element, f, step.value(), script.AtEnd)
}

func (a *Actor) focus(ctx context.Context, step Step) error {
	element, err := a.resolve(ctx, step)
	if err != nil {
		return err
	}
	if err := a.checkInReach(ctx, element, element.Node); err != nil {
		return err
	}
	if err := a.begin(ctx, element.Document); err != nil {
		return err
	}
	if err := a.deliver(ctx, func() error { return giveFocus(ctx, element, element.Node, script.KeepCaret) }); err != nil {
		return err
	}
	a.verified(HasFocus, "")
	return a.settle(ctx)
}

func (a *Actor) takeKeyboard(ctx context.Context, element snapshot.Element, node page.Node, caret script.Caret) error {
	if err := a.begin(ctx, element.Document); err != nil {
		return err
	}
	return giveFocus(ctx, element, node, caret)
}

func giveFocus(ctx context.Context, element snapshot.Element, node page.Node, caret script.Caret) error {
	if took, err := element.Document.Engine().Focus(ctx, node, caret); err != nil || took {
		return err
	}
	return fault.New(fault.TargetDisabled,
		"%s does not take the keyboard focus, so nothing was typed. Click it, or choose another element.", element)
}

// entry is text on its way into a field. The caret says whether it replaces, appends or inserts.
type entry struct {
	*Actor
	element snapshot.Element
	// old is the field as it was before.
	old   field
	text  string
	caret script.Caret
}

func (e entry) replaces() bool { return e.caret == script.SelectAll }

func (e entry) engine() script.Engine { return e.element.Document.Engine() }

// enter writes text into a field of any kind, and reads it back.
func (a *Actor) enter(ctx context.Context, element snapshot.Element, f field, text string, caret script.Caret) error {
	e := entry{a, element, f, strings.ReplaceAll(text, "\r\n", "\n"), caret}
	if a.result.OnSecret = f.Secret(); f.Secret() {
		a.Redactor.Remember(e.text)
	}
	switch f.Kind {
	case "terminal":
		return e.intoTerminal(ctx)
	case "code":
		return e.intoCode(ctx)
	case "rich":
		return e.intoRichText(ctx)
	}
	return e.intoPlainField(ctx)
}
