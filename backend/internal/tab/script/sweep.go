package script

import "context"

// Scroller is what scrolls a page: the document, or with Inner an element that shows in Box.
type Scroller struct {
	Inner bool    `json:"inner"`
	Box   Rect    `json:"box"`
	Top   float64 `json:"top"`
	Range float64 `json:"range"`
}

// MainScroller measures what scrolls the page.
func (e Engine) MainScroller(ctx context.Context) (Scroller, error) {
	return ask[Scroller](ctx, e.world, "mainScroller")
}

// ScrollMainTo scrolls the page, waits until that is drawn, and returns the position that it took.
func (e Engine) ScrollMainTo(ctx context.Context, top float64) (float64, error) {
	return ask[float64](ctx, e.world, "scrollMainTo", top)
}

// Sweep scrolls through a range of the page, so that its lazy content loads. It is false if time ran out.
func (e Engine) Sweep(ctx context.Context, from, to float64, timeoutMs int64) (bool, error) {
	return ask[bool](ctx, e.world, "sweep", from, to, timeoutMs)
}
