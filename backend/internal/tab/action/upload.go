package action

import (
	"cmp"
	"context"
	"errors"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/snapshot"
)

func (a *Actor) upload(ctx context.Context, step Step) error {
	if err := a.page.CheckUpload(step.Files); err != nil {
		return err
	}
	element, f, err := a.enabledField(ctx, step)
	if err != nil {
		return err
	}
	chooser := &page.Chooser{Document: element.Document, Input: f.Node, Multiple: f.Multiple}
	if f.Kind == "file" {
		err = a.begin(ctx, element.Document)
	} else {
		chooser, err = a.openChooser(ctx, element)
	}
	if err != nil {
		return err
	}
	paths := step.Files
	if err := chooser.Document.Engine().ExpectFiles(ctx, chooser.Input); err != nil {
		return err
	}
	if len(paths) > 1 && !chooser.Multiple {
		if chooser.ID != 0 {
			err = a.page.ChooseFiles(ctx, chooser.ID, nil)
		}
		return cmp.Or(err, rejected(element, "it takes one file, and %d were given. Upload them one at a time.", len(paths)))
	}
	if err := a.deliver(ctx, func() error {
		if chooser.ID != 0 {
			return a.page.ChooseFiles(ctx, chooser.ID, paths)
		}
		return chooser.Document.SetFiles(ctx, chooser.Input, paths)
	}); err != nil {
		if a.result.Input == Unknown && fault.CodeOf(err) == fault.DialogOpen {
			a.result.Input = Sent
		}
		return err
	}
	a.found(Unchecked, "")
	if err := a.settle(ctx); err != nil || a.leftPage() {
		return err
	}
	names, err := chooser.Document.Engine().ReceivedFiles(ctx, chooser.Input)
	if snapshot.Changing(err) {
		a.found(Replaced, "")
		return nil
	} else if err != nil {
		return err
	}
	if len(names) < len(paths) {
		return fault.New(fault.ValueRejected,
			"The page received %d of the %d files: the browser could not open the rest. Try a copy with a plain name.",
			len(names), len(paths))
	}
	a.verified(ReceivedFiles, quoted(names))
	return nil
}

func (a *Actor) openChooser(ctx context.Context, element snapshot.Element) (*page.Chooser, error) {
	earlier := a.page.State()
	if err := a.partway(a.press(ctx, element, Click)); err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, findTimeout)
	defer cancel()
	state, err := a.page.Await(limited, func(s page.State) bool {
		return s.Chooser != nil && s.Chooser != earlier.Chooser || s.Asked != earlier.Asked
	})
	if err == nil && state.Asked != earlier.Asked {
		return nil, fault.New(fault.TargetNotFound, "%s was clicked but opens no file input, so nothing was uploaded.", element)
	}
	if !errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil {
		return state.Chooser, err
	}
	return nil, fault.New(fault.TargetNotFound, "%s was clicked but asked for no file, so nothing was uploaded. "+
		"Use the page's file input, or the button that opens it.", element)
}
