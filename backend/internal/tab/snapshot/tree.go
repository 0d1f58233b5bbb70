package snapshot

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/accessibility"

	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
)

// tree is as much of one document's accessibility tree as a read has needed so far.
type tree struct {
	document *page.Document
	loader   string
	root     page.Node
	nodes    map[page.Node]*node
	// fromDOM is set when the browser has no Accessibility domain.
	fromDOM bool
	// frames maps each iframe element to its tree; nil when it could not be read.
	frames map[page.Node]*tree
	// mends counts how often each node's children were asked for again.
	mends map[page.Node]int
	// unspoken marks the nodes that are described from the DOM, because aria-hidden keeps them out of the tree.
	unspoken map[page.Node]bool
	// grafts lists each node's children that the accessibility tree omits, and grafted marks all of those children.
	grafts  map[page.Node][]*hint
	grafted map[page.Node]bool
	// small marks nodes whose subtrees a survey has found to be small.
	small map[page.Node]bool
	// asFetched caches the nodes as the browser returned them after the survey numbered survey. reused is set if some
	// come from an earlier read.
	asFetched map[page.Node]node
	survey    int
	surveyed  script.Survey
	reused    bool
	hints
}

func newTree(loader string) *tree {
	return &tree{
		loader: loader, nodes: map[page.Node]*node{}, frames: map[page.Node]*tree{}, mends: map[page.Node]int{},
		unspoken: map[page.Node]bool{}, grafts: map[page.Node][]*hint{}, grafted: map[page.Node]bool{}, hints: newHints(),
		asFetched: map[page.Node]node{}, small: map[page.Node]bool{},
	}
}

func (t *tree) key(id page.Node) key { return key{t.loader, id} }

var (
	getRoot      = cdp.Command[accessibility.GetRootAXNodeParams, axNodes]{Method: accessibility.CommandGetRootAXNode}
	getNode      = cdp.Command[accessibility.GetPartialAXTreeParams, axNodes]{Method: accessibility.CommandGetPartialAXTree}
	getChildren  = cdp.Command[accessibility.GetChildAXNodesParams, axNodes]{Method: accessibility.CommandGetChildAXNodes}
	getAncestors = cdp.Command[accessibility.GetAXNodeAndAncestorsParams, axNodes]{
		Method: accessibility.CommandGetAXNodeAndAncestors,
	}
)

// loadRoot has Chromium build the document's tree, which it does once.
func (t *tree) loadRoot(ctx context.Context) error {
	d := t.document
	enabled := cdp.Send(d.Session, accessibility.Enable, cdp.Empty{})
	root, err := cdp.Call(ctx, d.Session, getRoot, accessibility.GetRootAXNodeParams{FrameID: d.Frame.ID})
	if _, unavailable := enabled.Wait(ctx); page.IsRefusal(d.Explain(unavailable)) {
		t.fromDOM = true
		described, err := t.describeFromDOM(ctx, nil)
		if err == nil {
			t.root = described[0].id
		}
		return err
	}
	if err != nil {
		return d.Explain(err)
	}
	if root.Node == nil {
		return page.ErrDocumentGone
	}
	n := root.Node.decode()
	t.root, t.nodes[n.id] = n.id, n
	return nil
}

// fetchChildren fetches the children of nodes known to be small, at a third of the cost of fetching them one by one.
// Chromium also returns the children of ignored nodes, so for any other node it might return a table's 50,000 rows.
func (t *tree) fetchChildren(ctx context.Context, parents []page.Node) error {
	replies := make([]cdp.Reply[axNodes], len(parents))
	for i, id := range parents {
		replies[i] = t.askForChildren(id)
	}
	for _, reply := range replies {
		found, err := reply.Wait(ctx)
		if err = t.document.Explain(err); err != nil && !page.IsRefusal(err) {
			return err
		}
		for _, raw := range found.Nodes {
			if t.nodes[parseID(raw.ID)] == nil {
				t.keep(raw)
			}
		}
	}
	return nil
}

// fetch fetches nodes individually, with all requests in flight at once. It also fetches the children of parents, since
// some of those have no DOM node to request them by.
func (t *tree) fetch(ctx context.Context, ids, parents []page.Node) error {
	if t.fromDOM {
		_, err := t.describeFromDOM(ctx, ids)
		return err
	}
	d := t.document
	replies := make([]cdp.Reply[axNodes], 0, len(ids)+len(parents))
	var unspoken []page.Node
	for _, id := range ids {
		if t.unspoken[id] {
			unspoken = append(unspoken, id)
		} else if id > 0 {
			replies = append(replies, cdp.Send(d.Session, getNode,
				accessibility.GetPartialAXTreeParams{BackendNodeID: id, FetchRelatives: new(false)}))
		}
	}
	for _, id := range parents {
		replies = append(replies, t.askForChildren(id))
	}
	for _, reply := range replies {
		found, err := reply.Wait(ctx)
		// The browser refuses a node that was removed after its parent was read; it gets no line.
		if err = d.Explain(err); err != nil && !page.IsRefusal(err) {
			return err
		}
		for _, raw := range found.Nodes {
			t.keep(raw)
		}
	}
	if len(unspoken) > 0 {
		if _, err := t.describeFromDOM(ctx, unspoken); err != nil && !errors.Is(err, page.ErrNodeGone) {
			return err
		}
	}
	t.markAbsent(ids)
	return nil
}

