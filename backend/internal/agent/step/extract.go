package step

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strconv"
	"time"

	"pillion/backend/internal/base/retry"
	"pillion/backend/internal/base/sheet"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/script"
)

const (
	// rowsTimeout is how long rows may take to appear once their page or request has come in.
	rowsTimeout = 3 * time.Second
	cellsAtOnce = 2000
	// minBudget is the small budget with which a click on Next watches the page, since no diff is shown.
	minBudget = 400
	// Scroll is the Next of a grid or list that draws more rows as it is scrolled.
	Scroll = "scroll"
)

// Extraction says which rows to read, and how to get to more of them.
type Extraction struct {
	Ref, Selector string
	Fields        []script.RowField
	// Next is the name of a control, the number of the next page's link, Scroll, or empty.
	Next    string
	MaxRows int
}

// End is why an extraction ended.
type End int

// The reasons for ending.
const (
	// Interrupted comes with an error, and OutOfTime without one. After either, the extraction can be resumed.
	Interrupted End = iota
	OutOfTime
	AtMaxRows
	// OnePage means that no Next was given, and NoControl that the first page has none of that name.
	OnePage
	NoControl
	LastPage
	// Unchanged means that Next brought the same rows again, and OtherColumns that it led to another table or to none.
	Unchanged
	OtherColumns
	// Skipped means that scrolling passed rows that were never drawn.
	Skipped
)

// Extracted is an extraction's progress. It keeps no cells, and only one page's row keys.
type Extracted struct {
	Headings []string
	// Rows and Pages count from the start, and Earlier the rows that earlier calls read.
	Rows, Pages, Earlier int
	// Total is how many rows the grid says that it has, or 0.
	Total        int
	CellsUndrawn bool
	Ended        End

	// File lets the caller continue writing the same file.
	File *sheet.File

	asked  Extraction
	source rowSource
	// shown has the keys of the latest read, whose rows have all been emitted, and first has those of the first page.
	shown, first []script.RowKey
	// place is the position of the last row emitted while scrolling.
	place int
	// turning is set from the click on Next until its rows have been emitted.
	turning bool
	reloads int64
}

// extractor is an extraction in progress.
type extractor struct {
	*Session
	*Extracted
	take func(*Extracted, [][]string) error
}

// Extract passes each row to take once. It resumes the agent's last extraction if that was the
// same one and was cut short.
func (s *Session) Extract(asked Extraction, take func(progress *Extracted, rows [][]string) error) (*Extracted, error) {
	x := &extractor{Session: s, Extracted: &Extracted{asked: asked}}
	if earlier := s.memory.extractions[s.Control.Agent()]; earlier != nil && reflect.DeepEqual(earlier.asked, asked) &&
		x.stillShows(earlier) {
		x.Extracted, earlier.Earlier = earlier, earlier.Rows
	}
	x.take = take
	err := x.run()
	delete(s.memory.extractions, s.Control.Agent())
	if err != nil {
		x.Ended = Interrupted
	}
	if x.Ended <= OutOfTime && x.Pages > 0 {
		s.memory.extractions[s.Control.Agent()] = x.Extracted
	}
	return x.Extracted, err
}

// stillShows reports whether the tab is where an extraction left it, or at the page that it had just asked for.
func (x *extractor) stillShows(earlier *Extracted) bool {
	rows, err := x.readRows(&earlier.source)
	if err != nil || len(rows.Keys) == 0 || earlier.reloads != x.Tab.State.Reloads() {
		return false
	}
	return earlier.asked.Next == Scroll || sameRows(rows.Keys, earlier.shown) ||
		earlier.turning && !sameRows(rows.Keys, earlier.first)
}

func (x *extractor) run() (err error) {
	if x.Pages == 0 {
		if x.source, err = x.findSource(x.asked); err != nil {
			return err
		}
		x.reloads = x.Tab.State.Reloads()
	}
	if x.asked.Next == Scroll {
		return x.scrollThrough()
	}
	return x.pageThrough()
}

func (x *extractor) hasTimeFor(longest time.Duration) bool {
	deadline, has := x.Ctx.Deadline()
	return !has || time.Until(deadline) > max(longest, usualStep+rowsTimeout)+replyTime
}

func (x *extractor) pageThrough() error {
	rows, err := x.readRows(&x.source)
	for longest := time.Duration(0); err == nil; {
		began := time.Now()
		var more bool
		if more, err = x.takePage(rows); !more {
			return err
		}
		if x.Ended = OutOfTime; !x.hasTimeFor(longest) {
			return nil
		}
		if more, err = x.turnPage(); !more {
			return err
		}
		if rows, err = x.awaitRows(func(rows script.Rows) bool {
			return len(rows.Keys) > 0 && !sameRows(rows.Keys, x.shown)
		}); err == nil && sameRows(rows.Keys, x.shown) {
			x.Ended = Unchanged
			return nil
		}
		longest = max(longest, time.Since(began))
	}
	return err
}

