package page

import (
	"cmp"
	"context"
)

// View is how a tab shows its page. A tab that is loaded again takes it up.
type View struct {
	// Zoom is 0 for actual size, like 1.
	Zoom   float64 `json:"zoom,omitzero"`
	Scroll Point   `json:"scroll,omitzero"`
}

// View returns the tab's zoom and the latest scroll position of its top document.
func (t *TabState) View() View {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.view
}

// Zoom is how large viewers draw the page; 1 is actual size.
func (t *TabState) Zoom() float64 { return cmp.Or(t.View().Zoom, 1) }

// EditView changes what View returns. A viewer applies the zoom, and Resume the scroll position.
func (t *TabState) EditView(edit func(*View)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	edit(&t.view)
}

// Resume is Navigate to a page that the tab's View was taken of.
func (p *Page) Resume(ctx context.Context, url string) error {
	p.resuming.Store(&url)
	return p.Navigate(ctx, url)
}

// followScroll resumes the tab's scroll position unless the address has led elsewhere, and keeps it up to date.
func (d *Document) followScroll() {
	p := d.Page()
	var from Point
	if url := p.resuming.Swap(nil); url != nil && *url == p.State().URL {
		from = p.tab.View().Scroll
	}
	_ = d.Engine().FollowScroll(d.life, from) // A document that has gone has no position.
}
