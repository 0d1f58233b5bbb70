package snapshot

import (
	"context"

	"pillion/backend/internal/tab/page"
)

// unknownRedraws stands for a count of redraws that has not been asked for.
const unknownRedraws = -1

// followRedraws moves every ref and every remembered line from the elements that a redraw replaced to their heirs, so
// that all else can take them for the same. frontend/page/engine/identity.ts decides what stands for what.
func (v *View) followRedraws(ctx context.Context, d *page.Document, count int) error {
	m := v.memory
	if count == m.redraws[d.Loader] {
		return nil
	}
	found, err := d.Engine().HeirsSince(ctx, m.redraws[d.Loader])
	if err != nil {
		return err
	}
	m.redraws[d.Loader] = found.Count
	if len(found.Nodes) == 0 {
		return nil
	}
	h := heirs{}
	for i := 0; i+1 < len(found.Nodes); i += 2 {
		h[key{d.Loader, found.Nodes[i]}] = key{d.Loader, found.Nodes[i+1]}
	}
	m.passOn(h)
	return nil
}

// followFrames is followRedraws for the frames that have lost some of the old lines.
func (v *View) followFrames(ctx context.Context, main *page.Document, old, now []Line) error {
	kept, asked := keysOf(now), map[string]bool{main.Loader: true}
	for _, line := range old {
		if _, there := kept[line.key]; there || asked[line.key.loader] {
			continue
		}
		asked[line.key.loader] = true
		d := v.document(line.key.loader)
		if d == nil {
			continue
		}
		limited, cancel := context.WithTimeout(ctx, frameTimeout)
		_ = v.followRedraws(limited, d, unknownRedraws) // Without its answer, the frame's lines count as new.
		cancel()
	}
	return context.Cause(ctx)
}

// heirs maps each replaced node to the one that took its place, which may have been replaced in turn.
type heirs map[key]key

func (h heirs) of(k key) key {
	for range len(h) {
		next, replaced := h[k]
		if !replaced {
			break
		}
		k = next
	}
	return k
}

func (h heirs) moveTrail(t *trail) {
	for ; t != nil; t = t.parent {
		t.key = h.of(t.key)
	}
}

func (h heirs) moveLine(l *Line) {
	l.key = h.of(l.key)
	h.moveTrail(l.start)
	for it := l.item; it != nil; it = it.outer {
		it.node, it.labelled = h.of(key{l.key.loader, it.node}).node, h.of(it.labelled)
	}
}

func (h heirs) moveLines(lists ...[]Line) {
	for _, lines := range lists {
		for i := range lines {
			h.moveLine(&lines[i])
		}
	}
}

func (h heirs) moveWindow(w *window, loader string) {
	h.moveLines(w.lines, w.overlays)
	h.moveTrail(w.from)
	if w.next != nil {
		h.moveLine(w.next)
	}
	for i, node := range w.pinned {
		w.pinned[i] = h.of(key{loader, node}).node
	}
	visited := make(map[key]bool, len(w.visited))
	for k := range w.visited {
		visited[h.of(k)] = true
	}
	w.visited, w.fetched, w.listens = visited, nil, nil
}

func (m *Memory) passOn(h heirs) {
	for _, e := range m.byRef {
		old := e.line.key
		h.moveLine(&e.line)
		for view, line := range e.shown {
			h.moveLine(&line)
			e.shown[view] = line
		}
		if e.line.key == old {
			continue
		}
		if e.redrawn = true; m.byKey[old] == e {
			delete(m.byKey, old)
			m.byKey[e.line.key] = e
		}
	}
	for _, v := range m.views {
		h.moveLines(v.warned)
		for _, from := range v.offsets {
			h.moveTrail(from)
		}
		if v.window != nil {
			h.moveWindow(v.window, m.loader)
		}
	}
}

// acceptRedraws notes that a diff has told the agent all that differs about these lines.
func (v *View) acceptRedraws(lines []Line) {
	for _, line := range lines {
		if e := v.memory.byKey[line.key]; e != nil {
			if e.seen = v.memory.reads; e.redrawn && e.line.String() == line.String() {
				e.line, e.redrawn = line, false
			}
		}
	}
}
