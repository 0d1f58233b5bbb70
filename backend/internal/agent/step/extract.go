package step

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/sheet"
	"pillion/backend/internal/tab/locator"
	"pillion/backend/internal/tab/script"
)

const (
	cellsAtOnce = 2000
	// Scroll is the Next of a grid or list that draws more rows as it is scrolled.
	Scroll = "scroll"
)

// Extraction says which rows to read, and how to get to more of them.
type Extraction struct {
	Ref, Selector string
	Fields        []script.RowField
	// Names are those of the fields, and Key the column that tells rows apart.
	Names []string
	Key   string
	// Next is the name of a control, the number of the next page's link, Scroll, or empty.
	Next    string
	MaxRows int
	Path    string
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
	// LastPage is the last page, or the end of what scrolls.
	LastPage
	// Unchanged means that Next brought the same rows again, and OtherColumns that it led to another table or to none.
	Unchanged
	OtherColumns
	// Skipped means that scrolling passed rows that were never drawn.
	Skipped
)

// Extracted is an extraction's progress. It keeps no cells but those of a key.
type Extracted struct {
	Headings []string
	// Rows and Pages count from the start, and Earlier the rows that earlier calls read.
	Rows, Pages, Earlier int
	// Titles counts the rows that are a group's title or a footer, which a page's total leaves out.
	Titles int
	// Total is how many rows the page says that there are, or 0.
	Total int
	// Placeholders counts the rows that never got their values, and Repeated those left out for a key that had come.
	Placeholders, Repeated int
	CellsUndrawn           bool
	// LeftOut is set when cells had text that nobody can see.
	LeftOut bool
	// RowsUndrawn is set when the list has room for rows that were not read, and BeganLate when it has earlier pages.
	RowsUndrawn, BeganLate bool
	// Onward names a control that would lead to more rows. Failed and Running name a request that may have had some.
	Onward, Failed, Running string
	Ended                   End
	// Start is the address where it began.
	Start string

	// File lets the caller continue writing the same file.
	File *sheet.File

	asked   Extraction
	source  rowSource
	columns []int
	// keyColumn is the index of the key in a row that is emitted, or -1.
	keyColumn int
	keys      map[string]bool
	// first is the first read, which shows that a list has wrapped around or is back at its start.
	first   []locator.Row
	reloads int64
	place
}

// extractor is an extraction in progress.
type extractor struct {
	*Session
	*Extracted
	take func(*Extracted, [][]string) error
	patience
}

// BeginExtracting is BeginActing, except that an unfinished extraction finds out for itself what a reload has left.
func (s *Session) BeginExtracting(asked Extraction) (Look, error) {
	if err := s.Use(control.Act); err != nil {
		return nil, err
	}
	if !s.Reloaded() || !s.gate.unfinished.of(s.Control.Agent()).isOf(asked) {
		return s.BeginActing(true)
	}
	if _, err := s.awaitLoad(); err != nil {
		return nil, err
	}
	return nil, s.Usable()
}

// isOf reports whether an extraction, which may be nil, was asked for in the same way, into whatever file.
func (e *Extracted) isOf(asked Extraction) bool {
	if e == nil {
		return false
	}
	asked.Path = e.asked.Path
	return reflect.DeepEqual(e.asked, asked)
}

// Extract passes each row to take once. It resumes the agent's last extraction if that was the
// same one and was cut short.
func (s *Session) Extract(asked Extraction, take func(progress *Extracted, rows [][]string) error) (*Extracted, error) {
	x := &extractor{Session: s, Extracted: &Extracted{asked: asked, keyColumn: -1}, take: take}
	agent := s.Control.Agent()
	if err := x.takeUp(s.gate.unfinished.of(agent)); err != nil {
		return x.Extracted, err
	}
	x.requests = s.Page.Requests().Last()
	err := x.walk()
	if err != nil {
		x.Ended = Interrupted
	}
	if x.Ended > OutOfTime {
		s.gate.unfinished.keep(agent, nil)
	} else if x.Pages > 0 {
		s.gate.unfinished.keep(agent, x.Extracted)
	}
	return x.Extracted, err
}

// takeUp goes on with an earlier extraction if the tab is where that left it. Otherwise it begins anew.
func (x *extractor) takeUp(earlier *Extracted) (err error) {
	sameFile := earlier != nil && earlier.File != nil && earlier.asked.Path == x.asked.Path
	if earlier.isOf(x.asked) {
		if resumed := (&extractor{Session: x.Session, Extracted: earlier}); resumed.isWhereItWas() {
			earlier.asked, earlier.Earlier, x.Extracted = x.asked, earlier.Rows, earlier
			return nil
		}
		// A ref does not outlive its document.
		if rows, err := x.readRows(&earlier.source); err == nil && locator.AlikeRows(earlier.first, rows.Keys) {
			x.source = earlier.source
		} else if sameFile && x.Tab.Info().URL != earlier.Start {
			return fault.New(fault.InvalidRequest, "The tab is no longer where this extraction stopped, after %d rows. "+
				"Open its first page again, %s, and repeat the call: the file is then written anew.",
				earlier.Rows, x.Redactor.Text(earlier.Start))
		}
	}
	if sameFile {
		x.File = earlier.File
	}
	if x.Start, x.reloads, x.tab = x.Tab.Info().URL, x.Tab.State.Reloads(), x.Tab.ID; x.source.Root == 0 {
		x.source, err = x.findSource(x.asked)
	}
	return err
}

