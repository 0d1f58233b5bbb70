package action

import (
	"context"
	"strings"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/tab/script"
	"pillion/backend/internal/tab/snapshot"
)

func (a *Actor) selectText(ctx context.Context, step Step) error {
	element, err := a.resolve(ctx, step)
	if err != nil {
		return err
	}
	f, err := fieldAt(ctx, element.Document, element.Node)
	if err == nil {
		err = a.checkInReach(ctx, element, element.Node)
	}
	if err == nil {
		err = a.begin(ctx, element.Document)
	}
	if err != nil {
		return err
	}
	e := entry{Actor: a, element: element, old: f, text: step.value()}
	var selected script.Copied
	if err := a.deliver(ctx, func() (err error) {
		selected, err = e.selectWithin(ctx)
		return err
	}); err != nil {
		return err
	}
	switch {
	case !selected.Known:
		a.found(Unchecked, "")
	case e.text != "" && !strings.EqualFold(compact(selected.Text), compact(e.text)), selected.Text == "" && f.Kind == "none":
		return fault.New(fault.ValueRejected,
			"In %s, the selection became %s. The page may not let this text be selected.", element, f.shown(selected.Text))
	default:
		a.verified(Selected, f.shown(selected.Text))
	}
	return a.settle(ctx)
}

func (e entry) selectWithin(ctx context.Context) (script.Copied, error) {
	switch {
	case e.old.Kind == "code" && e.text == "":
		if err := giveFocus(ctx, e.element, e.old.Node, script.KeepCaret); err != nil {
			return script.Copied{}, err
		}
		return e.selectAll(ctx)
	case e.old.Kind == "code" || e.old.Kind == "terminal":
		return e.selectByDragging(ctx)
	}
	node := e.element.Node
	if e.old.Kind == "text" && e.element.Line.Role != "generic" {
		node = e.old.Node
	}
	selected, err := e.engine().SelectText(ctx, node, e.text)
	if err != nil {
		return script.Copied{}, err
	}
	if selected == nil {
		return script.Copied{}, e.textMissing()
	}
	return script.Copied{Text: *selected, Known: true}, nil
}

func (e entry) textMissing() error {
	e.result.Input = NotSent
	return fault.New(fault.TargetNotFound,
		"%s does not show the text %s, so nothing was selected. Check its spelling, or scroll to it first.", e.element,
		quote.Text(quote.Cut(e.text, 80)))
}

func (e entry) selectByDragging(ctx context.Context) (script.Copied, error) {
	ends, err := e.engine().SpanOf(ctx, e.old.Node, e.text)
	if err != nil {
		return script.Copied{}, err
	}
	if len(ends) == 0 {
		return script.Copied{}, e.textMissing()
	}
	place, err := e.element.Document.Frame.ToViewport(ctx)
	if err != nil {
		return script.Copied{}, err
	}
	held := &dragging{Actor: e.Actor, document: e.element.Document, at: place.Apply(ends[0])}
	if err := held.carry(ctx, func() error { return held.glide(ctx, place.Apply(ends[1]), 2) }); err != nil {
		return script.Copied{}, err
	}
	return e.engine().Copy(ctx, e.old.Node)
}

// IsEditor reports whether an element is a code editor or a terminal, whose text only WholeText can read.
func IsEditor(ctx context.Context, element snapshot.Element) (bool, error) {
	f, err := fieldAt(ctx, element.Document, element.Node)
	return f.Node == element.Node && (f.Kind == "code" || f.Kind == "terminal"), err
}

// WholeText reads an editor's document, or a terminal's screen, by selecting it. That takes the focus and moves the caret.
func (a *Actor) WholeText(ctx context.Context, element snapshot.Element) (whole script.Copied, err error) {
	_, err = a.run(ctx, Step{}, func(a *Actor, ctx context.Context, _ Step) error {
		f, err := fieldAt(ctx, element.Document, element.Node)
		if err == nil {
			err = a.checkInReach(ctx, element, f.Node)
		}
		if err == nil {
			err = giveFocus(ctx, element, f.Node, script.KeepCaret)
		}
		switch e := (entry{Actor: a, element: element, old: f}); {
		case err != nil:
		case f.Kind == "code":
			whole, err = e.wholeText(ctx)
		default:
			if whole, err = e.selectByDragging(ctx); fault.CodeOf(err) == fault.TargetNotFound {
				return nil
			}
		}
		return err
	})
	return whole, err
}
