package action

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/retry"
	"pillion/backend/internal/base/stopwatch"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
	"pillion/backend/internal/tab/snapshot"
)

const (
	// findTimeout is how long a described target may take to appear.
	findTimeout = 2 * time.Second
	// lookAgain is the longest polling interval, for changes that the DOM does not report.
	lookAgain = 150 * time.Millisecond
)

// resolve finds a step's target and records it in the result.
func (a *Actor) resolve(ctx context.Context, step Step) (element snapshot.Element, err error) {
	defer stopwatch.Time(ctx, stopwatch.Finding)()
	switch target := step.Target; {
	case target.Ref != "":
		// An earlier step of this call may have renamed its own target, as a counter does.
		again := slices.ContainsFunc(a.touched, func(e snapshot.Element) bool { return e.Ref == snapshot.CleanRef(target.Ref) })
		element, err = a.View.Resolve(ctx, target.Ref, step.Force || again || step.Op == Scroll)
		if err == nil && target.described() {
			err = a.checkDescribes(ctx, target.Description, element)
		}
	case target.described():
		element, err = a.find(ctx, target)
	default:
		element, err = ElementAt(ctx, a.View, *target.Point)
	}
	if err == nil {
		a.result.Element, a.result.Recorded = element, a.record(ctx, element, step.Target.Point, step.Op == Drag)
		err = a.Aimed(step, element)
	}
	return element, err
}

// checkDescribes verifies that a description given along with a ref matches that ref's element.
func (a *Actor) checkDescribes(ctx context.Context, wanted snapshot.Description, element snapshot.Element) error {
	line := element.Line
	if (wanted.Role == "" || snapshot.RoleName(wanted.Role) == line.Role) &&
		wanted.Placeholder+wanted.TestID+wanted.Selector == "" &&
		strings.Contains(strings.ToLower(line.Name), strings.ToLower(cmp.Or(wanted.Name, wanted.Label, wanted.Text))) {
		return nil
	}
	matches, err := a.View.Find(ctx, wanted)
	if err != nil || slices.ContainsFunc(matches, func(m snapshot.Match) bool {
		return m.Document == element.Document && m.Node == element.Node
	}) {
		return err
	}
	return fault.Invalid("The ref is %s, which %s does not describe. Give the ref alone, or the description alone; "+
		"text to enter goes in value.", element, wanted)
}

func (t Target) index() int {
	if t.Index == nil {
		return 0
	}
	return *t.Index
}

// withWidgets replaces each hidden native select among the matches with the custom widget that stands for it.
func withWidgets(ctx context.Context, matches []snapshot.Match) ([]snapshot.Match, error) {
	const looked = 8
	if len(visible(matches)) > 0 {
		return matches, nil
	}
	for i, match := range matches[:min(len(matches), looked)] {
		widget, err := match.Document.Engine().WidgetOver(ctx, match.Node)
		if err != nil {
			return nil, err
		}
		if widget != 0 {
			matches[i].Node, matches[i].Visible = widget, true
		}
	}
	return matches, nil
}

func visible(matches []snapshot.Match) []snapshot.Match {
	return slices.DeleteFunc(slices.Clone(matches), func(m snapshot.Match) bool { return !m.Visible })
}

// NextChange waits until the page may have changed.
func NextChange(ctx context.Context, p *page.Page) error {
	main, err := p.Main(ctx)
	waited := false
	if err == nil {
		waited, err = main.Engine().NextChange(ctx, lookAgain.Milliseconds())
	}
	if errors.Is(err, page.ErrDocumentGone) || err == nil && !waited {
		return retry.Sleep(ctx, lookAgain/5)
	}
	return err
}

// Changes is NextChange as a wait for retry.Until.
func Changes(ctx context.Context, p *page.Page) func() error {
	return func() error { return NextChange(ctx, p) }
}