// isWhereItWas reports whether the tab shows the rows that were read last, or the page that had just been asked for.
func (x *extractor) isWhereItWas() bool {
	document := x.source.document
	rows, err := x.readRows(&x.source)
	if err != nil || len(rows.Keys) == 0 {
		return false
	}
	seen := x.locate(rows)
	if reloaded := x.reloads != x.Tab.State.Reloads() || x.tab != x.Tab.ID; reloaded && locator.AlikeRows(x.first, rows.Keys) {
		return false
	} else if seen.joined && x.source.document != document && len(rows.Keys) < len(x.window) {
		return false // It has been loaded again, without the rows that "Load more" had added.
	} else if seen.joined && len(seen.fresh) == 0 {
		x.turning, x.move = false, scrolled // The click has had no effect, so it is made again.
	}
	return seen.joined || x.turning && !locator.AlikeRows(x.first, rows.Keys)
}

// begin takes the columns from the first read.
func (x *extractor) begin(rows script.Rows) error {
	x.columns, x.first = rows.Columns, rows.Keys
	if x.Headings = x.headingsOf(rows); x.asked.Key == "" {
		return nil
	}
	names := x.asked.Names
	if names == nil {
		names = sheet.Columns(x.Headings, len(x.columns))
	}
	if x.keyColumn = slices.Index(names, x.asked.Key); x.keyColumn < 0 {
		letters := pattern.LettersOf(x.asked.Key)
		x.keyColumn = slices.IndexFunc(names, func(name string) bool {
			return letters != "" && pattern.LettersOf(name) == letters
		})
	}
	if x.keys = map[string]bool{}; x.keyColumn < 0 {
		return fault.Invalid("key must name a column. They are: %s", x.Redactor.Text(quote.Cut(strings.Join(names, ", "), 600)))
	}
	return nil
}

func (x *extractor) headingsOf(rows script.Rows) (headings []string) {
	for _, column := range x.columns {
		if column < len(rows.Headings) {
			headings = append(headings, rows.Headings[column])
		}
	}
	return headings
}

func (x *extractor) cellsAt(positions []int) (cells [][]string, err error) {
	for some := range slices.Chunk(positions, cellsAtOnce) {
		if err := x.Read(func(ctx context.Context) error {
			read, err := x.source.document.Engine().RowCells(ctx, some, x.columns)
			cells = append(cells, read...)
			return err
		}); err != nil {
			return nil, err
		}
	}
	return cells, nil
}

// give emits the rows at these positions of a read, and reports whether there is room for more. It emits them in one
// batch, so an interrupted extraction has emitted either all of a read or none of it.
func (x *extractor) give(rows script.Rows, positions []int) (more bool, err error) {
	// A table with no head may get wider.
	for _, column := range rows.Columns {
		if len(x.columns) == 0 || column > x.columns[len(x.columns)-1] {
			x.columns = append(x.columns, column)
		}
		x.CellsUndrawn = x.CellsUndrawn || rows.CellsUndrawn || !slices.Contains(x.columns, column)
	}
	x.LeftOut = x.LeftOut || rows.LeftOut
	cells, err := x.cellsAt(positions)
	if err != nil {
		return false, err
	}
	var kept [][]string
	here := map[string]bool{}
	titles, placeholders, repeated, full := 0, 0, 0, false
	for i, row := range cells {
		isData := positions[i] < len(rows.Keys) && !rows.Keys[positions[i]].Title
		if key := x.keyOf(row); key != "" && isData {
			if here[key] {
				return false, fault.Invalid("Two rows have %s in the column %s, so it cannot be the key. Give another, or none.",
					quote.Value(x.Redactor.Text(key)), quote.Value(x.asked.Key))
			}
			if here[key] = true; x.keys[key] {
				repeated++
				continue
			}
		}
		if full = x.asked.MaxRows > 0 && x.Rows+len(kept) >= x.asked.MaxRows; full {
			break
		}
		if kept = append(kept, row); !isData {
			titles++
		} else if rows.Keys[positions[i]].Pending {
			placeholders++
		}
	}
	if err := x.take(x.Extracted, kept); err != nil {
		return false, err
	}
	for key := range here {
		x.keys[key] = true
	}
	x.Rows, x.Titles = x.Rows+len(kept), x.Titles+titles
	x.Placeholders, x.Repeated = x.Placeholders+placeholders, x.Repeated+repeated
	return !full && (x.asked.MaxRows == 0 || x.Rows < x.asked.MaxRows || x.asked.Next == "" || x.MeetsTotal()), nil
}

func (x *extractor) keyOf(row []string) string {
	if x.keyColumn < 0 {
		return ""
	}
	return row[x.keyColumn]
}

// MeetsTotal reports whether the page states a total, and as many rows have been read.
func (e *Extracted) MeetsTotal() bool {
	return e.Total > 0 && (e.Rows == e.Total || e.Rows-e.Titles == e.Total)
}
