package action

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/chromedp/cdproto/input"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
	"pillion/backend/internal/tab/snapshot"
)

const (
	// breakAway is further than any library's threshold for telling a drag from a click.
	breakAway = 14
	dragMoves = 6
	viaMoves  = 4
	// restFrames lets a list that checks on a timer see where the pointer has stopped.
	restFrames = 6
)

// dragging is a held button. Once the page starts a native drag, Chromium hands that over, and drag events replace mouse events.
type dragging struct {
	*Actor
	document *page.Document
	at       page.Point
	data     atomic.Pointer[input.DragData]
	entered  bool
}

func (a *Actor) drag(ctx context.Context, step Step) error {
	source, err := a.resolve(ctx, step)
	if err != nil {
		return err
	}
	// Resolve the end first, so that a drag that could not finish is never started.
	end, err := a.dragEnd(ctx, step)
	if err != nil {
		return err
	}
	a.result.Dropped = a.recordEnd(ctx, end)
	guard := a.guardPress(source.Document)
	defer guard.stop()
	from := spot{unguarded: true}
	if point := step.Target.Point; point != nil {
		if from.global, err = *point, a.baseline(ctx); err == nil {
			err = a.moveTo(ctx, *point)
		}
	} else {
		from, err = a.approach(ctx, source)
	}
	if err != nil {
		return err
	}
	if err := a.begin(ctx, source.Document); err != nil {
		return err
	}
	// Measured before the press where it can be, because lists shuffle under a drag.
	to, inView, err := end.point(ctx)
	if err != nil {
		return err
	}
	held := &dragging{Actor: a, document: source.Document, at: from.global}
	if err := held.carry(ctx, func() error { return held.travel(ctx, step.Via, end, to, inView) }); err != nil {
		return err
	}
	switch {
	case guard.missed.Load():
		a.result.Input = NotSent
		return fault.New(fault.TargetCovered,
			"Something took the place of %s just as it was pressed, so the drag was stopped. "+
				"Take a snapshot and try again.", source)
	case !guard.hit.Load() && !from.unguarded:
		return fault.New(fault.OperationUncertain,
			"The drag was sent, but %s did not report the press. It was not repeated; take a snapshot.", source)
	}
	a.result.Input = Sent
	a.found(Dropped, end.String())
	return a.settle(ctx)
}

// dragEnd is where a drag ends: at a point, or else on an element.
type dragEnd struct {
	at      *page.Point
	element snapshot.Element
	drop    string
}

func (e dragEnd) String() string {
	if e.at != nil {
		return fmt.Sprintf("at x=%g y=%g", e.at.X, e.at.Y)
	}
	return cmp.Or(e.drop, "on") + " " + e.element.String()
}

func (a *Actor) dragEnd(ctx context.Context, step Step) (end dragEnd, err error) {
	end = dragEnd{at: step.ToPoint, drop: step.Drop}
	points := step.Via
	if end.at != nil {
		points = append(slices.Clone(points), *end.at)
	} else if end.element, err = a.View.Resolve(ctx, step.To, step.Force); err == nil && step.Target.Point == nil {
		// Not from a point, which scrolling would move.
		_, err = a.aim(ctx, end.element, false)
	}
	if err != nil || len(points) == 0 {
		return end, err
	}
	shown, err := a.page.Layout(ctx)
	for _, point := range points {
		if err == nil && (point.X < 0 || point.Y < 0 || point.X >= shown.View.Width || point.Y >= shown.View.Height) {
			err = fault.Invalid("x=%g y=%g is outside the viewport of %g×%g, so nothing was dragged. "+
				"Give CSS pixels from its top left.", point.X, point.Y, shown.View.Width, shown.View.Height)
		}
	}
	return end, err
}

func (e dragEnd) point(ctx context.Context) (at page.Point, inView bool, err error) {
	if e.at != nil {
		return *e.at, true, nil
	}
	engine := e.element.Document.Engine()
	box, err := BoundsOf(ctx, e.element)
	if err == nil {
		inView, err = engine.IsInSight(ctx, e.element.Node)
	}
	at = page.Point{X: box.X + box.Width/2, Y: box.Y + box.Height/2}
	// Lists take the outer quarter or so of an item to mean "beside it".
	shift := map[string]float64{"before": -0.4, "after": 0.4}[e.drop]
	if err != nil || shift == 0 {
		return at, inView, err
	}
	across, err := engine.FlowsAcross(ctx, e.element.Node)
	if across {
		at.X += shift * box.Width
	} else {
		at.Y += shift * box.Height
	}
	return at, inView, err
}

