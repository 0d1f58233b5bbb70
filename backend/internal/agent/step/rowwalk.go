package step

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"
	"time"

	"pillion/backend/internal/base/policy"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/retry"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/effects"
	"pillion/backend/internal/tab/locator"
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

// patience remembers what has been waited for in vain, so that it does not hold up every read.
type patience struct {
	// placeholdersStay is set once some have, and roomStaysEmpty once space below the rows has.
	placeholdersStay, roomStaysEmpty bool
	// waitedOut is the latest request that was not awaited to its end, and requests the cursor at the latest rows.
	waitedOut, requests int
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

func carriesData(r traffic.Request) bool { return r.ByScript() && !r.Streams() }

// loading returns the requests that may yet bring rows or cells. One that recurs and stays open is a long poll.
func (x *extractor) loading() []traffic.Request {
	return slices.DeleteFunc(x.Page.Requests().Running(), func(r traffic.Request) bool {
		return !carriesData(r) || effects.LeftUnread(r) || r.Recurring && time.Since(r.Started) > rowsTimeout
	})
}

// look reads until no request can change the rows. If some are expected, it also waits for them.
func (x *extractor) look(expected bool) (seen sighting, err error) {
	var doubted []locator.Row
	ticks := false
	err = retry.Until(x.NextChange, func(waited time.Duration) (bool, error) {
		running := slices.DeleteFunc(x.loading(), func(r traffic.Request) bool { return r.Number <= x.waitedOut })
		rows, err := x.readRows(&x.source)
		if err != nil {
			return true, err
		}
		if seen = x.locate(rows); seen.doubtful {
			ticks, doubted = ticks || doubted != nil && !locator.SameRows(doubted, rows.Keys), rows.Keys
		}
		came := len(x.ready(seen)) > 0 && (seen.joined || x.move == turned) ||
			x.move == turned && seen.joined && rows.RoomBelow && !x.roomStaysEmpty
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
		scrolls := !x.MeetsTotal() && (x.asked.Next == Scroll || seen.RoomBelow && !x.roomStaysEmpty)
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
	case len(seen.Keys) == 0 || !slices.Equal(x.headingsOf(seen.Rows), x.Headings) && !seen.CellsUndrawn:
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
	isOwn := func(r traffic.Request) bool { return policy.Site(r.URL) == policy.Site(x.address) }
	sinceLastRows, _ := x.Page.Requests().After(x.requests)
	for _, r := range sinceLastRows {
		// A list's end may be a 404.
		if carriesData(r) && isOwn(r) && r.Failed() && r.Status != http.StatusNotFound {
			x.Failed = r.Problem(MaxAddress)
		}
	}
	for _, r := range x.loading() {
		if isOwn(r) && r.Number <= x.waitedOut && !r.Recurring && r.Status == 0 {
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
