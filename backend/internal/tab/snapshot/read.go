package snapshot

import (
	"context"
	"errors"
	"maps"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/dom"
	"golang.org/x/sync/errgroup"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
)

const (
	// frameTimeout is how long a cross-site frame may keep the rest of the page waiting.
	frameTimeout = 3 * time.Second
	// timePerFrame is added where all frames are asked at once, and wait for one another.
	timePerFrame = 30 * time.Millisecond
)

// reader reads a tab once. It keeps what it fetched, so it must not outlive a change of the page.
type reader struct {
	page       *page.Page
	redactor   *redact.Redactor
	skipFrames bool
	// lineLimit keeps one line from filling a small budget, and textLimit is the most that is shown of one text.
	lineLimit, textLimit int
	// uncut is set to read the text that a style cuts off in a row.
	uncut bool
	// match is the query, whose occurrence a shortened text must keep.
	match *regexp.Regexp
	// excerpts caches what is shown of each text that is too long for a line.
	excerpts map[string]string
	// expected are the nodes of each document that the last read of the range needed, and earlier
	// those that may be reused.
	expected map[string][]page.Node
	earlier  map[string]*fetched
	// leftOut has the texts that nobody can see.
	leftOut map[key]bool
	// supply fetches what a build lacked.
	supply func(context.Context, *tree, *wants, int) error

	mu    sync.Mutex
	trees map[string]*tree
}

func newReader(p *page.Page, redactor *redact.Redactor, budget int) *reader {
	r := &reader{
		page: p, redactor: redactor, lineLimit: max(budget/4, 40), excerpts: map[string]string{}, trees: map[string]*tree{},
		leftOut: map[key]bool{},
	}
	r.supply, r.textLimit = r.fetchWanted, min(maxText, r.lineLimit)
	return r
}

// root is a node whose subtree a read covers.
type root struct {
	tree *tree
	node page.Node
}

// span says what to read.
type span struct {
	roots []root
	// from is where to start within the roots; nil is at the first.
	from   *trail
	budget int
	// until ends the read at a node, if that comes within the budget.
	until key
}

// passage is the result of a read. It may have some more lines than its budget.
type passage struct {
	lines []Line
	// complete is set when the read came to the end of its roots.
	complete bool
	// met is set when it reached the span's until node.
	met bool
	// lost is set when the place to start from is no longer there.
	lost    bool
	visited map[key]bool
}

// read builds and fetches in turns; each turn goes one level deeper, with all its requests at once.
func (r *reader) read(ctx context.Context, spans ...span) ([]passage, error) {
	for {
		wanted := map[*tree]*wants{}
		passages := make([]passage, len(spans))
		budget := 0
		for i, s := range spans {
			passages[i] = r.build(s, wanted)
			budget = max(budget, s.budget)
		}
		if len(wanted) == 0 {
			return passages, nil
		}
		group, ctx := errgroup.WithContext(ctx)
		for t, missing := range wanted {
			goCaught(group, func() error { return r.supply(ctx, t, missing, budget) })
		}
		if err := group.Wait(); err != nil {
			return nil, err
		}
	}
}

// goCaught passes a panic to the group's caller, which could not recover from it on another goroutine.
func goCaught(group *errgroup.Group, work func() error) {
	group.Go(func() error { return fault.Catch(work) })
}

func (r *reader) readOne(ctx context.Context, s span) (passage, error) {
	passages, err := r.read(ctx, s)
	if err != nil {
		return passage{}, err
	}
	return passages[0], nil
}