// carry holds the button down while move runs, and always releases it.
func (d *dragging) carry(ctx context.Context, move func() error) (err error) {
	session := d.page.Session()
	defer cdp.On(session, input.DragIntercepted, func(e input.EventDragIntercepted) { d.data.Store(e.Data) })()
	cdp.Send(session, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true})
	defer cdp.Send(session, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: false})
	if err := d.sending(ctx); err != nil {
		return err
	}
	d.Clicked(d.at)
	defer d.holdModifiers()()
	pressed := d.sendMouse(mouseEvent{Type: "mousePressed", Button: "left", Buttons: 1, ClickCount: 1, Force: 0.5}, d.at)
	defer func() {
		if released := d.release(err == nil); err == nil {
			err = handled(ctx, d.page, released...)
		}
	}()
	if err := handled(ctx, d.page, pressed); err != nil {
		return err
	}
	return move()
}

// travel goes through the points on the way to the end, and rests there.
func (d *dragging) travel(ctx context.Context, via []page.Point, end dragEnd, to page.Point, inView bool) (err error) {
	first := append(slices.Clone(via), to)[0]
	// A shorter drag must not overshoot, which would show on a drawing.
	if reach := breakAway / math.Hypot(first.X-d.at.X, first.Y-d.at.Y); reach < 1 {
		if err := d.glide(ctx, page.Point{X: d.at.X + reach*(first.X-d.at.X), Y: d.at.Y + reach*(first.Y-d.at.Y)},
			2); err != nil {
			return err
		}
	}
	for _, point := range via {
		if err := d.glide(ctx, point, viaMoves); err != nil {
			return err
		}
	}
	if !inView {
		if err := end.element.Document.Engine().Reveal(ctx, end.element.Node, script.Center); err != nil {
			return err
		}
		if to, _, err = end.point(ctx); err != nil {
			return err
		}
	}
	if err := d.glide(ctx, to, dragMoves); err != nil {
		return err
	}
	return d.glide(ctx, to, restFrames)
}

// glide moves to a point in the given number of moves, one frame apart.
func (d *dragging) glide(ctx context.Context, to page.Point, moves int) error {
	for left := float64(moves); left > 0; left-- {
		d.at = page.Point{X: d.at.X + (to.X-d.at.X)/left, Y: d.at.Y + (to.Y-d.at.Y)/left}
		var replies []cdp.Reply[cdp.Empty]
		if d.data.Load() == nil {
			replies = append(replies, d.sendMouse(mouseEvent{Type: "mouseMoved", Button: "left", Buttons: 1, Force: 0.5}, d.at))
		} else {
			if !d.entered {
				replies, d.entered = append(replies, d.sendDrag("dragEnter")), true
			}
			replies = append(replies, d.sendDrag("dragOver"))
		}
		err := handled(ctx, d.page, replies...)
		// Chromium answers a mouse move once a frame has delivered it, but a drag event at once.
		if err == nil && d.entered {
			err = d.document.Engine().Frame(ctx)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *dragging) sendDrag(kind input.DispatchDragEventType) cdp.Reply[cdp.Empty] {
	return cdp.Send(d.page.Session(), input.DispatchDragEvent, input.DispatchDragEventParams{
		Type: kind, X: d.at.X, Y: d.at.Y, Data: d.data.Load(), Modifiers: d.held,
	})
}

// release always releases the button. If drop is false, a native drag is cancelled.
func (d *dragging) release(drop bool) (replies []cdp.Reply[cdp.Empty]) {
	switch {
	case d.data.Load() != nil && drop:
		return append(replies, d.sendDrag("drop"))
	case d.data.Load() != nil:
		replies = append(replies, d.sendDrag("dragCancel"))
	}
	return append(replies, d.sendMouse(mouseEvent{Type: "mouseReleased", Button: "left", ClickCount: 1}, d.at))
}
