package action

import (
	"context"
	"math"
	"regexp"
	"strconv"
	"strings"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
	"pillion/backend/internal/tab/snapshot"
)

// wheelPage is how far the wheel turns for one page of something that scrolls by script.
const wheelPage = 600

type scrolling struct {
	axis          script.Axis
	pages, pixels float64
}

var scrollValue = regexp.MustCompile(`^(up|down|left|right|top|bottom)?[ :]*(?:([-+]?\d+(?:\.\d+)?) *(?:px)?)?$`)

func parseScroll(value string) (scrolling, error) {
	parts := scrollValue.FindStringSubmatch(strings.ToLower(strings.TrimSpace(value)))
	if parts == nil {
		return scrolling{}, fault.Invalid(
			`%q is no way to scroll. Use up, down, left, right, top, bottom, or pixels such as "600" or "up 300".`, value)
	}
	way, sign := scrolling{axis: script.Down}, 1.0
	if parts[1] == "left" || parts[1] == "right" {
		way.axis = script.Across
	}
	if parts[1] == "up" || parts[1] == "left" || parts[1] == "top" {
		sign = -1
	}
	switch pixels, _ := strconv.ParseFloat(parts[2], 64); {
	case parts[1] == "top" || parts[1] == "bottom":
		way.pixels = sign * math.MaxInt32 / 16
	case parts[2] == "":
		way.pages = sign
	default:
		way.pixels = sign * pixels
	}
	return way, nil
}

func (a *Actor) scroll(ctx context.Context, step Step) error {
	way, err := parseScroll(step.value())
	if err != nil {
		return err
	}
	var element snapshot.Element
	if step.Target.Given() && step.Target.Ref != PageRef {
		element, err = a.resolve(ctx, step)
	} else if err = a.Aimed(step, element); err == nil {
		element.Document, err = a.page.Main(ctx)
	}
	if err != nil {
		return err
	}
	if element.Line.Role == "iframe" {
		if inner := snapshot.FrameIn(ctx, element.Document, element.Node); inner != nil {
			element = snapshot.Element{Document: inner}
		}
	}
	d := element.Document
	if err := a.begin(ctx, d); err != nil {
		return err
	}
	var scrolled script.Scrolled
	if err := a.deliver(ctx, func() (err error) {
		scrolled, err = d.Engine().ScrollBy(ctx, element.Node, way.axis, way.pages, way.pixels, step.value() == "")
		return err
	}); err != nil {
		return err
	}
	a.result.MovedView = scrolled.Moved && (scrolled.Page || scrolled.Revealed)
	switch {
	case scrolled.Revealed:
		a.verified(InView, "")
	case scrolled.Moved:
		a.verified(ScrolledTo, scrolled.Position)
	case scrolled.Scrollable:
		a.verified(AtScrollEnd, scrolled.Position)
	default:
		a.result.Input = NotSent // Nothing scrolled, so the wheel event is the only input.
		a.found(TurnedWheel, "")
		if err := a.turnWheel(ctx, element, step.Target.Point, way); err != nil {
			return err
		}
	}
	return a.settle(ctx)
}

// turnWheel handles maps, canvases and lists that scroll by script.
func (a *Actor) turnWheel(ctx context.Context, element snapshot.Element, point *page.Point, way scrolling) error {
	var at spot
	var err error
	switch {
	case point != nil:
		at.global = *point
	case element.Node != 0:
		at, err = a.aim(ctx, element, false)
	default:
		at.global, err = middleOf(ctx, element.Document)
	}
	if err != nil {
		return err
	}
	event := mouseEvent{Type: "mouseWheel", DeltaY: max(-10*wheelPage, min(10*wheelPage, way.pixels+way.pages*wheelPage))}
	if way.axis == script.Across {
		event.DeltaX, event.DeltaY = event.DeltaY, 0
	}
	return a.deliver(ctx, func() error { return handled(ctx, a.page, a.sendMouse(event, at.global)) })
}

func middleOf(ctx context.Context, d *page.Document) (page.Point, error) {
	shown, err := d.Engine().Layout(ctx)
	if err != nil {
		return page.Point{}, err
	}
	place, err := d.Frame.ToViewport(ctx)
	return place.Apply(page.Point{X: shown.View.Width / 2, Y: shown.View.Height / 2}), err
}
