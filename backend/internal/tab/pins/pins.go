// Package pins describes what the person points at to comment on it, and finds that again.
package pins

import (
	"context"
	"crypto/rand"
	"errors"
	"math"
	"time"

	"pillion/backend/internal/base/policy"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/base/retry"
	"pillion/backend/internal/tab/autofill"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
	"pillion/backend/internal/tab/snapshot"
)

const (
	shotQuality  = 90
	shotPause    = 50 * time.Millisecond
	shotPatience = 4 * time.Second
	maxFact      = 600
)

// Pin is one comment, with its element as that was when the person pointed at it.
type Pin struct {
	Note   string           `json:"note"`
	Anchor script.PinAnchor `json:"anchor"`
	// Page is the tab's address. Framed is set if the element is in a frame of that page.
	Page   string `json:"page"`
	Framed bool   `json:"framed,omitzero"`
	// Host is the selector of the element whose shadow root it is in, if any.
	Host   string    `json:"host,omitzero"`
	Box    page.Rect `json:"box"`
	Styles string    `json:"styles"`
	// Components, innermost first, and Source are empty unless the page tells them.
	Components []string `json:"components,omitzero"`
	Source     string   `json:"source,omitzero"`
	Picture    []byte   `json:"picture,omitzero"`
	// Private is set in a context, of which no picture is stored.
	Private bool `json:"-"`
}

// IsArea reports whether the person dragged over a part of the element.
func (p Pin) IsArea() bool { return p.Anchor.Area.Width > 0 }

func (p Pin) mayBeIn(d *page.Document) bool {
	return p.Framed == (d.Frame.Parent != nil) && policy.Origin(p.Anchor.Address) == policy.Origin(d.URL)
}

// ForStoring is the pin without what may not be on disk.
func (p Pin) ForStoring(redactor *redact.Redactor) Pin {
	if p.Private {
		p.Picture = nil
	}
	p.Note, p.Anchor.Sketch = redactor.Text(p.Note), redactor.Text(p.Anchor.Sketch)
	p.Page, p.Anchor.Address = redactor.Address(p.Page), redactor.Address(p.Anchor.Address)
	return p
}

// target is an element, and a place in its frame's viewport.
type target struct {
	document *page.Document
	node     page.Node
	place    page.Rect
	frame    page.Transform
}

// targetAt finds what a point or an area of the tab's viewport means, inside frames too. A point has no width.
func targetAt(ctx context.Context, p *page.Page, place page.Rect) (t target, err error) {
	inner, err := p.Main(ctx)
	for err == nil && inner != nil {
		t.document = inner
		if t.frame, err = inner.Frame.ToViewport(ctx); err != nil {
			break
		}
		from := t.frame.Undo(page.Point{X: place.X, Y: place.Y})
		to := t.frame.Undo(page.Point{X: place.X + place.Width, Y: place.Y + place.Height})
		t.place = page.Rect{
			X: min(from.X, to.X), Y: min(from.Y, to.Y), Width: math.Abs(to.X - from.X), Height: math.Abs(to.Y - from.Y),
		}
		if t.node, err = inner.Engine().PinTarget(ctx, t.place); err == nil && t.node == 0 {
			err = page.ErrNodeGone
		}
		inner = snapshot.FrameIn(ctx, inner, t.node)
	}
	return t, err
}

// Aim returns the box of the element that a pin at this point would be on.
func Aim(ctx context.Context, p *page.Page, at page.Point) (page.Rect, error) {
	t, err := targetAt(ctx, p, page.Rect{X: at.X, Y: at.Y})
	if err != nil {
		return page.Rect{}, err
	}
	boxes, err := t.document.Engine().BoundsOf(ctx, t.node)
	if err != nil {
		return page.Rect{}, err
	}
	return t.frame.Bounds(boxes[0]), nil
}

// Place makes a pin at a point or on an area. It fetches no source map unless allowed returns nil for its address.
func Place(
	ctx context.Context, p *page.Page, place page.Rect, redactor *redact.Redactor, allowed func(string) error,
) (Pin, error) {
	t, err := targetAt(ctx, p, place)
	if err != nil {
		return Pin{}, err
	}
	pinned, err := t.document.Engine().Pin(ctx, rand.Text(), t.node, t.place)
	if err != nil {
		return Pin{}, err
	}
	pin := Pin{
		Anchor: pinned.Anchor, Page: p.State().URL, Framed: t.document.Frame.Parent != nil,
		Host: quote.Cut(pinned.Host, maxFact), Box: t.frame.Bounds(pinned.Box), Styles: quote.Cut(pinned.Styles, maxFact),
	}
	pin.Picture = pictureOf(ctx, p, pin.Box, redactor)
	pin.Components, pin.Source = sourceOf(ctx, t, allowed)
	return pin, nil
}

// pictureOf is nil if none can be taken, since the words matter more.
func pictureOf(ctx context.Context, p *page.Page, box page.Rect, redactor *redact.Redactor) (detail []byte) {
	_ = retry.Until(retry.Every(ctx, shotPause), func(waited time.Duration) (bool, error) {
		shot, err := autofill.Shoot(ctx, p, redactor, shotQuality)
		if errors.Is(err, autofill.ErrNoPicture) && waited < shotPatience {
			return false, nil
		}
		if err == nil {
			detail, err = shot.Detail(box.Mark(""))
		}
		return true, err
	})
	return detail
}

// Found is where a pin is now. It is zero for one whose element is gone.
type Found struct {
	Document *page.Document
	// Its Box is in the tab's viewport.
	script.FoundPin
}

// Find looks for each pin in the page. If thorough, an area also names the elements that it covers.
func Find(ctx context.Context, p *page.Page, pins []Pin, thorough bool) []Found {
	found := make([]Found, len(pins))
	for _, d := range p.Documents() {
		var indexes []int
		var anchors []script.PinAnchor
		for i, pin := range pins {
			if found[i].Node == 0 && pin.mayBeIn(d) {
				indexes, anchors = append(indexes, i), append(anchors, pin.Anchor)
			}
		}
		if anchors == nil {
			continue
		}
		frame, err := d.Frame.ToViewport(ctx)
		if err != nil {
			continue
		}
		here, _ := d.Engine().FindPins(ctx, thorough, anchors...) // A document that does not answer shows none.
		for at, one := range here {
			if one.Node != 0 {
				one.Box = frame.Bounds(one.Box)
				found[indexes[at]] = Found{d, one}
			}
		}
	}
	return found
}
