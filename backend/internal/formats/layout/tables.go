package layout

import (
	"regexp"
	"slices"
)

// Table is a table over all its pages.
type Table struct {
	// Headings is nil if the first row is data.
	Headings []string
	Rows     [][]string
	// First and Last are its pages, counted from 1.
	First, Last int
	// Guessed has the rows, counted from 1, that were joined from several lines by their words alone, and Crossing
	// those with a text that runs over several columns.
	Guessed, Crossing []int
	// Resumed has the rows that come after other text, and belong to it only by having the same headings.
	Resumed []int
}

var year = regexp.MustCompile(`^(?:19|20)\d\d$`)

// headingRows counts the rows that name the columns: none if the first has figures, two if it only names groups.
func (g *grid) headingRows() int {
	isData := func(r row) bool {
		return slices.ContainsFunc(r.cells, func(cell string) bool { return isFigure(cell) && !year.MatchString(cell) })
	}
	switch {
	case len(g.rows) > 1 && g.rows[0].cells[0] == "" && filled(g.rows[0].cells) == len(g.columns)-1 && g.rows[1].cells[0] != "":
		return 1 // Over an empty corner, figures are headings too.
	case isData(g.rows[0]):
		return 0
	case len(g.rows) > 2 && !isData(g.rows[1]) && isData(g.rows[2]) && filled(g.rows[1].cells) > 1 &&
		filled(g.rows[0].cells) < len(g.columns):
		return 2
	}
	return 1
}

// Tables gathers the tables of a document's pages, in the order of their starts.
func Tables(pages []*Page) (tables []*Table) {
	tableOf := map[*grid]*Table{}
	for index, page := range pages {
		for _, b := range page.blocks {
			g := b.table
			if g == nil {
				continue
			}
			table, rows := tableOf[g.continues], g.rows[g.repeated:]
			if table == nil {
				table, rows = &Table{First: index + 1, Headings: g.headings()}, g.rows[g.headingRows():]
				tables = append(tables, table)
			}
			for len(rows) > 0 && table.First <= index && table.endsWith(rows[0]) {
				rows = rows[1:]
			}
			if tableOf[g], table.Last = table, index+1; g.afterText {
				table.Resumed = append(table.Resumed, len(table.Rows)+1)
			}
			for _, r := range rows {
				table.Rows = append(table.Rows, slices.Clone(r.cells))
				table.noteDoubts(r)
			}
		}
	}
	return slices.DeleteFunc(tables, func(t *Table) bool { return len(t.Rows) == 0 })
}

func (g *grid) headings() []string {
	if g.headingRows() == 0 {
		return nil
	}
	names := row{cells: make([]string, len(g.columns))}
	for _, r := range g.rows[:g.headingRows()] {
		names.add(r)
	}
	return names.cells
}

// endsWith adds a page's first row to the table's last, if it is the rest of one that the page's end cut.
func (t *Table) endsWith(rest row) bool {
	if len(t.Rows) == 0 {
		return false
	}
	last := row{cells: t.Rows[len(t.Rows)-1], guessed: true}
	if !last.seemsToGoOn(rest) {
		return false
	}
	last.add(rest)
	t.noteDoubts(last)
	return true
}

func (t *Table) noteDoubts(last row) {
	if last.guessed {
		t.Guessed = slices.Compact(append(t.Guessed, len(t.Rows)))
	}
	if last.crossing {
		t.Crossing = slices.Compact(append(t.Crossing, len(t.Rows)))
	}
}

// Strays are the lines with wide gaps that are in no table, such as a total, or a row that was not recognized.
func (p *Page) Strays() (texts []string) {
	for _, b := range p.blocks {
		for _, l := range b.lines {
			if b.table == nil && l.hasGaps() {
				texts = append(texts, join(l.phrases))
			}
		}
	}
	return texts
}
