package action

import (
	"context"
	"errors"
	"strings"
	"time"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/retry"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
	"pillion/backend/internal/tab/snapshot"
)

const (
	// coverTimeout lets a spinner or a closing dialog get out of the way.
	coverTimeout = 700 * time.Millisecond
	// scrollWays is how many scroll alignments the page script tries.
	scrollWays = 3
)

// spot is where the pointer reaches an element.
type spot struct {
	// local is in the element's frame, and global in the tab's viewport.
	local, global page.Point
	// unguarded is set in a frame without scripts, which cannot report a press and cannot move its target either.
	unguarded bool
}

// hitTest is a script's HitTest, with the document that its cover is in.
type hitTest struct {
	script.HitTest
	document *page.Document
}

// aim scrolls an element into view and returns a spot where nothing covers it, in its own frame or any ancestor frame.
func (a *Actor) aim(ctx context.Context, element snapshot.Element, mustBeEnabled bool) (found spot, err error) {
	d, alignment, above, hovered := element.Document, -1, false, map[page.Node]bool{}
	err = retry.Until(func() error { return a.letPass(ctx, above) }, func(waited time.Duration) (bool, error) {
		own, err := d.Engine().Aim(ctx, element.Node, mustBeEnabled, alignment)
		seen := hitTest{own, d}
		found = spot{local: seen.Point, global: seen.Point}
		if above = seen.Problem == "" && d.Frame.Parent != nil; above && err == nil {
			found.global, seen, err = throughFrames(ctx, d, seen.Point)
			alignment++
		}
		switch {
		case err != nil || seen.Problem == "":
			return true, err
		case seen.Problem == "gone":
			return true, page.ErrNodeGone
		case seen.Problem == "disabled":
			return true, a.disabled(element)
		case own.Holder != 0 && !hovered[own.Holder]:
			return false, a.hoverOnce(ctx, d, own.Holder, hovered)
		case waited > coverTimeout && (!above || alignment > scrollWays):
			return true, a.unreachable(ctx, element, seen)
		}
		return false, nil
	})
	return found, err
}

// hoverOnce moves the pointer onto what is around a hidden element, since many only appear then.
func (a *Actor) hoverOnce(ctx context.Context, d *page.Document, holder page.Node, hovered map[page.Node]bool) error {
	if holder == 0 || hovered[holder] {
		return nil
	}
	hovered[holder] = true
	seen, err := d.Engine().Aim(ctx, holder, false, -1)
	if err != nil || seen.Problem != "" {
		return err
	}
	place, err := d.Frame.ToViewport(ctx)
	if err == nil {
		err = a.baseline(ctx)
	}
	if err != nil {
		return err
	}
	return a.moveTo(ctx, place.Apply(seen.Point))
}

// checkInReach is aim for an op that uses the keyboard: the field must be in view, enabled and uncovered.
func (a *Actor) checkInReach(ctx context.Context, element snapshot.Element, field page.Node) error {
	state, err := StateOf(ctx, element)
	if err == nil && state.Disabled {
		err = a.disabled(element)
	}
	if err == nil {
		element.Node, err = element.Document.Engine().FaceOf(ctx, field)
	}
	if err == nil {
		_, err = a.aim(ctx, element, true)
	}
	return err
}

// letPass waits for a scroll to reach another process, or for the page to change.
func (a *Actor) letPass(ctx context.Context, scrolling bool) error {
	if !scrolling {
		return NextChange(ctx, a.page)
	}
	main, err := a.page.Main(ctx)
	if err != nil {
		return err
	}
	return main.Engine().Frame(ctx)
}

// throughFrames maps a point of a frame to the viewport, and checks it in each document on the way.
func throughFrames(ctx context.Context, d *page.Document, local page.Point) (page.Point, hitTest, error) {
	place, err := d.Frame.ToViewport(ctx)
	if errors.Is(err, page.ErrNodeGone) {
		return page.Point{}, hitTest{HitTest: script.HitTest{Problem: "hidden"}}, nil
	}
	global := place.Apply(local)
	for frame := d.Frame; frame.Parent != nil && err == nil; frame = frame.Parent {
		var owner page.Node
		var seen hitTest
		if seen.document, owner, err = frame.Owner(ctx); err != nil {
			break
		}
		if place, err = frame.Parent.ToViewport(ctx); err != nil {
			break
		}
		if seen.HitTest, err = seen.document.Engine().FrameCover(ctx, owner, place.Undo(global)); seen.Problem != "" {
			return global, seen, err
		}
	}
	return global, hitTest{}, err
}

func (a *Actor) disabled(element snapshot.Element) error {
	return fault.Advised(fault.TargetDisabled, fault.AwaitEnabled, "%s is disabled, %s.", element, a.notDone())
}

func (a *Actor) unreachable(ctx context.Context, element snapshot.Element, seen hitTest) error {
	switch {
	case seen.Problem == "hidden":
		return fault.New(fault.TargetNotFound, "%s is hidden, %s. Reveal it first, or take a snapshot.", element, a.notDone())
	case len(seen.Cover) == 0:
		return fault.New(fault.TargetNotFound,
			"%s lies outside the view and does not scroll into it, %s. "+
				"If it is in a closed menu or panel, open that; otherwise a person cannot reach it either.", element, a.notDone())
	}
	cover, err := a.View.Describe(ctx, seen.document, seen.Cover[len(seen.Cover)-1])
	if err != nil {
		return err
	}
	controls, err := a.View.Controls(ctx, cover)
	if err != nil {
		return err
	}
	advice := "Close it or wait for it to go, then try again."
	if len(controls) > 0 {
		advice = "Deal with it first; it holds:\n" + strings.Join(controls, "\n")
	}
	return fault.New(fault.TargetCovered, "%s is covered by %s, %s. %s", element, cover, a.notDone(), advice)
}
