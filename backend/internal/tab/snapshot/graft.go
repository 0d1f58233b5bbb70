package snapshot

import (
	"context"
	"slices"

	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
)

// graft adds to the tree what a person sees and the tree omits: icons and shapes that
// take a click, drawing surfaces, and content with aria-hidden. Found is in document order.
func (t *tree) graft(ctx context.Context, found []script.Hint) error {
	var listening []page.Node
	for _, given := range found {
		if h := t.byNode[given.Node]; h.Wordless && t.listens[h.Node] && !h.inspected {
			listening = append(listening, h.Node)
		}
	}
	if len(listening) > 0 {
		if err := t.inspect(ctx, listening); err != nil {
			return err
		}
	}
	for _, given := range found {
		h := t.byNode[given.Node]
		if h.Surface != 0 &&
			(t.operable(h) || len(h.Parents) > 0 && h.Surface == h.Node && (h.Painted || t.listens[h.Parents[0]])) {
			t.surfaces[h.Surface] = true
		}
	}
	if t.fromDOM {
		return nil
	}

	var omitted []*hint
	var unknown []page.Node
	for _, given := range found {
		h := t.byNode[given.Node]
		if len(h.Parents) > 0 && (h.Unspoken || h.Meaning != "" || t.surfaces[h.Node] ||
			t.operable(h) && !h.Container && len(h.Texts) == 0) {
			omitted, unknown = append(omitted, h), append(append(unknown, h.Node), h.Parents...)
		}
	}
	slices.Sort(unknown)
	if err := t.fetchMissing(ctx, slices.Compact(unknown)); err != nil {
		return err
	}
	for _, h := range omitted {
		t.attach(h)
	}
	for _, given := range found {
		if given.Unspoken {
			t.readFromDOM(given.Node)
		}
	}
	return nil
}

// operable reports whether anything says that an element takes a click or a drag.
func (t *tree) operable(h *hint) bool { return h.Pointer || h.Draggable || t.listens[h.Node] }

// attach makes an element that has no place in the tree a child of its nearest ancestor that has one.
func (t *tree) attach(h *hint) {
	index := slices.IndexFunc(h.Parents, t.hasPlace)
	if t.hasPlace(h.Node) || index < 0 {
		return
	}
	parent := h.Parents[index]
	t.grafts[parent], t.grafted[h.Node] = append(t.grafts[parent], h), true
	// The tree lists the element's content under the ancestor, so move it down to the element.
	content := t.nodes[h.Node].children
	t.nodes[h.Node] = &node{id: h.Node, ignored: true, parent: parent, children: content}
	if above := t.nodes[parent]; above != nil && len(content) > 0 {
		above.children = slices.DeleteFunc(slices.Clone(above.children), func(child page.Node) bool {
			return slices.Contains(content, child)
		})
	}
}

// hasPlace reports whether a read from the root reaches a node. Having a parent is not enough: the tree gives one to
// many nodes that it skips.
func (t *tree) hasPlace(id page.Node) bool {
	if t.grafted[id] || t.unspoken[id] || id == t.root {
		return true
	}
	if !t.inTree(id) {
		return false
	}
	parent := t.nodes[t.nodes[id].parent]
	return parent == nil || slices.Contains(parent.children, id)
}

// readFromDOM switches a node to being described from the DOM, and discards the tree's data for it.
func (t *tree) readFromDOM(id page.Node) {
	if !t.unspoken[id] {
		t.unspoken[id] = true
		delete(t.nodes, id)
	}
}

// childrenOf returns a node's children with the grafted ones in their places.
func (t *tree) childrenOf(n *node) []page.Node {
	grafts := t.grafts[n.id]
	if len(grafts) == 0 {
		return n.children
	}
	children := slices.Clone(n.children)
	for _, h := range slices.Backward(grafts) {
		at := slices.IndexFunc(children, func(child page.Node) bool { return slices.Contains(h.Following, child) })
		if at < 0 {
			at = len(children)
		}
		if !slices.Contains(children, h.Node) {
			children = slices.Insert(children, at, h.Node)
		}
	}
	return children
}
