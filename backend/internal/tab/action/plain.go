package action

import (
	"cmp"
	"context"
	"strings"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/tab/script"
)

// intoPlainField handles inputs and text areas, whose whole value is always known.
func (e entry) intoPlainField(ctx context.Context) error {
	// Typing may advance from box to box, so only a whole value is checked against the length limit beforehand.
	if e.replaces() || !e.old.Multiline && strings.Contains(e.text, "\n") {
		if err := e.checkValue(ctx, e.element, e.old, e.text); err != nil {
			return err
		}
	}
	if err := e.pressField(ctx); err != nil {
		return err
	}
	var now field
	var readable bool
	var err error
	if e.replaces() {
		now, readable, err = e.replaceWith(ctx, e.text)
	} else if err = e.takeKeyboard(ctx, e.element, e.old.Node, e.caret); err == nil {
		now, readable, err = e.write(ctx, e.typeText, e.text)
	}
	if !readable {
		return err
	}
	if e.accept(now) {
		return nil
	}
	if taken, err := e.wasTaken(ctx, now); taken || err != nil {
		return err
	}
	return e.refusePlain(ctx, now)
}

// wasTaken reports whether the page may have used text that its field no longer holds. Such text is never sent again.
func (e entry) wasTaken(ctx context.Context, now field) (bool, error) {
	intake, err := e.engine().Intake(ctx, e.old.Node, e.text, now.Value)
	if intake == script.Consumed {
		e.found(Consumed, now.shown(now.Value))
	}
	if intake == script.Unclear {
		err = fault.New(fault.OperationUncertain, "The page emptied %s and wrote something else, so it may have used the text "+
			"or refused it. It was not sent again; see what changed.", e.element)
	}
	return intake != script.Refused, err
}

// pressField clicks a one-line field before it is typed in, as a person would: that is what
// activates many suggestion lists.
func (e entry) pressField(ctx context.Context) error {
	if e.old.Multiline || e.old.Pressed || e.caret == script.KeepCaret || e.old.Password || e.text == "" {
		return nil
	}
	target := e.element
	face, err := e.engine().FaceOf(ctx, e.old.Node)
	if target.Node = face; err != nil || face != e.old.Node {
		return err // A widget's own surface may do anything when it is pressed.
	}
	return e.partway(e.press(ctx, target, Click))
}

// replaceWith enters a whole value at once, and then key by key if the page changed it.
func (e entry) replaceWith(ctx context.Context, value string) (now field, readable bool, err error) {
	attempt := func(send func(context.Context, string) error) {
		if readable, err = false, e.takeKeyboard(ctx, e.element, e.old.Node, script.SelectAll); err == nil {
			now, readable, err = e.write(ctx, send, value)
		}
	}
	attempt(e.overwrite)
	if readable && value == e.text && compareText(now, value, true) == differs {
		if taken, err := e.wasTaken(ctx, now); taken || err != nil {
			return now, false, err
		}
	}
	typable := !now.Multiline && value != "" && quote.Length(value) <= longestTyped
	if readable && now.Focused && typable && compareText(now, value, true) == differs {
		attempt(e.retype)
	}
	return now, readable, err
}

func (e entry) overwrite(ctx context.Context, value string) error {
	if value == "" {
		return e.pressNamed(ctx, "backspace")
	}
	if e.old.Kind == "rich" {
		return e.insert(ctx, value)
	}
	return e.compose(ctx, value)
}

func (e entry) retype(ctx context.Context, value string) error {
	if err := e.pressNamed(ctx, "backspace"); err != nil {
		return err
	}
	return e.typeText(ctx, value)
}

// write sends a value and reads the field back.
func (e entry) write(
	ctx context.Context, send func(context.Context, string) error, value string,
) (now field, readable bool, err error) {
	if err := e.deliver(ctx, func() error {
		if err := send(ctx, value); err != nil || !e.replaces() || e.old.Kind != "text" || e.element.Line.Role == "combobox" {
			return err
		}
		// A browser fires change only on blur, and blurring would close the field's suggestions.
		return e.follower.whileInPlace(ctx, func(ctx context.Context) error {
			return e.engine().Announce(ctx, e.old.Node, "change")
		})
	}); err != nil {
		return now, false, err
	}
	return e.readBack(ctx, e.element, e.old)
}

// accept reports whether the field's value is equivalent to what was entered, and records it if so.
func (e entry) accept(now field) bool {
	changed := now.Value != e.old.Value
	fit := compareText(now, e.text, e.replaces() || significant(e.old.Value) == "")
	if fit == masked && e.caret == script.AtEnd && isOtherNumber(now, e.old.Value+e.text) {
		fit = differs
	}
	switch {
	case fit == same && (e.caret != script.AtEnd || changed):
		e.verified(Now, now.shown(now.Value))
	case fit == masked && (e.replaces() || changed):
		e.verified(Reformatted, now.shown(now.Value))
	case !e.replaces() && !now.Focused && changed:
		e.found(FocusMovedOn, now.shown(now.Value))
	default:
		return false
	}
	return true
}

func (e entry) refusePlain(ctx context.Context, now field) error {
	why, err := e.engine().Objection(ctx, e.old.Node, e.old.Value+e.text)
	if err != nil {
		return err
	}
	if why == "" || e.replaces() {
		why = madeIt(now, e.text)
	}
	next := cmp.Or(decimalsAdvice(now, e.text), "give a value in the form that the field asks for")
	if now.Value == e.old.Value {
		return rejected(e.element, "%s. The old value stays; %s.", why, next)
	}
	e.caret = script.SelectAll
	restored, readable, err := e.replaceWith(ctx, e.old.Value)
	switch {
	case !readable:
		return cmp.Or(err, rejected(e.element, "%s. It then left the page; take a snapshot.", why))
	case restored.Value != e.old.Value:
		return rejected(e.element, "%s. Its old value could not be put back, and it holds %s; %s.",
			why, restored.shown(restored.Value), next)
	}
	return rejected(e.element, "%s. It was set back, and holds %s; %s.", why, restored.shown(restored.Value), next)
}
