package action

import (
	"cmp"
	"context"
	"math"
	"slices"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/stopwatch"
	"pillion/backend/internal/tab/locator"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
	"pillion/backend/internal/tab/snapshot"
)

// surfaces are the roles of elements on which it matters where the pointer is.
var surfaces = []string{"canvas", "image", "slider", "video", "application"}

// uniform are the roles of elements on which a click does the same everywhere.
var uniform = []string{"button", "link", "menuitem", "tab", "option", "textbox", "searchbox", "combobox", "heading"}

// Record describes an element for a later visit. The point is kept for a surface, or for any element if exact is set.
func Record(ctx context.Context, view *snapshot.View, element snapshot.Element, point *page.Point, exact bool) *locator.Recorded {
	if point == nil {
		return view.Record(ctx, element)
	}
	element, err := ResolveControl(ctx, view, element)
	if err != nil {
		return nil
	}
	seen := view.Record(ctx, element)
	if seen == nil && exact {
		anchor, err := element.Document.Engine().AnchorOf(ctx, element.Node)
		if err == nil {
			element, err = view.Describe(ctx, element.Document, anchor)
		}
		if err != nil {
			return nil
		}
		seen = view.Record(ctx, element)
	}
	if seen != nil && (exact || seen.Name == "" && !seen.Field &&
		!slices.Contains([]string{"button", "link"}, seen.Role) || slices.Contains(surfaces, seen.Role)) {
		if seen.At = Within(ctx, element, *point); seen.At == nil {
			return nil
		}
	}
	return seen
}

// ResolveControl returns the control that an element is part of, which is what a person means by pressing it.
func ResolveControl(ctx context.Context, view *snapshot.View, element snapshot.Element) (snapshot.Element, error) {
	control, err := element.Document.Engine().ResolveControl(ctx, element.Node)
	if err != nil || control == element.Node || control == 0 {
		return element, err
	}
	return view.Describe(ctx, element.Document, control)
}

// Within returns a point relative to an element's top left corner, or nil if the element is gone.
func Within(ctx context.Context, element snapshot.Element, point page.Point) []float64 {
	box, err := BoundsOf(ctx, element)
	if err != nil {
		return nil
	}
	return []float64{math.Round(point.X - box.X), math.Round(point.Y - box.Y)}
}

func (a *Actor) record(ctx context.Context, element snapshot.Element, point *page.Point, exact bool) *locator.Recorded {
	if a.Unread {
		return nil
	}
	defer stopwatch.Time(ctx, stopwatch.Describing)()
	return Record(ctx, a.View, element, point, exact)
}

func (a *Actor) recordEnd(ctx context.Context, end dragEnd) *locator.Recorded {
	if end.at != nil && !a.Unread {
		var err error
		if end.element, err = ElementAt(ctx, a.View, *end.at); err != nil {
			return nil
		}
	}
	return a.record(ctx, end.element, end.at, true)
}

// locate turns a step's locators into refs and points of the page as it is now.
func (a *Actor) locate(ctx context.Context, step Step) (_ Step, err error) {
	if end := (Target{Locator: step.ToLocator, Query: step.ToQuery}); end.Given() {
		if end, err = a.findLocated(ctx, end, step.Op); err != nil {
			return step, fault.New(cmp.Or(fault.CodeOf(err), fault.TargetNotFound), "The drag's end: %s", fault.MessageOf(err))
		}
		step.To, step.ToPoint, step.Force = end.Ref, end.Point, true
	}
	if step.Target.Locator != nil || step.Target.Query != nil {
		step.Target, err = a.findLocated(ctx, step.Target, step.Op)
		step.Force = true
	}
	return step, err
}

func (a *Actor) findLocated(ctx context.Context, wanted Target, op Op) (_ Target, err error) {
	defer stopwatch.Time(ctx, stopwatch.Finding)()
	var element snapshot.Element
	var at []float64
	if wanted.Query != nil {
		element, err = a.View.Only(ctx, *wanted.Query)
		at = wanted.Query.At
	} else {
		element, err = a.View.Locate(ctx, *wanted.Locator)
		if at = wanted.Locator.At; fault.CodeOf(err) == fault.TargetNotFound {
			a.hoverForHidden(ctx, *wanted.Locator)
		}
	}
	if err != nil || len(at) < 2 {
		return Target{Ref: element.Ref, byValue: wanted.Locator != nil && wanted.Locator.ByValue}, err
	}
	point, err := a.pointIn(ctx, element, at)
	if fault.CodeOf(err) != "" {
		if err = element.Document.Engine().Reveal(ctx, element.Node, script.Nearest); err == nil {
			point, err = a.pointIn(ctx, element, at)
		}
	}
	// An imported click has a point whatever its element, which may be narrower now.
	if fault.CodeOf(err) != "" && wanted.Locator != nil && op != Drag && slices.Contains(uniform, element.Line.Role) {
		return Target{Ref: element.Ref}, nil
	}
	return Target{Point: &point}, err
}

// hoverForHidden points at what is around a recorded element that is there but hidden, so that the next search finds it.
func (a *Actor) hoverForHidden(ctx context.Context, wanted locator.Locator) {
	if hidden, err := a.View.LocateHidden(ctx, wanted); err == nil {
		if seen, err := hidden.Document.Engine().Aim(ctx, hidden.Node, false, -1); err == nil {
			_ = a.hoverOnce(ctx, hidden.Document, seen.Holder, map[page.Node]bool{}) // The search's own error stands.
		}
	}
}

// pointIn refuses a point at which something other than the element would be pressed.
func (a *Actor) pointIn(ctx context.Context, element snapshot.Element, at []float64) (page.Point, error) {
	box, err := BoundsOf(ctx, element)
	point := page.Point{X: box.X + at[0], Y: box.Y + at[1]}
	if err != nil {
		return point, err
	}
	hit, err := ElementAt(ctx, a.View, point)
	if err != nil {
		return point, err
	}
	if hit.Document == element.Document && at[0] <= box.Width && at[1] <= box.Height {
		if found, err := hit.Document.Engine().Surroundings(ctx, hit.Node, element.Node); err != nil || found.Own == 0 {
			return point, err
		}
	}
	return point, fault.New(fault.TargetCovered, "At that point within %s there is now %s.", element, hit)
}
