package action

import (
	"context"
	"time"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/retry"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/snapshot"
)

// stillTimeout is how long to wait for a target to stop moving before pressing it anyway.
const stillTimeout = 3 * time.Second

type mouseEvent = page.MouseEvent

func (a *Actor) sendMouse(event mouseEvent, at page.Point) cdp.Reply[cdp.Empty] {
	event.X, event.Y, event.Modifiers = at.X, at.Y, a.held
	return a.page.SendMouse(event)
}

func (a *Actor) moveTo(ctx context.Context, at page.Point) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return handled(ctx, a.page, a.sendMouse(mouseEvent{Type: "mouseMoved", Button: "none"}, at))
}

// approach moves the pointer onto an element once it stops moving, and guards the press that follows.
func (a *Actor) approach(ctx context.Context, element snapshot.Element) (at spot, err error) {
	// Each try takes a frame of the page's.
	err = retry.Until(func() error { return nil }, func(waited time.Duration) (ready bool, err error) {
		if at, err = a.aim(ctx, element, true); err == nil {
			ready, err = a.moveOnto(ctx, element, &at, waited < stillTimeout)
		}
		if err == nil && !ready && waited > 2*stillTimeout {
			err = fault.New(fault.Timeout,
				"%s never stayed under the pointer, so nothing was clicked. Wait for the page to come to rest, then try again.",
				element)
		}
		return ready, err
	})
	return at, err
}

// moveOnto moves the pointer to a spot, and reports whether the element is still there.
func (a *Actor) moveOnto(ctx context.Context, element snapshot.Element, at *spot, wantStill bool) (bool, error) {
	d := element.Document
	// Before the pointer arrives, so that what hovering opens is part of the reply.
	if err := a.baseline(ctx); err != nil {
		return false, err
	}
	if err := d.Engine().Approach(ctx, element.Node); err != nil {
		return false, err
	}
	moved := a.sendMouse(mouseEvent{Type: "mouseMoved", Button: "none"}, at.global)
	verdict, err := d.Engine().Arm(ctx, element.Node, at.local, wantStill)
	if err == nil {
		err = handled(ctx, a.page, moved)
	}
	if at.unguarded = verdict == "unguarded"; at.unguarded && err == nil {
		// The browser routes input by what it last drew.
		verdict, err = "ready", a.letPass(ctx, true)
	}
	if err != nil || verdict != "ready" || d.Frame.Parent == nil {
		return verdict == "ready", err
	}
	now, seen, err := throughFrames(ctx, d, at.local)
	return seen.Problem == "" && (!wantStill || now == at.global), err
}

// activate clicks an element and waits for the effects.
func (a *Actor) activate(ctx context.Context, element snapshot.Element, op Op) error {
	if err := a.press(ctx, element, op); err != nil {
		return err
	}
	return a.settle(ctx)
}

func (a *Actor) click(ctx context.Context, step Step) error {
	element, err := a.resolve(ctx, step)
	if err != nil {
		return err
	}
	chooser := a.page.State().Chooser
	if step.Target.Point != nil {
		err = a.clickPoint(ctx, element, step)
	} else {
		err = a.activate(ctx, element, step.Op)
	}
	if opened := a.page.State().Chooser; err == nil && opened != nil && opened != chooser {
		a.verified(AsksForFiles, "")
		return a.page.ChooseFiles(ctx, opened.ID, nil)
	}
	return err
}

// clickPoint presses exactly at the given point, on whatever is there.
func (a *Actor) clickPoint(ctx context.Context, element snapshot.Element, step Step) error {
	state, err := StateOf(ctx, element)
	if err != nil {
		return err
	}
	if state.Disabled {
		return a.disabled(element)
	}
	if err := a.begin(ctx, element.Document); err != nil {
		return err
	}
	if err := a.moveTo(ctx, *step.Target.Point); err != nil {
		return err
	}
	if err := a.pressAt(ctx, *step.Target.Point, step.Op); err != nil {
		if a.result.Input == Unknown && endedByPage(err) {
			a.result.Input = Sent
		}
		return err
	}
	return a.settle(ctx)
}

func (a *Actor) hover(ctx context.Context, step Step) error {
	element, err := a.resolve(ctx, step)
	if err != nil {
		return err
	}
	var at spot
	if step.Target.Point != nil {
		at.global = *step.Target.Point
	} else if at, err = a.aim(ctx, element, false); err != nil {
		return err
	}
	if err := a.begin(ctx, element.Document); err != nil {
		return err
	}
	if err := a.deliver(ctx, func() error { return a.moveTo(ctx, at.global) }); err != nil {
		return err
	}
	return a.settle(ctx)
}
