package snapshot

import (
	"context"
	"slices"

	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
)

const (
	// regionBudget is how much is read of each place that changed outside the window.
	regionBudget = 1200
	maxRegions   = 12
	// mostListed is the most changed places whose listeners are quicker to list than the document's.
	mostListed = 60
)

// Comparison is the page now, beside what the agent last saw of it.
type Comparison struct {
	// Open is set while something that may yet change the page is open.
	Open bool
	// Restyled is set when the step's target has another class or picture.
	Restyled bool

	view *View
	// now is nil when the two have too little in common, and only a snapshot will do.
	now      *window
	edits    []edit
	restless []edit
	overflow bool
	reused   bool
	// leftOut counts the texts that nobody can see.
	leftOut int
	// told marks the lines whose new value appears elsewhere in the reply.
	told map[key]bool
}

// Baseline makes sure that there is something to compare an action's result with,
// and that it covers the target, which may be nil.
func (v *View) Baseline(ctx context.Context, target *Element, budget int) error {
	d, err := v.main(ctx)
	if err != nil {
		return err
	}
	old := v.window
	if old != nil && !v.stale && (target == nil || !old.partial() ||
		slices.ContainsFunc(old.all(), func(l Line) bool { return l.key == target.Line.key })) {
		return nil
	}
	r := v.reader(Options{Budget: budget})
	w, err := v.readWindow(ctx, r, d, Options{Budget: budget})
	if err == nil {
		v.window, v.stale, v.leftOut = w, false, len(r.leftOut)
	}
	return err
}

// Partial reports whether the agent has seen only part of the page.
func (v *View) Partial() bool { return v.window == nil || v.window.partial() }

// Unseen reports whether a brief reply omitted some of the lines that a diff would now compare with.
func (v *View) Unseen() bool { return v.unseen }

// Compare rereads the part of the page that the agent last saw, and wherever else the DOM changed. It records nothing
// until Report. With sift, changes that the page made by itself are kept separate. The elements in also are checked
// even if the DOM reports no change to them.
func (v *View) Compare(ctx context.Context, sift bool, also ...Element) (*Comparison, error) {
	c, err := v.compare(ctx, sift, true, also)
	// Report "no change" only after rereading everything.
	if err == nil && c.reused && len(c.edits) == 0 {
		return v.compare(ctx, sift, false, also)
	}
	return c, err
}

func (v *View) compare(ctx context.Context, sift, mayReuse bool, also []Element) (*Comparison, error) {
	d, err := v.main(ctx)
	c := &Comparison{view: v, told: map[key]bool{}}
	old := v.window
	if err != nil || old == nil {
		return c, err
	}
	r := v.reader(Options{Budget: old.budget + noteRoom, SkipFrames: old.skipFrames})
	changed, err := d.Engine().ChangesSince(ctx, old.sequence)
	if err != nil {
		return nil, err
	}
	if err := v.followRedraws(ctx, d, changed.Redraws); err != nil {
		return nil, err
	}
	rootsKnown := old.rootsKnown && len(changed.Added) == 0 && !changed.Overflow && (old.partial() || !changed.Reshaped)
	if mayReuse && old.fetched != nil && !rootsKnown {
		if rootsKnown, err = knowsAllRoots(ctx, d.Session, v.page.Documents()); err != nil {
			return nil, err
		}
	}
	if mayReuse && rootsKnown {
		r.earlier = old.fetched
	}
	now, err := v.reread(ctx, r, d, old, changed)
	if err != nil || now == nil {
		return c, err
	}
	now.keepFetched(r)
	now.rootsKnown, c.reused = rootsKnown, r.reusedAny()
	v.page.SetTitle(changed.Title)
	now.sequence = changed.Sequence
	c.now, c.leftOut, c.overflow = now, len(r.leftOut), changed.Overflow && old.partial()

	if err := v.followFrames(ctx, d, old.all(), now.all()); err != nil {
		return nil, err
	}
	restless := setOf(d.Loader, changed.Restless)
	edits := diff(old.all(), now.all())
	if old.partial() {
		outside, err := c.changesOutside(ctx, r, d, changed, also)
		if err != nil {
			return nil, err
		}
		edits = merge(edits, outside)
	}
	for _, e := range edits {
		if sift && byItself(e.line, restless) {
			c.restless = append(c.restless, e)
		} else {
			c.edits = append(c.edits, e)
		}
	}
	return c, nil
}

