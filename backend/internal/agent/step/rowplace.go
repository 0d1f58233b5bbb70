package step

import (
	"slices"

	"pillion/backend/internal/tab/locator"
	"pillion/backend/internal/tab/script"
)

// A move is what was last done to get to more rows.
type move int

const (
	// arrived is the start of a page, where every row is new.
	arrived move = iota
	scrolled
	turned
)

// place is where in a list an extraction is.
type place struct {
	tab  string
	move move
	// turning is set from the click on Next until it has brought a row.
	turning bool
	// window is the latest read up to its last row that was emitted. numbered has the emitted rows that have numbers.
	window   []locator.Row
	numbered map[int]locator.Row
	// from is the page's own number for its first row, and address is where the window was read.
	from    int
	address string
}

// sighting is a read, with its place in the list.
type sighting struct {
	script.Rows
	// fresh are the positions of the rows that have not been emitted.
	fresh []int
	// joined is set when it continues the window. doubtful is set when it may be the window with other values.
	joined, doubtful bool
}

// locate finds where a read stands to the rows before it.
func (x *extractor) locate(rows script.Rows) sighting {
	seen, window, keys := sighting{Rows: rows}, x.byKey(x.window), x.byKey(rows.Keys)
	switch {
	case len(keys) == 0:
	case x.move == arrived || x.move == turned && x.from > 0 && rows.From > x.from:
		seen.fresh, _ = locator.AfterTurn(nil, keys)
		seen.joined = x.move == arrived
	case keys[0].Number > 0 && x.numbered != nil:
		seen.fresh, seen.joined = locator.AfterNumbered(x.numbered, rows.Keys, x.move == turned)
	case x.move == scrolled:
		seen.fresh, seen.joined = locator.AfterScroll(window, keys)
	default:
		seen.fresh, seen.joined = locator.AfterTurn(window, keys)
	}
	if x.move == turned && seen.joined && len(seen.fresh) == 0 && len(keys) == len(window) && !locator.SameRows(window, keys) {
		if seen.doubtful = true; x.Tab.Info().URL != x.address {
			seen = seen.asNewPage()
		}
	}
	if end := slices.IndexFunc(seen.fresh, func(position int) bool { return rows.Keys[position].Apart }); end >= 0 {
		seen.fresh = seen.fresh[:end]
	}
	return seen
}

func (s sighting) asNewPage() sighting {
	fresh, _ := locator.AfterTurn(nil, s.Keys)
	return sighting{Rows: s.Rows, fresh: fresh}
}

// byKey leaves rows only the cell that the agent has said tells them apart.
func (x *extractor) byKey(rows []locator.Row) []locator.Row {
	if x.keyColumn < 0 {
		return rows
	}
	rows, column := slices.Clone(rows), x.columns[x.keyColumn]
	for i, row := range rows {
		rows[i].Cells = row.Cells[min(column, len(row.Cells)):min(column+1, len(row.Cells))]
	}
	return rows
}