func (a *Actor) find(ctx context.Context, target Target) (snapshot.Element, error) {
	var match snapshot.Match
	hovered := map[page.Node]bool{}
	if err := retry.Until(Changes(ctx, a.page), func(waited time.Duration) (bool, error) {
		matches, err := a.View.FindOnTop(ctx, target.Description, target.index())
		if err == nil {
			matches, err = withWidgets(ctx, matches)
		}
		switch shown := visible(matches); {
		case err != nil:
		case target.index() < len(shown) && (len(shown) == 1 || target.Index != nil):
			match = shown[target.index()]
		case len(matches) == 1 && len(shown) == 0 && waited <= findTimeout:
			var seen script.HitTest
			if seen, err = matches[0].Document.Engine().Aim(ctx, matches[0].Node, false, -1); err == nil {
				err = a.hoverOnce(ctx, matches[0].Document, seen.Holder, hovered)
			}
		// Several matches rarely become one, except while a view fades out.
		case waited > findTimeout, len(shown) > 1 && target.Index == nil && waited > findTimeout/4:
			err = a.noSingleMatch(ctx, target, matches)
		}
		return match.Visible, err
	}); err != nil {
		return snapshot.Element{}, err
	}
	return a.View.Describe(ctx, match.Document, match.Node)
}

func (a *Actor) noSingleMatch(ctx context.Context, target Target, matches []snapshot.Match) error {
	shown := visible(matches)
	if len(shown) > 0 {
		matches = shown
	}
	advice := ""
	if len(matches) == 0 && target.Role != "" && target.Description != (snapshot.Description{Role: target.Role}) {
		// Elements with the right role show which names the page uses.
		others, _ := a.View.Find(ctx, snapshot.Description{Role: target.Role})
		if list, err := a.View.List(ctx, visible(others)); err == nil && list != "" {
			advice = " With that role there are:\n" + list
		}
	}
	list, err := a.View.List(ctx, matches)
	switch {
	case err != nil:
		return err
	case len(matches) == 0:
		return fault.New(fault.TargetNotFound, "Nothing matches %s. Take a snapshot, or use query.%s", target.Description, advice)
	case len(shown) == 0:
		return fault.New(fault.TargetNotFound,
			"What matches %s is hidden. Reveal it first; if it appears on hover, use its ref or hover over its row.\n%s",
			target.Description, list)
	case target.Index != nil:
		return fault.New(fault.TargetNotFound, "%s has %d visible matches, so none has index %d. Choose from:\n%s",
			target.Description, len(shown), *target.Index, list)
	default:
		return fault.New(fault.TargetAmbiguous, "%s has %d visible matches. Use one's ref or index:\n%s",
			target.Description, len(shown), list)
	}
}

// ElementAt finds what is at a point of the viewport, inside frames too.
func ElementAt(ctx context.Context, view *snapshot.View, point page.Point) (snapshot.Element, error) {
	d, err := view.Page().Main(ctx)
	for err == nil {
		var place page.Transform
		var node page.Node
		if place, err = d.Frame.ToViewport(ctx); err == nil {
			node, err = d.Engine().ControlAt(ctx, place.Undo(point))
		}
		if err != nil {
			break
		}
		if node == 0 {
			return snapshot.Element{}, fault.New(fault.TargetNotFound,
				"x=%g y=%g is outside the viewport. Give CSS pixels from its top left, as a screenshot shows them.",
				point.X, point.Y)
		}
		inner := snapshot.FrameIn(ctx, d, node)
		if inner == nil {
			return view.Describe(ctx, d, node)
		}
		d = inner
	}
	return snapshot.Element{}, err
}

// StateOf returns an element's state; it is zero if the element is gone.
func StateOf(ctx context.Context, element snapshot.Element) (state script.State, err error) {
	if state, err = element.Document.Engine().StateOf(ctx, element.Node); snapshot.Changing(err) {
		return script.State{}, nil
	}
	return state, err
}

// BoundsOf returns an element's box in the tab's viewport.
func BoundsOf(ctx context.Context, element snapshot.Element) (page.Rect, error) {
	boxes, err := element.Document.Engine().BoundsOf(ctx, element.Node)
	if err != nil {
		return page.Rect{}, err
	}
	place, err := element.Document.Frame.ToViewport(ctx)
	return place.Bounds(boxes[0]), err
}