func (t *tree) fetchMissing(ctx context.Context, ids []page.Node) error {
	missing := slices.DeleteFunc(slices.Clone(ids), func(id page.Node) bool { return t.nodes[id] != nil })
	if len(missing) == 0 {
		return nil
	}
	return t.fetch(ctx, missing, nil)
}

// keep stores a node of the accessibility tree, unless the DOM has given more detail about it.
func (t *tree) keep(raw axNode) *node {
	n := raw.decode()
	if t.survey > 0 {
		t.asFetched[n.id] = *n
	}
	if !t.unspoken[n.id] && !t.grafted[n.id] {
		t.nodes[n.id] = n
	}
	return n
}

const (
	maxMends = 3
	// A node with more children than this is not asked for all of them at once.
	manyChildren = 200
)

// mend refetches the children of nodes where the page replaced a child during the read, as a clock does. They come in
// one reply, so the same race cannot recur.
func (t *tree) mend(ctx context.Context, parents []page.Node) error {
	var wide []page.Node
	replies := map[page.Node]cdp.Reply[axNodes]{}
	for _, id := range parents {
		if t.mends[id]++; len(t.nodes[id].children) > manyChildren {
			wide = append(wide, id)
		} else {
			replies[id] = t.askForChildren(id)
		}
	}
	for id, reply := range replies {
		found, err := reply.Wait(ctx)
		if err = t.document.Explain(err); err != nil && !page.IsRefusal(err) {
			return err
		}
		parent := t.nodes[id]
		parent.children, parent.absent = nil, err != nil
		for _, raw := range found.Nodes {
			if n := t.keep(raw); n.parent == id {
				parent.children = append(parent.children, n.id)
			}
		}
	}
	return t.fetch(ctx, wide, nil)
}

func (t *tree) askForChildren(id page.Node) cdp.Reply[axNodes] {
	return cdp.Send(t.document.Session, getChildren,
		accessibility.GetChildAXNodesParams{
			ID: accessibility.NodeID(strconv.FormatInt(int64(id), 10)), FrameID: t.document.Frame.ID,
		})
}

func (t *tree) markAbsent(ids []page.Node) {
	for _, id := range ids {
		if t.nodes[id] == nil {
			t.nodes[id] = &node{id: id, ignored: true, absent: !t.fromDOM && !t.unspoken[id]}
		}
	}
}

// inTree reports whether a fetched node has a place in the tree; an inline wrapper has none.
func (t *tree) inTree(id page.Node) bool {
	return id == t.root || t.nodes[id] != nil && t.nodes[id].parent != 0
}

// trailTo returns the path from the document's root to the first of the nodes that is in the tree, or nil.
func (t *tree) trailTo(ctx context.Context, candidates []page.Node) (*trail, error) {
	if err := t.fetch(ctx, candidates, nil); err != nil {
		return nil, err
	}
	for _, id := range candidates {
		if !t.inTree(id) {
			continue
		}
		if !t.fromDOM {
			above, err := cdp.Call(ctx, t.document.Session, getAncestors,
				accessibility.GetAXNodeAndAncestorsParams{BackendNodeID: id})
			if err = t.document.Explain(err); err != nil && !page.IsRefusal(err) {
				return nil, err
			}
			for _, raw := range above.Nodes {
				t.keep(raw)
			}
		}
		return t.climb(ctx, id)
	}
	return nil, nil
}

func (t *tree) climb(ctx context.Context, id page.Node) (*trail, error) {
	if id == t.root {
		return &trail{key: t.key(id)}, nil
	}
	if t.nodes[id] == nil {
		if err := t.fetch(ctx, []page.Node{id}, nil); err != nil {
			return nil, err
		}
	}
	if !t.inTree(id) {
		return nil, nil
	}
	above, err := t.climb(ctx, t.nodes[id].parent)
	if above == nil {
		return nil, err
	}
	return &trail{parent: above, key: t.key(id)}, nil
}

// adopt gives a node that the tree omits its DOM children, so that a read can start at it.
func (t *tree) adopt(ctx context.Context, id page.Node) error {
	children, err := t.document.Engine().ChildrenOf(ctx, id)
	t.nodes[id].children = children
	if errors.Is(err, page.ErrNodeGone) {
		return nil
	}
	return err
}

func (t *tree) describeFromDOM(ctx context.Context, ids []page.Node) ([]*node, error) {
	described, err := t.document.Engine().DomSemantics(ctx, ids...)
	if err != nil {
		return nil, err
	}
	nodes := make([]*node, len(described))
	for i, d := range described {
		nodes[i] = &node{
			id: d.Node, role: strings.ToLower(d.Role), name: withoutGlyphs(d.Name), value: d.Value,
			properties: d.Properties, children: d.Children, parent: d.Parent,
		}
		t.nodes[d.Node] = nodes[i]
		if t.unspoken[d.Node] {
			for _, child := range d.Children {
				t.readFromDOM(child)
			}
		}
	}
	t.markAbsent(ids)
	return nodes, nil
}
