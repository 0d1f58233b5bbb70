package step

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/chromedp/cdproto/network"

	"pillion/backend/internal/base/policy"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/retry"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/locator"
	"pillion/backend/internal/tab/script"
	"pillion/backend/internal/tab/traffic"
)

const (
	// rowsTimeout is how long rows may take to appear once their page or request has come in.
	rowsTimeout = 3 * time.Second
	// requestTimeout is how long their request may take.
	requestTimeout = 15 * time.Second
	// controlTimeout is how long a control may stay away after the rows that it loaded have come.
	controlTimeout = 600 * time.Millisecond
	// minBudget is the small budget with which a click on Next watches the page, since no diff is shown.
	minBudget = 400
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

// patience remembers what has been waited for in vain, so that it does not hold up every read.
type patience struct {
	// placeholdersStay is set once some have, and roomStaysEmpty once space below the rows has.
	placeholdersStay, roomStaysEmpty bool
	// waitedOut is the latest request that was not awaited to its end, and requests the cursor at the latest rows.
	waitedOut, requests int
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

// ready are the fresh rows up to the first that has yet to get its values.
func (x *extractor) ready(seen sighting) []int {
	end := slices.IndexFunc(seen.fresh, func(position int) bool { return seen.Keys[position].Pending })
	if end < 0 || x.placeholdersStay {
		return seen.fresh
	}
	return seen.fresh[:end]
}

func (x *extractor) hasTimeFor(longest time.Duration) bool {
	deadline, has := x.Ctx.Deadline()
	return !has || time.Until(deadline) > max(longest, usualStep+rowsTimeout)+replyTime
}

// dataRequests are those after a cursor that could bring rows or cells.
func (x *extractor) dataRequests(after int) []traffic.Request {
	requests, _ := x.Page.Requests().After(after)
	return slices.DeleteFunc(requests, func(r traffic.Request) bool {
		return r.Type != network.ResourceTypeFetch && r.Type != network.ResourceTypeXHR || r.Recurring && r.Ended.IsZero() && time.Since(r.Started) > rowsTimeout || r.Streams()
	})
}

// look reads until no request can change the rows. If some are expected, it also waits for them.
func (x *extractor) look(expected bool) (seen sighting, err error) {
	var doubted []locator.Row
	ticks := false
	err = retry.Until(x.NextChange, func(waited time.Duration) (bool, error) {
		running := slices.DeleteFunc(x.dataRequests(x.waitedOut), func(r traffic.Request) bool { return !r.Ended.IsZero() })
		rows, err := x.readRows(&x.source)
		if err != nil {
			return true, err
		}
		if seen = x.locate(rows); seen.doubtful {
			ticks, doubted = ticks || doubted != nil && !locator.SameRows(doubted, rows.Keys), rows.Keys
		}
		came := len(x.ready(seen)) > 0 && (seen.joined || x.move == turned) || x.move == turned && seen.joined && rows.RoomBelow && !x.roomStaysEmpty
		lacks := !came && (expected || !seen.joined)
		if len(running) == 0 {
			return !lacks || waited > rowsTimeout && (x.Page.Requests().IdleFor(rowsTimeout/6) || waited > requestTimeout), nil
		}
		if waited < rowsTimeout || lacks && waited < requestTimeout && x.hasTimeFor(0) {
			return false, nil
		}
		x.waitedOut = running[len(running)-1].Number
		return true, nil
	})
	// Values that have changed once, and only at the click, are another page's.
	if seen.doubtful && !ticks {
		seen = seen.asNewPage()
	}
	return seen, err
}

// walk reads a list to its end. It scrolls for as long as rows are undrawn, and then turns the page.
func (x *extractor) walk() error {
	expected, revealed, moved, rewound := x.turning, false, true, false
	for longest, began := time.Duration(0), time.Now(); ; longest, began = max(longest, time.Since(began)), time.Now() {
		seen, err := x.look(expected)
		if err != nil {
			return err
		}
		if x.Pages > 0 && !seen.joined && !x.entersPage(seen) {
			return x.finish(seen)
		}
		if x.move == arrived && x.asked.Next != "" && seen.RoomAbove && !rewound {
			if _, err := x.scrollTo(-1, false); err != nil {
				return err
			}
			rewound = true
			continue
		}
		x.placeholdersStay = x.placeholdersStay || revealed && len(x.ready(seen)) == 0
		ready := x.ready(seen)
		if more, err := x.emit(seen, ready); !more {
			x.Ended = AtMaxRows
			return err
		}
		atEnd := len(ready) == 0 && expected && !moved
		x.roomStaysEmpty = x.roomStaysEmpty || len(ready) == 0 && expected && x.move == scrolled && seen.RoomBelow
		x.Ended, revealed, rewound = OutOfTime, len(ready) < len(seen.fresh), false
		scrolls := x.asked.Next == Scroll && !x.MeetsTotal() || x.asked.Next != "" && seen.RoomBelow && !x.roomStaysEmpty && !x.MeetsTotal()
		switch {
		case !revealed && x.asked.Next == "":
			x.Ended = OnePage
			return x.finish(seen)
		case !revealed && x.asked.Next == Scroll && (atEnd || !scrolls):
			x.Ended = LastPage
			return x.finish(seen)
		case x.Pages > 0 && !x.hasTimeFor(longest):
			return nil
		case revealed:
			expected = true
			_, err = x.scrollTo(seen.fresh[len(ready)], false)
		case scrolls && !atEnd:
			// Some lists load more only at the very end of the page, below a tall footer.
			moved, err = x.scrollTo(len(seen.Keys)-1, len(ready) == 0)
			expected = !moved || seen.RoomBelow && !x.roomStaysEmpty
		case x.turning:
			x.Ended = Unchanged
			return x.finish(seen)
		default:
			if expected, err = x.turnPage(); !expected && err == nil {
				return x.finish(seen)
			}
			moved = true
		}
		if err != nil {
			return err
		}
	}
}

// entersPage reports whether a read that does not continue the window is the list's next page.
func (x *extractor) entersPage(seen sighting) bool {
	switch {
	case x.move != turned:
		x.Ended = Skipped
	case len(seen.Keys) == 0 || len(x.asked.Fields) == 0 && !slices.Equal(x.headingsOf(seen.Rows), x.Headings) && !seen.CellsUndrawn:
		x.Ended = OtherColumns
	case locator.SameRows(seen.Keys, x.first) && seen.From <= x.from:
		x.Ended = LastPage // It has wrapped around to the first page.
	default:
		x.move, x.window, x.numbered = arrived, nil, nil
		return true
	}
	return false
}

// emit gives the rows that are ready, and moves the window on to them.
func (x *extractor) emit(seen sighting, ready []int) (more bool, err error) {
	if x.Total = cmp.Or(seen.Total, x.Total); len(ready) == 0 && (x.Pages > 0 || len(seen.fresh) > 0) {
		return true, nil
	}
	if x.Pages == 0 {
		if err := x.begin(seen.Rows); err != nil {
			return false, err
		}
		earlier, err := x.findControl("", true)
		if x.BeganLate = seen.From > 1 || seen.From == 0 && earlier.Control != 0; err != nil {
			return false, err
		}
	}
	if more, err = x.give(seen.Rows, ready); err != nil {
		return false, err
	}
	if x.turning || x.Pages == 0 {
		x.Pages++
	}
	for _, position := range ready {
		if row := seen.Keys[position]; row.Number > 0 {
			if x.numbered == nil {
				x.numbered = map[int]locator.Row{}
			}
			x.numbered[row.Number] = row
		}
		x.window = seen.Keys[:position+1]
	}
	if len(ready) == len(seen.fresh) && x.numbered == nil {
		x.window = seen.Keys
	}
	x.move, x.turning, x.from, x.address = scrolled, false, seen.From, x.Tab.Info().URL
	x.requests = x.Page.Requests().Last()
	return more, nil
}

// finish adds the footer, and notes every sign that the list may go on.
func (x *extractor) finish(last sighting) error {
	if x.Ended <= Unchanged && last.FooterRows > 0 {
		var footer []int
		for row := range last.FooterRows {
			footer = append(footer, len(last.Keys)+row)
		}
		if _, err := x.give(last.Rows, footer); err != nil {
			return err
		}
	}
	x.RowsUndrawn = x.asked.Next == "" && last.RoomAbove || last.RoomBelow && (x.asked.Next == "" || x.asked.Next == Scroll)
	for _, r := range x.dataRequests(0) {
		if policy.Site(r.URL) != policy.Site(x.address) || r.Recurring && r.Ended.IsZero() {
			continue
		}
		// A list's end may be a 404.
		if r.Number > x.requests && r.Failed() && r.Status != 404 {
			x.Failed = r.Problem(MaxAddress)
		} else if r.Ended.IsZero() && r.Number <= x.waitedOut {
			x.Running = r.Method + " " + quote.Cut(r.URL, MaxAddress)
		}
	}
	onward, err := x.findControl("", false)
	if onward.Control != 0 && x.Ended != Unchanged && !x.turning {
		x.Onward = onward.Label
	}
	return err
}

func (x *extractor) scrollTo(position int, onward bool) (moved bool, err error) {
	err = x.Read(func(ctx context.Context) (err error) {
		moved, err = x.source.document.Engine().ScrollRows(ctx, position, onward)
		return err
	})
	if x.move == turned {
		x.move = scrolled
	}
	return moved, err
}

// turnPage clicks the next-page control, and reports whether there was one.
func (x *extractor) turnPage() (_ bool, err error) {
	name := x.asked.Next
	number, notNumber := strconv.Atoi(name)
	if notNumber == nil {
		name = strconv.Itoa(number + x.Pages - 1)
	}
	var found pager
	if err = retry.Until(x.NextChange, func(waited time.Duration) (_ bool, err error) {
		// A pager that shows only some numbers leads on with Next.
		if found, err = x.findControl(name, false); err == nil && !found.Named && notNumber == nil && x.Pages > 1 {
			found, err = x.findControl("", false)
		}
		return found.Control != 0 || x.MeetsTotal() || waited > controlTimeout, err
	}); err != nil || found.Control == 0 {
		if x.Ended = LastPage; !found.Named && x.Pages == 1 {
			x.Ended = NoControl
		}
		return false, err
	}
	result, err := x.actor(minBudget).Do(x.Ctx, action.Step{Op: action.Click, Target: action.Target{Ref: found.ref}, Force: true})
	if result.Input != action.NotSent {
		x.move, x.turning = turned, true
	}
	if err = cmp.Or(err, result.Refusal); err == nil && x.Page.State().LoadError != "" {
		err = LoadFailure(x.Page.State())
	}
	return err == nil, err
}
