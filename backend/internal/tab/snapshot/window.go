package snapshot

import (
	"context"
	"slices"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
)

const (
	// A page with no more elements than this is tried whole before only its visible part is shown.
	smallPage  = 800
	maxOffsets = 200
)

// window is the range of the page that an agent last saw, or that its action began on.
type window struct {
	// from is nil when it starts at the top.
	from  *trail
	lines []Line
	// next is the first line below it; nil when it reaches the end.
	next *Line
	// overlays are the pinned elements in view that lie outside it.
	overlays []Line
	// pinned are the elements that the overlays were read from.
	pinned []page.Node
	// modal is the layer that covered the page when it was read.
	modal   key
	visited map[key]bool
	listens map[page.Node]bool
	// fetched is what a diff may reuse, by document. rootsKnown is set once no unknown shadow root could hide a change from it.
	fetched    map[string]*fetched
	rootsKnown bool
	// sequence is the top document's count of changes when it was read.
	sequence   int
	skipFrames bool
	budget     int
}

func (w *window) partial() bool { return w.from != nil || w.next != nil }

func (w *window) all() []Line { return slices.Concat(w.lines, w.overlays) }

func (v *View) overview(ctx context.Context, d *page.Document) (seen script.Overview, err error) {
	if seen, err = d.Engine().Overview(ctx); err == nil {
		v.page.SetTitle(seen.Title)
	}
	return seen, err
}

// cut makes a window of as much of a passage as fits.
func cut(p passage, from *trail, budget int) *window {
	shown := fit(p.lines, budget)
	if !p.complete && shown == len(p.lines) && shown > 1 {
		shown = rowStart(p.lines, shown-1)
	}
	w := &window{from: from, lines: p.lines[:shown], visited: p.visited, budget: budget}
	if shown < len(p.lines) {
		w.next = &p.lines[shown]
	}
	return w
}

func (v *View) readWindow(ctx context.Context, r *reader, d *page.Document, o Options) (*window, error) {
	seen, err := v.overview(ctx, d)
	if err != nil {
		return nil, err
	}
	if seen.Elements <= smallPage {
		if err := v.Discover(ctx); err != nil {
			return nil, err
		}
	}
	if err := v.followRedraws(ctx, d, seen.Redraws); err != nil {
		return nil, err
	}
	var w *window
	switch {
	case o.Offset != nil && *o.Offset > 0:
		w, err = v.readAtOffset(ctx, r, d, o)
	case o.Offset != nil || len(seen.Start) == 0 || seen.Elements <= smallPage:
		w, err = v.readFrom(ctx, r, d, nil, o.Budget)
	}
	if err == nil && o.Offset == nil && len(seen.Start) > 0 && (w == nil || w.partial()) {
		w, err = v.readNear(ctx, r, d, seen.Start, o.Budget)
	}
	if err != nil {
		return nil, err
	}
	w.skipFrames, w.sequence, w.listens = o.SkipFrames, seen.Sequence, r.trees[d.Loader].listens
	w.modal = key{d.Loader, seen.Modal}
	w.keepFetched(r)
	if o.Offset == nil && w.partial() {
		err = v.addOverlays(ctx, r, d, w, true)
		w.makeRoomForOverlays()
	}
	return w, err
}

// readFrom reads the top document from a position, or from the top if that is nil. It returns
// nil if the position is gone.
func (v *View) readFrom(ctx context.Context, r *reader, d *page.Document, from *trail, budget int) (*window, error) {
	t, err := r.open(ctx, d, reachFrom(d, from, budget))
	if err != nil {
		return nil, err
	}
	p, err := r.readOne(ctx, span{roots: []root{{t, t.root}}, from: from, budget: budget})
	if err != nil || p.lost {
		return nil, err
	}
	return cut(p, from, budget), nil
}

func reachFrom(d *page.Document, from *trail, budget int) reach {
	part := reach{characters: budget, onwards: true, ofWindow: true}
	if start := nodeIn(d, from); start != 0 {
		part.nodes = []page.Node{start}
	}
	return part
}