func (r *reader) build(s span, wanted map[*tree]*wants) passage {
	b := &builder{reader: r, budget: s.budget, until: s.until, wanted: wanted, visited: map[key]bool{}}
	roots, path := s.roots, s.from.steps()
	if len(path) > 0 {
		index := slices.IndexFunc(roots, func(one root) bool { return one.tree.key(one.node) == path[0] })
		if index < 0 {
			return passage{lost: true}
		}
		roots, path = roots[index:], path[1:]
	}
	for _, one := range roots {
		switch {
		case b.full:
		case one.tree.nodes[one.node] == nil:
			missing := b.want(one.tree)
			missing.nodes = append(missing.nodes, one.node)
			b.spend(unknownCost)
		case !b.visited[one.tree.key(one.node)]:
			b.visit(one.tree, one.node, place{}, path)
			b.flush()
		}
		path = nil
	}
	return passage{lines: b.lines, complete: !b.full, met: b.met, lost: b.lost, visited: b.visited}
}

func (r *reader) fetchWanted(ctx context.Context, t *tree, missing *wants, budget int) error {
	ctx, cancel := t.document.Bind(ctx)
	defer cancel()
	if err := t.fetchChildren(ctx, missing.small); err != nil {
		return err
	}
	if missing.nodes = slices.DeleteFunc(missing.nodes, func(id page.Node) bool {
		return t.nodes[id] != nil
	}); len(missing.nodes) > 0 {
		if err := t.fetch(ctx, missing.nodes, missing.parents); err != nil {
			return err
		}
	}
	if err := t.mend(ctx, missing.torn); err != nil {
		return err
	}
	if len(missing.inspect) > 0 {
		if err := t.inspect(ctx, missing.inspect); err != nil {
			return err
		}
	}
	frames := make([]*tree, len(missing.frames))
	var group errgroup.Group
	for i, owner := range missing.frames {
		goCaught(&group, func() error {
			frames[i] = r.openFrame(ctx, t.document, owner, budget)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, owner := range missing.frames {
		t.frames[owner] = frames[i]
	}
	return context.Cause(ctx)
}

// FrameIn returns the document shown in an iframe element, or nil.
func FrameIn(ctx context.Context, d *page.Document, owner page.Node) *page.Document {
	described, err := cdp.Call(ctx, d.Session, dom.DescribeNode, dom.DescribeNodeParams{BackendNodeID: owner})
	if err != nil {
		return nil
	}
	if frame := d.Page().Frame(described.Node.FrameID); frame != nil && frame != d.Frame {
		return frame.Document()
	}
	return nil
}

// openFrame is nil for a frame that is hung, crashed or between documents; the snapshot then says so.
func (r *reader) openFrame(ctx context.Context, parent *page.Document, owner page.Node, budget int) *tree {
	d := r.earlier[parent.Loader].frameIn(owner)
	if d == nil {
		d = FrameIn(ctx, parent, owner)
	}
	if d == nil {
		return nil
	}
	if d.Session != parent.Session {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, frameTimeout)
		defer cancel()
	}
	t, err := r.open(ctx, d, reach{characters: budget, ofWindow: true})
	if err != nil {
		return nil
	}
	return t
}

// reach is the part of a document to get hints for, and to fetch ahead.
type reach struct {
	characters int
	onwards    bool
	nodes      []page.Node
	// ofWindow is set for a read that the next diff may reuse.
	ofWindow bool
	// listens, when not nil, are the click listeners as of an earlier read, and changed the places to look for new ones.
	listens map[page.Node]bool
	changed []page.Node
}

// open returns a document's tree with the hints for one part of it.
func (r *reader) open(ctx context.Context, d *page.Document, part reach) (*tree, error) {
	ctx, cancel := d.Bind(ctx)
	defer cancel()
	r.mu.Lock()
	t := r.trees[d.Loader]
	r.mu.Unlock()

	if t == nil {
		t = newTree(d.Loader)
		t.document = d
	}
	found, err := r.prepare(ctx, t, part)
	if err != nil {
		return nil, err
	}
	t.add(found, false)
	if err := t.graft(ctx, found); err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.trees[d.Loader] = t
	return t, nil
}

// prepare surveys a part, and gives the tree its root, its listeners and the nodes that the part is expected to need.
func (r *reader) prepare(ctx context.Context, t *tree, part reach) ([]script.Hint, error) {
	earlier, isNew := r.earlier[t.loader], t.root == 0
	if earlier == nil || !isNew || !part.ofWindow {
		earlier = &fetched{}
	}
	if earlier.surveyed.Still && t.document.Unchanged(earlier.survey) && len(r.page.Documents()) > manyFrames {
		return t.takeWhole(earlier, earlier.surveyed), nil
	}
	var found script.Survey
	group, opening := errgroup.WithContext(ctx)
	if part.characters > 0 {
		goCaught(group, func() (err error) {
			found, err = survey(opening, t.document, part, earlier.survey)
			return err
		})
	}
	// A frame that has not changed at all needs nothing but its survey.
	mayBeWhole := earlier.survey > 0 && t.document.Frame.Parent != nil
	start := func(ctx context.Context) error {
		if isNew {
			if err := t.loadRoot(ctx); err != nil {
				return err
			}
		}
		return t.findListenersOf(ctx, part)
	}
	if !mayBeWhole {
		goCaught(group, func() error { return start(opening) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if t.survey == 0 {
		t.survey, t.surveyed = found.Number, found
	}
	for _, id := range found.Small {
		t.small[id] = true
	}
	for _, given := range found.Hints {
		if given.Text != "" {
			t.nodes[given.Node] = &node{id: given.Node, role: staticText, name: given.Text}
		}
	}
	if mayBeWhole && len(found.Unchanged) == 1 && slices.Equal(earlier.nodes[earlier.root].children, found.Unchanged) {
		return t.takeWhole(earlier, found), nil
	}
	if mayBeWhole {
		if err := start(ctx); err != nil {
			return nil, err
		}
	}
	if !isNew || t.fromDOM {
		return found.Hints, nil
	}
	t.asFetched[t.root] = *t.nodes[t.root]
	return found.Hints, t.reuse(ctx, earlier, found.Unchanged, r.expected[t.loader])
}

// findListenersOf lists the listeners that a part needs. Those of a whole document take time in proportion to its size.
func (t *tree) findListenersOf(ctx context.Context, part reach) error {
	switch {
	case t.listensKnown:
		return nil
	case part.listens != nil:
		t.listens, t.listensKnown = maps.Clone(part.listens), true
		return t.findListeners(ctx, part.changed...)
	case len(part.nodes) > 0 && !part.onwards:
		return t.findListeners(ctx, part.nodes...)
	case part.characters == 0:
		return nil
	}
	t.listensKnown = true
	return t.findListeners(ctx, t.root)
}

// rootsAt opens a document for reading within some of its nodes.
func (r *reader) rootsAt(ctx context.Context, d *page.Document, characters int, nodes ...page.Node) ([]root, error) {
	if len(nodes) == 0 {
		return nil, nil
	}
	t, err := r.open(ctx, d, reach{characters: characters, nodes: nodes})
	if err != nil {
		return nil, err
	}
	if err := t.fetchMissing(ctx, nodes); err != nil {
		return nil, err
	}
	roots := make([]root, len(nodes))
	for i, id := range nodes {
		roots[i] = root{t, id}
		if !t.inTree(id) && len(t.nodes[id].children) == 0 {
			if err := t.adopt(ctx, id); err != nil {
				return nil, err
			}
		}
	}
	return roots, nil
}

// each reads every root by itself, within the same budget.
func (r *reader) each(ctx context.Context, roots []root, budget int) ([]passage, error) {
	spans := make([]span, len(roots))
	for i, one := range roots {
		spans[i] = span{roots: []root{one}, budget: budget}
	}
	return r.read(ctx, spans...)
}

// usedDOM reports whether any document had to be read without the accessibility tree.
func (r *reader) usedDOM() bool {
	for _, t := range r.trees {
		if t.fromDOM {
			return true
		}
	}
	return false
}

// Changing reports whether a read failed only because the page changed under it.
func Changing(err error) bool {
	return errors.Is(err, page.ErrDocumentGone) || errors.Is(err, page.ErrNodeGone)
}
