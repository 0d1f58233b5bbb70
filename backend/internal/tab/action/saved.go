package action

import (
	"cmp"
	"context"
	"math"
	"slices"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
	"pillion/backend/internal/tab/snapshot"
)

// surfaces are the roles of elements on which it matters where the pointer is.
var surfaces = []string{"canvas", "image", "slider", "video", "application"}

// Sight describes an element for a flow. The point is kept for a surface, or for any element if exact is set.
func Sight(ctx context.Context, view *snapshot.View, element snapshot.Element, point *page.Point, exact bool) *flow.Sighting {
	if point == nil {
		return view.Sight(ctx, element)
	}
	element, err := Meant(ctx, view, element)
	if err != nil {
		return nil
	}
	seen := view.Sight(ctx, element)
	if seen == nil && exact {
		anchor, err := element.Document.Engine().AnchorOf(ctx, element.Node)
		if err == nil {
			element, err = view.Describe(ctx, element.Document, anchor)
		}
		if err != nil {
			return nil
		}
		seen = view.Sight(ctx, element)
	}
	if seen != nil && (exact || seen.Name == "" && !seen.Field && !slices.Contains([]string{"button", "link"}, seen.Role) || slices.Contains(surfaces, seen.Role)) {
		if seen.At = Within(ctx, element, *point); seen.At == nil {
			return nil
		}
	}
	return seen
}

// Meant returns the control that an element is part of, which is what a person means by pressing it.
func Meant(ctx context.Context, view *snapshot.View, element snapshot.Element) (snapshot.Element, error) {
	meant, err := element.Document.Engine().MeantBy(ctx, element.Node)
	if err != nil || meant == element.Node || meant == 0 {
		return element, err
	}
	return view.Describe(ctx, element.Document, meant)
}

// Within returns a point relative to an element's top left corner, or nil if the element is gone.
func Within(ctx context.Context, element snapshot.Element, point page.Point) []float64 {
	box, err := BoundsOf(ctx, element)
	if err != nil {
		return nil
	}
	return []float64{math.Round(point.X - box.X), math.Round(point.Y - box.Y)}
}

func (a *Actor) sight(ctx context.Context, element snapshot.Element, point *page.Point, exact bool) *flow.Sighting {
	if a.Replaying {
		return nil
	}
	return Sight(ctx, a.View, element, point, exact)
}

func (a *Actor) sightEnd(ctx context.Context, end dragEnd) *flow.Sighting {
	if end.at != nil && !a.Replaying {
		var err error
		if end.element, err = ElementAt(ctx, a.View, *end.at); err != nil {
			return nil
		}
	}
	return a.sight(ctx, end.element, end.at, true)
}

// locate turns a flow's targets into refs and points of the page as it is now.
func (a *Actor) locate(ctx context.Context, step Step) (_ Step, err error) {
	if step.SavedTo != nil {
		var end Target
		if end, err = a.findSaved(ctx, *step.SavedTo); err != nil {
			return step, fault.New(cmp.Or(fault.CodeOf(err), fault.TargetNotFound), "The drag's end: %s", fault.MessageOf(err))
		}
		step.To, step.ToPoint, step.Force = end.Ref, end.Point, true
	}
	if saved := step.Target.Saved; saved != nil {
		step.Target, err = a.findSaved(ctx, *saved)
		step.Force = true
	}
	return step, err
}

func (a *Actor) findSaved(ctx context.Context, saved flow.Target) (Target, error) {
	element, err := a.View.Locate(ctx, saved)
	if err != nil || saved.At == nil {
		return Target{Ref: element.Ref}, err
	}
	point, err := a.pointIn(ctx, element, saved.At)
	if fault.CodeOf(err) != "" {
		if err = element.Document.Engine().Reveal(ctx, element.Node, script.Nearest); err == nil {
			point, err = a.pointIn(ctx, element, saved.At)
		}
	}
	return Target{Point: &point}, err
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
	return point, fault.New(fault.TargetCovered, "At its recorded point within %s there is now %s.", element, hit)
}