// nodeIn returns the last DOM node of a document on a trail, or 0.
func nodeIn(d *page.Document, t *trail) page.Node {
	for ; t != nil; t = t.parent {
		if t.loader == d.Loader && t.node > 0 {
			return t.node
		}
	}
	return 0
}

func (v *View) readNear(ctx context.Context, r *reader, d *page.Document, nodes []page.Node, budget int) (*window, error) {
	t, err := r.open(ctx, d, reach{})
	if err != nil {
		return nil, err
	}
	from, err := t.trailTo(ctx, nodes)
	if err != nil {
		return nil, err
	}
	if w, err := v.readFrom(ctx, r, d, from, budget); w != nil && len(w.lines) > 0 || err != nil {
		return w, err
	}
	// What was in view is hidden from the tree, as it is behind a modal dialog.
	return v.readFrom(ctx, r, d, nil, budget)
}

func (v *View) readAtOffset(ctx context.Context, r *reader, d *page.Document, o Options) (*window, error) {
	if from := v.offsets[*o.Offset]; from != nil && from.steps()[0].loader == d.Loader {
		if w, err := v.readFrom(ctx, r, d, from, o.Budget); w != nil || err != nil {
			return w, err
		}
	}
	nodes, err := d.Engine().NodesAt(ctx, *o.Offset)
	if err != nil {
		return nil, err
	}
	if len(nodes) == 0 {
		return nil, fault.Invalid(
			"The offset %d is past the end of the page. Use one that a snapshot gave, or 0 for the top.", *o.Offset)
	}
	return v.readNear(ctx, r, d, nodes, o.Budget)
}

// offsetOf numbers the place below a window by its position among the document's nodes,
// and remembers the exact place, which may be inside a frame or a shadow root.
func (v *View) offsetOf(ctx context.Context, d *page.Document, w *window, start *int) (offset int, err error) {
	if node := nodeIn(d, w.next.start); node != 0 {
		if offset, err = d.Engine().OffsetOf(ctx, node); err != nil {
			return 0, err
		}
	}
	floor := len(w.lines)
	if start != nil {
		floor += *start
	}
	offset = max(offset, floor)
	if len(v.offsets) >= maxOffsets {
		clear(v.offsets)
	}
	v.offsets[offset] = w.next.start
	return offset, nil
}

func (v *View) addOverlays(ctx context.Context, r *reader, d *page.Document, w *window, search bool) (err error) {
	if search {
		if w.pinned, err = d.Engine().Overlays(ctx); err != nil {
			return err
		}
	}
	roots, err := r.rootsAt(ctx, d, w.budget/4, w.pinned...)
	if err != nil {
		return err
	}
	passages, err := r.each(ctx, roots, w.budget/4)
	shown := keysOf(w.lines)
	for _, p := range passages {
		for _, line := range p.lines[:fit(p.lines, w.budget/4)] {
			if _, twice := shown[line.key]; !twice {
				shown[line.key] = len(shown)
				w.overlays = append(w.overlays, line)
			}
		}
	}
	w.overlays = w.overlays[:fit(w.overlays, w.budget/3)]
	return err
}

func (w *window) makeRoomForOverlays() {
	if shown := fit(w.lines, w.budget-costOf(w.overlays)); shown < len(w.lines) {
		w.lines, w.next = w.lines[:shown], &w.lines[shown]
	}
}

func keysOf(lines []Line) map[key]int {
	keys := make(map[key]int, len(lines))
	for i, line := range lines {
		keys[line.key] = i
	}
	return keys
}

// modalFirst splits lines into those of the window's modal, and the rest.
func (w *window) modalFirst(lines []Line) (modal, beneath []Line) {
	for _, line := range lines {
		if w.modal.node == 0 || !slices.Contains(line.start.steps(), w.modal) {
			beneath = append(beneath, line)
			continue
		}
		modal = append(modal, line)
	}
	for len(modal) > 0 && modal[0].depth > 0 {
		modal = raised(modal)
	}
	return modal, beneath
}
