package action

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
	"pillion/backend/internal/tab/snapshot"
)

// field is a form control or an editor.
type field script.Field

func fieldAt(ctx context.Context, d *page.Document, node page.Node) (field, error) {
	f, err := d.Engine().Field(ctx, node)
	return field(f), err
}

func (f field) takesText() bool {
	return slices.Contains([]string{"text", "rich", "code", "terminal"}, f.Kind)
}

// shown formats a value of this field for a reply.
func (f field) shown(value string) string {
	if f.Secret() && value != "" {
		value = redact.Mask
	}
	return quote.Text(quote.Cut(value, longestShown))
}

// enabledField resolves a step's target, and the field that it stands for.
func (a *Actor) enabledField(ctx context.Context, step Step) (element snapshot.Element, f field, err error) {
	if element, err = a.resolve(ctx, step); err == nil {
		f, err = fieldAt(ctx, element.Document, element.Node)
		a.result.OnSecret = f.Secret()
	}
	if err == nil && f.Disabled {
		err = a.disabled(element)
	}
	return element, f, err
}

// checkEditable refuses a field that is read-only or covered.
func (a *Actor) checkEditable(ctx context.Context, element snapshot.Element, f field) error {
	if f.Readonly && element.Line.Role != "combobox" {
		return fault.New(fault.TargetDisabled, "%s is read-only, so nothing was done. If it opens a picker, click it.", element)
	}
	return a.checkInReach(ctx, element, element.Node)
}

func rejected(element snapshot.Element, format string, args ...any) error {
	return fault.New(fault.ValueRejected, "%s did not take the value: %s", element, fmt.Sprintf(format, args...))
}

func notAField(element snapshot.Element, op Op) error {
	return fault.Advised(fault.InvalidRequest, fault.ClickAndType, "%s takes no text, so %s does not apply.", element, op)
}

func (a *Actor) checkValue(ctx context.Context, element snapshot.Element, f field, value string) error {
	why, err := element.Document.Engine().Objection(ctx, f.Node, value)
	if err != nil || why == "" {
		return err
	}
	return rejected(element, "%s. The old value stays.", why)
}

// readBack waits for the effects and reads the field again. A field that the input took away cannot be read.
func (a *Actor) readBack(ctx context.Context, element snapshot.Element, f field) (now field, readable bool, err error) {
	a.found(Unchecked, "")
	if err := a.settle(ctx); err != nil || a.leftPage() {
		return now, false, err
	}
	now, err = fieldAt(ctx, element.Document, f.Node)
	if errors.Is(err, page.ErrNodeGone) || err == nil && !now.Connected {
		a.found(Replaced, "")
		if heir, err := a.View.Resolve(ctx, element.Ref, true); err == nil {
			if drawn, err := fieldAt(ctx, heir.Document, heir.Node); err == nil && drawn.Kind == f.Kind {
				a.found(Redrawn, drawn.shown(drawn.Value))
			}
		}
		return now, false, nil
	}
	a.result.OnSecret = a.result.OnSecret || now.Secret()
	return now, err == nil, err
}
