package snapshot

import (
	"context"
	"slices"
	"strings"

	"pillion/backend/internal/tab/page"
)

// reuseFrom is the number of nodes from which a diff reuses any. Fewer are quicker to fetch again.
const reuseFrom = 200

// fetched is the browser's data for a document's nodes, kept for the next diff.
type fetched struct {
	// survey numbers the survey that came before the nodes were fetched.
	survey  int
	root    page.Node
	nodes   map[page.Node]node
	listens map[page.Node]bool
}

// keepFetched stores the nodes that a read fetched in its window, if there are enough to be worth reusing.
func (w *window) keepFetched(r *reader) {
	if len(w.visited) < reuseFrom {
		return
	}
	w.fetched = map[string]*fetched{}
	for loader, t := range r.trees {
		if t.survey > 0 && !t.fromDOM && t.document.Session == r.page.Session() {
			w.fetched[loader] = &fetched{survey: t.survey, root: t.root, nodes: t.asFetched, listens: t.listens}
		}
	}
}

// below lists the cached nodes in the subtrees of roots. The roots are in document order.
func (f *fetched) below(roots ...page.Node) (ids []page.Node) {
	for _, id := range roots {
		if n, kept := f.nodes[id]; kept && !n.absent {
			ids = append(append(ids, id), f.below(n.children...)...)
		}
	}
	return ids
}

func (t *tree) takeOver(earlier *fetched, ids []page.Node) {
	for _, id := range ids {
		if t.nodes[id] == nil {
			t.nodes[id], t.asFetched[id] = new(earlier.nodes[id]), earlier.nodes[id]
		}
	}
}

// reuse takes the unchanged subtrees from an earlier read, and fetches the other expected nodes. Some changes affect a
// subtree from outside it, as when a modal dialog opens or a table turns out to contain data. So one of its texts is
// fetched too, and nothing is reused if that or an ancestor has changed its role.
func (t *tree) reuse(ctx context.Context, earlier *fetched, unchanged, expected []page.Node) error {
	kept := earlier.below(unchanged...)
	isKept := make(map[page.Node]bool, len(kept))
	for _, id := range kept {
		isKept[id] = true
	}
	witnesses := map[page.Node]bool{}
	if at := slices.IndexFunc(kept, func(id page.Node) bool {
		return id > 0 && earlier.nodes[id].role == staticText && strings.TrimSpace(earlier.nodes[id].name) != ""
	}); at >= 0 {
		witnesses[kept[at]] = true
	}
	for _, id := range unchanged {
		for above := earlier.nodes[id].parent; above > 0 && !witnesses[above]; above = earlier.nodes[above].parent {
			witnesses[above] = true
		}
	}
	wanted := slices.DeleteFunc(slices.Clone(expected), func(id page.Node) bool { return isKept[id] && !witnesses[id] })
	if err := t.fetchMissing(ctx, wanted); err != nil {
		return err
	}
	for id := range witnesses {
		was, known := earlier.nodes[id]
		if now := t.nodes[id]; known && now != nil && (now.role != was.role || now.ignored != was.ignored) {
			return t.fetchMissing(ctx, expected)
		}
	}
	t.takeOver(earlier, kept)
	t.reused = len(kept) > 0
	return nil
}

func (r *reader) reusedAny() bool {
	for _, t := range r.trees {
		if t.reused {
			return true
		}
	}
	return false
}
