package locator

import (
	"cmp"
	"slices"
)

const (
	// comparedRows is how many rows at the end of an overlap are compared, which keeps a long list linear.
	comparedRows = 64
	// provingRows is how many different rows in a run cannot be on two pages by chance.
	provingRows = 3
)

// Row is what tells a list's row from the others, in one read of the list.
type Row struct {
	// Node is the same for as long as its element lasts, though a list may reuse that for another row.
	Node int64 `json:"node"`
	// Record is a hash of its key attributes, and Number its aria-rowindex. Either may be 0.
	Record uint32 `json:"record"`
	Number int    `json:"number"`
	// Cells has a hash of each cell.
	Cells []uint32 `json:"cells"`
	// Top is only ever used to choose among rows that read the same, since lists estimate it.
	Top int `json:"top"`
	// Title is set for a group's title, Pending while it shows placeholders, and Apart after rows that are not drawn.
	Title   bool `json:"title"`
	Pending bool `json:"pending"`
	Apart   bool `json:"apart"`
}

// overlap compares two reads on the assumption that row i of the later is row i+shift of the earlier.
type overlap struct {
	shift, pairs int
	// exact is set when no cell differs, and alike also when the columns that agree tell the rows apart.
	exact, alike, someAgree bool
	// sameKeys is set when the rows have the same elements, or the same key attributes.
	sameNodes, sameKeys bool
	// different counts the rows that differ from each other in the columns that agree.
	different, drift int
}

func compareRows(before, now []Row, shift int) overlap {
	end := min(len(now), len(before)-shift)
	start := max(0, -shift, end-comparedRows)
	o := overlap{shift: shift, pairs: end - start, sameNodes: true}
	old, sameRecords := before[start+shift:end+shift], true
	changed := make([]bool, len(old[0].Cells))
	for i, row := range now[start:end] {
		o.sameNodes = o.sameNodes && row.Node == old[i].Node
		sameRecords = sameRecords && row.Record != 0 && row.Record == old[i].Record
		for column, cell := range old[i].Cells {
			if column >= len(changed) {
				changed = append(changed, false)
			}
			changed[column] = changed[column] || cell != cellAt(row, column)
		}
	}
	o.sameKeys, o.drift = o.sameNodes || sameRecords, max(now[end-1].Top-old[o.pairs-1].Top, old[o.pairs-1].Top-now[end-1].Top)
	o.exact, o.someAgree = !slices.Contains(changed, true), slices.Contains(changed, false)
	if !o.someAgree {
		return o
	}
	// A column that reads the same in most rows, such as a status, agrees by chance.
	lead := 0
	for column, differs := range changed {
		values := map[uint32]bool{}
		for _, row := range old {
			values[cellAt(row, column)] = true
		}
		if !differs {
			o.different = max(o.different, len(values))
		}
		if tells := len(values) > 1 && 3*len(values) > o.pairs; tells && differs {
			lead--
		} else if tells {
			lead += 2
		}
	}
	o.alike = o.exact || lead > 0
	return o
}

func cellAt(row Row, column int) uint32 {
	if column < len(row.Cells) {
		return row.Cells[column]
	}
	return 0
}

// SameRows reports whether two reads have the same rows with the same cells.
func SameRows(a, b []Row) bool {
	return slices.EqualFunc(a, b, func(a, b Row) bool { return slices.Equal(a.Cells, b.Cells) })
}

// AlikeRows reports whether two reads begin with the same rows, though some columns may have changed.
func AlikeRows(a, b []Row) bool { return len(a) > 0 && len(b) > 0 && compareRows(a, b, 0).alike }

// AfterScroll returns the positions of the rows that come after an earlier read of the same list.
// Joined is false if the two have no row in common, so that some may lie between them.
func AfterScroll(before, now []Row) (fresh []int, joined bool) {
	rank := func(o overlap) int {
		// A list that reuses its elements in order has the same ones after any scroll.
		kept, unmoved := o.sameKeys && o.shift != 0, o.drift <= 1
		return slices.Index([]bool{
			o.sameNodes && unmoved, o.alike && kept, o.someAgree && kept && o.pairs > 1, o.alike && unmoved,
			o.alike && o.different >= provingRows, o.someAgree && unmoved, o.alike, true,
		}, true)
	}
	all := overlaps(before, now)
	if len(all) == 0 {
		return nil, false
	}
	best := slices.MinFunc(all, func(a, b overlap) int { return cmp.Or(rank(a)-rank(b), a.drift-b.drift) })
	if best.alike || rank(best) < rank(overlap{drift: 2}) {
		return from(len(before)-best.shift, len(now)), true
	}
	return amongKept(before, now)
}

// AfterTurn is AfterScroll for a click on Next or "Load more". Equal rows may be on two pages, so a part of the earlier
// read counts only with more evidence than its text.
func AfterTurn(before, now []Row) (fresh []int, joined bool) {
	for _, o := range overlaps(before, now) {
		grown := o.shift == 0 && len(now) >= len(before)
		if o.alike && (grown || o.shift != 0 && (o.sameKeys || o.different >= provingRows)) {
			return from(len(before)-o.shift, len(now)), true
		}
	}
	return amongKept(before, now)
}

// AfterNumbered is AfterScroll for rows that have numbers. After a turn they may be numbered from the start again.
func AfterNumbered(emitted map[int]Row, now []Row, turned bool) (fresh []int, joined bool) {
	var old, again []Row
	for position, row := range now {
		if was, has := emitted[row.Number]; has {
			old, again = append(old, was), append(again, row)
		} else {
			fresh = append(fresh, position)
		}
	}
	if len(old) > 0 && turned && !AlikeRows(old, again) {
		return from(0, len(now)), false
	}
	_, follows := emitted[now[0].Number-1]
	return fresh, len(old) > 0 || follows && !turned
}

// overlaps has the longest first.
func overlaps(before, now []Row) (all []overlap) {
	for distance := 0; distance < max(len(before), len(now)) && min(len(before), len(now)) > 0; distance++ {
		if distance < len(before) {
			all = append(all, compareRows(before, now, distance))
		}
		if distance > 0 && distance < len(now) {
			all = append(all, compareRows(before, now, -distance))
		}
	}
	return all
}

// amongKept is for a list that puts new rows between the old ones, as columns of cards do.
func amongKept(before, now []Row) (fresh []int, joined bool) {
	old := map[int64]Row{}
	for _, row := range before {
		old[row.Node] = row
	}
	for position, row := range now {
		if was, kept := old[row.Node]; !kept || !slices.Equal(was.Cells, row.Cells) {
			fresh = append(fresh, position)
		}
	}
	if len(now)-len(fresh) < len(before) {
		return from(0, len(now)), false
	}
	return fresh, true
}

func from(start, end int) (positions []int) {
	for position := start; position < end; position++ {
		positions = append(positions, position)
	}
	return positions
}