// takePage emits the new rows of a read, and reports whether to continue.
func (x *extractor) takePage(rows script.Rows) (more bool, err error) {
	switch {
	case x.Pages > 0 && sameRows(rows.Keys, x.shown):
		return true, nil
	case x.Pages > 0 && (len(rows.Keys) == 0 || !slices.Equal(rows.Headings, x.Headings)):
		x.Ended = OtherColumns
		return false, nil
	case x.Pages > 0 && sameRows(rows.Keys, x.first):
		x.Ended = LastPage // It has wrapped around to the first page.
		return false, nil
	}
	var fresh []int
	for position := alreadyRead(x.shown, rows.Keys); position < len(rows.Keys); position++ {
		fresh = append(fresh, position)
	}
	if more, err = x.give(rows, fresh); x.asked.Next == "" && more {
		x.Ended, more = OnePage, false
	}
	return more, err
}

func sameRows(a, b []script.RowKey) bool {
	return slices.EqualFunc(a, b, func(a, b script.RowKey) bool { return a.Hash == b.Hash })
}

// alreadyRead counts the rows at the start of a read that the previous read also had. Equal text alone does not make a
// row the same one: either all the old rows are still there, or the very same elements are.
func alreadyRead(before, now []script.RowKey) int {
	if len(now) > len(before) && sameRows(now[:len(before)], before) {
		return len(before)
	}
	isSame := func(a, b script.RowKey) bool { return a.ID == b.ID && a.Hash == b.Hash }
	if len(now) > 0 {
		if start := slices.IndexFunc(before, func(key script.RowKey) bool { return isSame(key, now[0]) }); start > 0 {
			if kept := len(before) - start; kept <= len(now) && slices.EqualFunc(before[start:], now[:kept], isSame) {
				return kept
			}
		}
	}
	// Rows that stay may change their text, as "2 minutes ago" does.
	if len(now) > len(before) &&
		slices.EqualFunc(before, now[:len(before)], func(a, b script.RowKey) bool { return a.ID == b.ID }) {
		return len(before)
	}
	return 0
}

// give emits the rows at these positions of a read, and reports whether there is room for more. It emits them in one
// batch, so an interrupted extraction has emitted either all of a read or none of it.
func (x *extractor) give(rows script.Rows, positions []int) (more bool, err error) {
	room := len(positions) + 1
	if x.asked.MaxRows > 0 {
		room = x.asked.MaxRows - x.Rows
	}
	var cells [][]string
	for some := range slices.Chunk(positions[:min(len(positions), room)], cellsAtOnce) {
		if err := x.Read(func(ctx context.Context) error {
			read, err := x.source.document.Engine().RowCells(ctx, some)
			cells = append(cells, read...)
			return err
		}); err != nil {
			return false, err
		}
	}
	if x.Pages == 0 {
		x.Headings, x.first = rows.Headings, rows.Keys
	}
	x.Total, x.CellsUndrawn = rows.Total, x.CellsUndrawn || rows.CellsUndrawn
	if err := x.take(x.Extracted, cells); err != nil {
		return false, err
	}
	x.Rows, x.Pages, x.shown, x.turning = x.Rows+len(cells), x.Pages+1, rows.Keys, false
	if len(positions) > room || len(positions) == room && x.asked.Next != "" {
		x.Ended = AtMaxRows
		return false, nil
	}
	return true, nil
}

// turnPage clicks the next-page control, and reports whether there was one.
func (x *extractor) turnPage() (turned bool, err error) {
	name := x.asked.Next
	if number, err := strconv.Atoi(name); err == nil {
		name = strconv.Itoa(number + x.Pages - 1)
	}
	control, named, err := x.findControl(name)
	if err != nil || control.Node == 0 {
		if x.Ended = LastPage; !named && x.Pages == 1 {
			x.Ended = NoControl
		}
		return false, err
	}
	result, err := x.actor(minBudget).Do(x.Ctx, action.Step{
		Op: action.Click, Target: action.Target{Ref: control.Ref}, Force: true,
	})
	x.turning = result.Input != action.NotSent
	if err = cmp.Or(err, result.Refusal); err == nil && x.Page.State().LoadError != "" {
		err = LoadFailure(x.Page.State())
	}
	return err == nil, err
}

// awaitRows reads again until ready is true of the rows, or it times out.
func (x *extractor) awaitRows(ready func(script.Rows) bool) (rows script.Rows, err error) {
	err = retry.Until(x.NextChange, func(waited time.Duration) (_ bool, err error) {
		if rows, err = x.readRows(&x.source); err != nil || ready(rows) {
			return true, err
		}
		// While a request runs, the rows may be on their way.
		idle := x.Page.Requests().IdleFor(rowsTimeout / 6)
		return waited > rowsTimeout && (idle || !x.hasTimeFor(0) || waited > 5*rowsTimeout), nil
	})
	return rows, err
}
