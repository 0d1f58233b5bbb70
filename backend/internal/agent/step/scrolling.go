package step

import (
	"context"
	"slices"

	"pillion/backend/internal/tab/script"
)

// scrollThrough reads a grid or list that draws rows only near the view, or loads more at its end. Rows are
// identified by their position.
func (x *extractor) scrollThrough() error {
	rows, err := x.readRows(&x.source)
	if err == nil && x.Pages == 0 {
		if _, err = x.scrollTo(-1); err == nil {
			rows, err = x.awaitRows(func(rows script.Rows) bool { return len(x.below(rows)) > 0 })
		}
	}
	for err == nil {
		fresh := x.below(rows)
		if len(fresh) > 0 {
			if x.skipsRows(rows, fresh) {
				x.Ended = Skipped
				return nil
			}
			if more, err := x.give(rows, fresh); !more {
				return err
			}
			x.place = rows.Keys[fresh[len(fresh)-1]].Place
		}
		if x.Ended = LastPage; x.Total > 0 && x.Rows >= x.Total {
			return nil
		}
		if x.Ended = OutOfTime; !x.hasTimeFor(0) {
			return nil
		}
		var moved bool
		if moved, err = x.scrollTo(max(
			slices.IndexFunc(rows.Keys, func(key script.RowKey) bool { return key.Place == x.place }), 0)); err != nil {
			break
		}
		// After a move there may be only more of a tall row to see, unless the next rows are drawn but still empty.
		rows, err = x.awaitRows(func(rows script.Rows) bool { return len(x.below(rows)) > 0 || moved && !x.blankBelow(rows) })
		if err == nil && !moved && len(x.below(rows)) == 0 || err == nil && x.blankBelow(rows) && len(x.below(rows)) == 0 {
			return x.endScrolling(rows)
		}
	}
	return err
}

// endScrolling treats rows that have stayed empty as really empty.
func (x *extractor) endScrolling(rows script.Rows) error {
	if x.Ended = LastPage; !x.blankBelow(rows) {
		return nil
	}
	next := x.order(rows)[0]
	if more, err := x.give(rows, []int{next}); !more {
		return err
	}
	x.place = rows.Keys[next].Place
	return x.scrollThrough()
}

func (x *extractor) scrollTo(position int) (moved bool, err error) {
	err = x.Read(func(ctx context.Context) (err error) {
		moved, err = x.source.document.Engine().ScrollRows(ctx, position)
		return err
	})
	return moved, err
}

// order returns the positions of the rows below the last one emitted, from the top down.
func (x *extractor) order(rows script.Rows) (positions []int) {
	for position, key := range rows.Keys {
		if x.Pages == 0 || key.Place > x.place {
			positions = append(positions, position)
		}
	}
	slices.SortStableFunc(positions, func(a, b int) int { return rows.Keys[a].Place - rows.Keys[b].Place })
	return positions
}

// below is order up to the first row that is not there yet: an empty one, or one after a gap in the numbers.
func (x *extractor) below(rows script.Rows) []int {
	positions := x.order(rows)
	for i, position := range positions {
		key := rows.Keys[position]
		if key.Blank || rows.Numbered && i > 0 && key.Place > rows.Keys[positions[i-1]].Place+1 {
			return positions[:i]
		}
	}
	return positions
}

func (x *extractor) blankBelow(rows script.Rows) bool {
	positions := x.order(rows)
	return len(positions) > 0 && rows.Keys[positions[0]].Blank
}

// skipsRows reports whether there is a gap between a read and the previous one.
func (x *extractor) skipsRows(rows script.Rows, fresh []int) bool {
	if rows.Numbered {
		return x.Pages > 0 && rows.Keys[fresh[0]].Place > x.place+1
	}
	return x.Pages > 0 && !slices.ContainsFunc(rows.Keys, func(key script.RowKey) bool { return key.Place <= x.place })
}
