package layout

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// overlapping is a distance between baselines at which two lines can only stand side by side.
const overlapping = 0.95

type row struct {
	cells []string
	// guessed is set if a line was added to it with neither a rule nor spacing to go by.
	guessed bool
	// crossing is set if a text of it runs on into an empty cell, whose text it may hold.
	crossing bool
}

var figure = regexp.MustCompile(`^[^\pL\d]{0,3}\d[\d\s.,:/'’-]*(?:[^\pL\d]{0,3}| ?[A-Z]{2,3})$`)

// isFigure reports whether a text is a number, an amount or a date in digits.
func isFigure(text string) bool { return len(text) < 32 && figure.MatchString(text) }

func filled(cells []string) int { return count(cells, func(cell string) bool { return cell != "" }) }

// nearest is the column that a phrase starts in, or else the closest.
func (g *grid) nearest(p phrase) int {
	best := g.columnOf(p)
	if best >= 0 {
		return best
	}
	for i, column := range g.columns {
		if best < 0 || column.overlap(p.span) > g.columns[best].overlap(p.span) {
			best = i
		}
	}
	return best
}

func (g *grid) rowOf(l line) row {
	byColumn := make([][]phrase, len(g.columns))
	for _, p := range l.phrases {
		column := g.nearest(p)
		byColumn[column] = append(byColumn[column], p)
	}
	r := row{cells: make([]string, len(g.columns))}
	for i, phrases := range byColumn {
		r.cells[i] = join(phrases)
		if len(phrases) > 0 && i+1 < len(byColumn) && len(byColumn[i+1]) == 0 {
			r.crossing = r.crossing || slices.ContainsFunc(phrases, g.crosses)
		}
	}
	return r
}

func (r *row) add(more row) {
	for i, cell := range more.cells {
		r.cells[i] = unwrap(r.cells[i], cell)
	}
	r.crossing = r.crossing || more.crossing
}

// isRuledOff reports whether a rule between two lines passes most columns, which an underline does not.
func (g *grid) isRuledOff(above, l line) bool {
	top, bottom := above.baseline+0.15*above.size, l.baseline-0.6*l.size
	return count(g.columns, func(column span) bool { return g.drawn.between(top, bottom, column.middle()) })*2 > len(g.columns)
}

// makeRows joins the lines of wrapped cells. It goes by the best evidence that the table has: the order of drawing,
// rules between its rows, spacing that differs between rows and within them, and last what the lines contain.
func (g *grid) makeRows() {
	lines, ruled, fullest := make([]row, len(g.lines)), make([]bool, len(g.lines)), 0
	for i, l := range g.lines {
		lines[i], ruled[i] = g.rowOf(l), i > 0 && g.isRuledOff(g.lines[i-1], l)
		if i > 0 {
			fullest = max(fullest, filled(lines[i].cells))
		}
	}
	var pitches []float64
	for i := 1; i < len(lines); i++ {
		distance := g.lines[i].below(g.lines[i-1])
		if distance >= overlapping && lines[i].cells[0] != "" && filled(lines[i].cells) == fullest {
			pitches = append(pitches, distance)
		}
	}
	rules := count(ruled, func(is bool) bool { return is })
	byRules, pitch := rules >= 2 && rules*2 >= len(pitches) && !stacksFigures(lines, ruled), median(pitches)
	order := g.drawingOrder()
	g.rows = []row{lines[0]}
	for i := 1; i < len(lines); i++ {
		last, distance := &g.rows[len(g.rows)-1], g.lines[i].below(g.lines[i-1])
		joins := false
		switch {
		case ruled[i]:
		case distance < overlapping, order[i] == continuesRow && !last.hasFigureOver(lines[i]):
			joins = true
		case order[i] == startsRow:
		case len(g.rows) == 1 && isFigure(lines[i].cells[0]) && !slices.ContainsFunc(last.cells, isFigure):
			// The first row may have no rule above it.
		case byRules && (distance <= closeLines || lines[i].cells[0] == "" && slices.Contains(ruled[i:], true)):
			joins = true
		case distance > closeLines || last.hasFigureOver(lines[i]):
		case distance < pitch-0.1:
			joins = true
		case !g.hasCloserLines(distance) && last.seemsToGoOn(lines[i]):
			joins, last.guessed = true, true
		}
		if joins {
			last.add(lines[i])
		} else {
			g.rows = append(g.rows, lines[i])
		}
	}
}

// hasCloserLines reports whether the table sets some lines closer than this, which are then the wrapped ones.
func (g *grid) hasCloserLines(distance float64) bool {
	for i := 1; i < min(len(g.lines), settledAfter); i++ {
		if other := g.lines[i].below(g.lines[i-1]); other >= overlapping && other < distance-0.1 &&
			math.Abs(g.lines[i].size-g.lines[i-1].size) < 0.5 {
			return true
		}
	}
	return false
}

// stacksFigures reports whether the rules part groups of rows: between them, figures often stand under figures.
func stacksFigures(lines []row, ruled []bool) bool {
	stacked, rules := 0, 0
	for i := 1; i < len(lines); i++ {
		if ruled[i] {
			rules++
		} else if lines[i].cells[0] != "" && lines[i-1].hasFigureOver(lines[i]) {
			stacked++
		}
	}
	return stacked*3 >= rules
}

func (r *row) hasFigureOver(next row) bool {
	for i, cell := range next.cells {
		if cell != "" && isFigure(cell) && isFigure(r.cells[i]) && !endsInBrokenWord(r.cells[i]) {
			return true
		}
	}
	return false
}

// seemsToGoOn reports whether a line reads as the rest of a few of the row's cells.
func (r *row) seemsToGoOn(next row) bool {
	for i, cell := range next.cells {
		if cell == "" || endsInBrokenWord(r.cells[i]) {
			continue
		}
		first, _ := utf8.DecodeRuneInString(cell)
		if r.cells[i] == "" || isFigure(cell) || i == 0 && !(unicode.IsLower(first) && strings.Contains(r.cells[0], " ")) {
			return false
		}
	}
	return filled(next.cells)*2 <= filled(r.cells)
}
