package page

import (
	"context"
	"math"

	"github.com/chromedp/cdproto/dom"

	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/script"
)

// These are in CSS pixels.
type (
	Point  = script.Point
	Rect   = script.Rect
	Layout = script.Layout
)

// Layout measures the top document.
func (p *Page) Layout(ctx context.Context) (shown Layout, err error) {
	main, err := p.Main(ctx)
	if err == nil {
		shown, err = main.Engine().Layout(ctx)
	}
	return shown, err
}

// Transform is an affine map between two viewports.
type Transform struct{ origin, right, down Point }

var identity = Transform{right: Point{X: 1}, down: Point{Y: 1}}

// Apply maps a point.
func (t Transform) Apply(p Point) Point {
	return Point{X: t.origin.X + p.X*t.right.X + p.Y*t.down.X, Y: t.origin.Y + p.X*t.right.Y + p.Y*t.down.Y}
}

// Undo maps a point back.
func (t Transform) Undo(p Point) Point {
	x, y := p.X-t.origin.X, p.Y-t.origin.Y
	area := t.right.X*t.down.Y - t.right.Y*t.down.X
	return Point{X: (x*t.down.Y - y*t.down.X) / area, Y: (y*t.right.X - x*t.right.Y) / area}
}

// Bounds maps r and returns its axis-aligned bounding box.
func (t Transform) Bounds(r Rect) Rect {
	low, high := Point{X: math.Inf(1), Y: math.Inf(1)}, Point{X: math.Inf(-1), Y: math.Inf(-1)}
	for _, corner := range []Point{
		{X: r.X, Y: r.Y}, {X: r.X + r.Width, Y: r.Y}, {X: r.X, Y: r.Y + r.Height}, {X: r.X + r.Width, Y: r.Y + r.Height},
	} {
		p := t.Apply(corner)
		low, high = Point{X: min(low.X, p.X), Y: min(low.Y, p.Y)}, Point{X: max(high.X, p.X), Y: max(high.Y, p.Y)}
	}
	return Rect{X: low.X, Y: low.Y, Width: high.X - low.X, Height: high.Y - low.Y}
}

// Owner returns the frame's element and the document that contains it.
func (f *Frame) Owner(ctx context.Context) (*Document, Node, error) {
	parent := f.Parent.Document()
	if parent == nil {
		return nil, 0, ErrDocumentGone
	}
	owner, err := cdp.Call(ctx, parent.Session, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: f.ID})
	return parent, owner.BackendNodeID, parent.Explain(err)
}

// ToViewport returns the map from this frame's viewport to the tab's, through
// borders, padding and CSS transforms. A frame that is not laid out gives ErrNodeGone.
func (f *Frame) ToViewport(ctx context.Context) (Transform, error) {
	if f.Parent == nil {
		return identity, nil
	}
	parent, owner, err := f.Owner(ctx)
	if err != nil {
		return identity, err
	}
	box, err := cdp.Call(ctx, parent.Session, dom.GetBoxModel, dom.GetBoxModelParams{BackendNodeID: owner})
	if IsRefusal(err) || err == nil && (box.Model.Width == 0 || box.Model.Height == 0) {
		return identity, ErrNodeGone
	}
	if err != nil {
		return identity, parent.Explain(err)
	}
	// Quads are relative to the topmost frame of the owner's process.
	outer, err := parent.processRoot().ToViewport(ctx)
	if err != nil {
		return identity, err
	}
	corner := func(quad dom.Quad, i int) Point { return outer.Apply(Point{X: quad[2*i], Y: quad[2*i+1]}) }
	topLeft := corner(box.Model.Border, 0)
	unit := func(to Point, length int64) Point {
		return Point{X: (to.X - topLeft.X) / float64(length), Y: (to.Y - topLeft.Y) / float64(length)}
	}
	return Transform{
		origin: corner(box.Model.Content, 0),
		right:  unit(corner(box.Model.Border, 1), box.Model.Width),
		down:   unit(corner(box.Model.Border, 3), box.Model.Height),
	}, nil
}

func (d *Document) processRoot() *Frame {
	root := d.Frame
	for root.Parent != nil {
		above := root.Parent.Document()
		if above == nil || above.Session != d.Session {
			break
		}
		root = root.Parent
	}
	return root
}
