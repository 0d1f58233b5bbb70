package snapshot

import (
	"context"
	"slices"
	"strings"

	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
)

const (
	// reuseFrom is the number of nodes from which a diff reuses any. Fewer are quicker to fetch again.
	reuseFrom = 200
	// With more than manyFrames, a frame of plain elements is only surveyed again once it has reported a change.
	manyFrames = 8
)

// fetched is the browser's data for a document's nodes, kept for the next diff.
type fetched struct {
	// survey numbers the survey that came before the nodes were fetched.
	survey  int
	root    page.Node
	nodes   map[page.Node]node
	listens map[page.Node]bool
	// surveyed is what that survey found, and frames has the document in each iframe.
	surveyed script.Survey
	frames   map[page.Node]*page.Document
}

func (f *fetched) frameIn(owner page.Node) *page.Document {
	if f == nil || f.frames[owner] == nil || f.frames[owner].Gone() {
		return nil
	}
	return f.frames[owner]
}

// takeWhole makes the tree that of an earlier read, and returns the hints for it.
func (t *tree) takeWhole(earlier *fetched, found script.Survey) []script.Hint {
	t.root, t.listens, t.listensKnown, t.reused = earlier.root, earlier.listens, true, true
	t.survey, t.surveyed = found.Number, found
	t.takeOver(earlier, earlier.below(earlier.root))
	return found.Hints
}

// keepFetched stores the nodes that a read fetched in its window, if there are enough to be worth reusing.
func (w *window) keepFetched(r *reader) {
	if len(w.visited) < reuseFrom {
		return
	}
	w.fetched = map[string]*fetched{}
	for loader, t := range r.trees {
		if t.survey > 0 && !t.fromDOM && t.document.Session == r.page.Session() {
			frames := map[page.Node]*page.Document{}
			for owner, inner := range t.frames {
				if inner != nil {
					frames[owner] = inner.document
				}
			}
			w.fetched[loader] = &fetched{t.survey, t.root, t.asFetched, t.listens, t.surveyed, frames}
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