// reread reads the same range again. It returns nil if either end is gone, or the range has grown far too long.
func (v *View) reread(ctx context.Context, r *reader, d *page.Document, old *window, changed script.Changes) (*window, error) {
	part := reachFrom(d, old.from, old.budget)
	places := slices.Concat(changed.Added, changed.Touched)
	if (r.earlier != nil || old.partial()) && !changed.Overflow && len(places) <= mostListed {
		part.listens, part.changed = old.listens, places
	}
	r.expected = map[string][]page.Node{}
	for k := range old.visited {
		if k.node > 0 {
			r.expected[k.loader] = append(r.expected[k.loader], k.node)
		}
	}
	t, err := r.open(ctx, d, part)
	if err != nil {
		return nil, err
	}
	s := span{roots: []root{{t, t.root}}, from: old.from, budget: old.budget * 2}
	if old.next != nil {
		s.until = old.next.start.key
	}
	p, err := r.readOne(ctx, s)
	if err != nil || p.lost || !p.complete && !p.met {
		return nil, err
	}
	now := &window{
		from: old.from, lines: p.lines, pinned: old.pinned, visited: p.visited, listens: t.listens,
		skipFrames: old.skipFrames, budget: old.budget,
	}
	if p.met {
		end := slices.IndexFunc(p.lines, func(l Line) bool { return l.key == old.next.key || l.start.key == s.until })
		if end < 0 {
			return nil, nil
		}
		now.lines, now.next = p.lines[:end], &p.lines[end]
	}
	if now.partial() {
		err = v.addOverlays(ctx, r, d, now, changed.Reshaped || changed.Overflow)
	}
	return now, err
}

func (c *Comparison) changesOutside(
	ctx context.Context, r *reader, d *page.Document, changed script.Changes, also []Element,
) ([]edit, error) {
	v, now := c.view, c.now
	inside := keysOf(now.all())
	var edits []edit
	for _, node := range slices.Concat(changed.Removed, changed.Hidden) {
		k := key{d.Loader, node}
		if _, shown := inside[k]; !shown && v.memory.byKey[k] != nil {
			edits = append(edits, edit{mark: removed, line: v.memory.byKey[k].line})
		}
	}
	for _, element := range also {
		if element.Document == d {
			changed.Touched = append(changed.Touched, element.Node)
		}
	}
	fresh := setOf(d.Loader, changed.Added)
	var nodes []page.Node
	for _, node := range slices.Backward(slices.Concat(changed.Touched, changed.Added)) {
		if _, shown := inside[key{d.Loader, node}]; !shown && len(nodes) <= maxRegions &&
			!slices.Contains(nodes, node) && !now.encloses(key{d.Loader, node}) {
			nodes = append(nodes, node)
		}
	}
	c.overflow, nodes = c.overflow || len(nodes) > maxRegions, nodes[:min(len(nodes), maxRegions)]
	slices.Reverse(nodes)
	roots, err := r.rootsAt(ctx, d, regionBudget, nodes...)
	if err != nil {
		return nil, err
	}
	passages, err := r.each(ctx, roots, regionBudget)
	for i, p := range passages {
		isNew := fresh[key{d.Loader, nodes[i]}]
		fitting := fit(p.lines, regionBudget)
		c.overflow = c.overflow || isNew && (!p.complete || fitting < len(p.lines))
		for _, line := range p.lines[:fitting] {
			_, shown := inside[line.key]
			switch known := v.memory.byKey[line.key]; {
			case shown:
			case known != nil && known.line.String() != line.String():
				edits = append(edits, edit{mark: altered, line: line, was: new(known.line)})
			case isNew && (known == nil || !known.redrawn):
				edits = append(edits, edit{mark: added, line: line})
			case known == nil && p.complete:
				// Never read before, so all that is certain is that something here changed.
				edits = append(edits, edit{mark: altered, line: line})
			}
		}
	}
	return edits, err
}

// encloses reports whether a node has lines of the window below it.
func (w *window) encloses(k key) bool {
	return w.visited[k] && slices.ContainsFunc(w.lines, func(l Line) bool { return slices.Contains(l.start.steps(), k) })
}

// merge adds the edits of lines that have none yet.
func merge(edits, more []edit) []edit {
	listed := map[key]bool{}
	return slices.DeleteFunc(slices.Concat(edits, more), func(e edit) bool {
		twice := listed[e.line.key]
		listed[e.line.key] = true
		return twice
	})
}

func setOf(loader string, nodes []page.Node) map[key]bool {
	set := make(map[key]bool, len(nodes))
	for _, node := range nodes {
		set[key{loader, node}] = true
	}
	return set
}

// byItself reports whether a line is, or is a direct child of, something that the page changed unprompted.
func byItself(line Line, restless map[key]bool) bool {
	near := line.start
	for step := 0; near != nil && step < 2; step, near = step+1, near.parent {
		if restless[near.key] && (step == 0 || line.run) {
			return true
		}
	}
	return restless[line.key]
}
