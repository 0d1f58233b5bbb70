package layout

import (
	"cmp"
	"math"
	"regexp"
	"slices"
)

const (
	// closeLines is the most between the baselines of one paragraph or cell.
	closeLines = 1.65
	// farthestRow is the most between the baselines of two rows.
	farthestRow = 6
	// settledAfter is the number of lines after which more do not change which lines belong to a table.
	settledAfter = 100
)

// A grid is as much of a table as one page has.
type grid struct {
	lines   []line
	columns []span
	rows    []row
	drawn   *ruling
	// continues is the grid of the previous page that this one goes on from.
	continues *grid
	// repeated is how many of its first rows only repeat the headings.
	repeated int
	// afterText is set if more than a page's head and foot stands between it and the grid that it continues.
	afterText bool
}

// findTables parts lines into text and tables.
func findTables(lines []line, drawn *ruling) (blocks []block) {
	done := 0
	for at := 0; at < len(lines); at++ {
		if len(abreast(lines[at:]).phrases) < 2 {
			continue
		}
		g := grow(lines[at:], drawn)
		if !g.isTable() {
			continue
		}
		start, end := at, at+len(g.lines)
		for start > done && g.startsAbove(lines[start-1], lines[start]) {
			start--
		}
		g.lines = lines[start:end]
		g.partTightCells()
		if len(g.columns) < 2 {
			continue
		}
		g.pairHeadings()
		g.makeRows()
		if start > done {
			blocks = append(blocks, block{lines: lines[done:start], drawn: drawn})
		}
		blocks, done, at = append(blocks, block{g.lines, g, drawn}), end, end-1
	}
	if done < len(lines) {
		blocks = append(blocks, block{lines: lines[done:], drawn: drawn})
	}
	return blocks
}

// abreast is the first line, with the next if that stands beside it, as the middle of a taller cell does.
func abreast(lines []line) line {
	l := lines[0]
	if len(lines) > 1 && lines[1].below(l) < overlapping && math.Abs(lines[1].size-l.size) < l.size/5 {
		l.phrases = slices.Concat(l.phrases, lines[1].phrases)
		slices.SortFunc(l.phrases, func(a, b phrase) int { return cmp.Compare(a.left, b.left) })
	}
	return l
}

// grow takes lines for as long as they keep to the columns of those before.
func grow(lines []line, drawn *ruling) *grid {
	g := &grid{lines: lines[:1], columns: columnsOf(abreast(lines).phrases), drawn: drawn}
	widest := 0.0
	for at := 1; at < len(lines); at++ {
		l, pair, distance := lines[at], abreast(lines[at:]), lines[at].below(lines[at-1])
		apart := distance > max(blankLine, 1.25*widest) && !recurs(distance, lines[at:])
		fits := g.takes(l, apart) || g.takes(pair, apart) || g.resumes(lines[at:], distance, widest)
		if (distance > farthestRow || !fits) && !g.isFramedWith(lines[at-1], l) {
			break
		}
		if g.lines = lines[:at+1]; len(pair.phrases) > 1 {
			widest = max(widest, distance)
		}
		if at < settledAfter && g.isChangedBy(l) {
			g.columns = columnsOf(phrasesIn(g.lines))
			g.pairHeadings()
		}
	}
	return g
}

// recurs reports whether the next lines are often this far apart, as the rows of a padded table are.
func recurs(distance float64, lines []line) bool {
	times := 0
	for at := 1; at < min(len(lines), 16) && lines[at].below(lines[at-1]) < 1.25*distance; at++ {
		if math.Abs(lines[at].below(lines[at-1])-distance) < 0.1 {
			times++
		}
	}
	return times >= 2
}

// isFramedWith reports whether an upright rule between two columns runs from one line to the next.
func (g *grid) isFramedWith(above, l line) bool {
	for i := 1; i < len(g.columns); i++ {
		left, right, unbroken := g.columns[i-1].middle(), g.columns[i].left, true
		for step := 0.0; step <= 1 && unbroken; step += 0.25 {
			_, unbroken = g.drawn.parting(left, right, above.baseline+step*(l.baseline-l.size/2-above.baseline))
		}
		if unbroken {
			return true
		}
	}
	return false
}

// takes reports whether a line is a part of the table. One that stands apart needs more evidence.
func (g *grid) takes(l line, apart bool) bool {
	crossing := count(l.phrases, g.crosses)
	switch {
	case len(l.phrases) == 1:
		return crossing == 0 && !apart && g.columnOf(l.phrases[0]) >= 0
	case len(g.lines) == 1:
		// Headings need not line up with their values, and the corner may have none.
		return crossing == 0 && (!apart || len(l.phrases) <= len(g.columns)+min(1, len(g.columns)-2) &&
			!slices.ContainsFunc(g.lines[0].phrases, func(p phrase) bool { return pageNumber.MatchString(p.text) }))
	case apart:
		return crossing == 0 && len(l.phrases) <= len(g.columns) &&
			(g.inLine(l)*4 >= len(l.phrases)*3 || len(l.phrases) == len(g.columns) && len(g.columns) > 2 && g.holds(l))
	}
	return crossing == 0 || g.inLine(l)*2 >= len(l.phrases) && len(g.columns) > 2
}

// resumes reports whether rows follow a line that is not one, such as a group's title.
func (g *grid) resumes(lines []line, distance, widest float64) bool {
	if len(lines[0].phrases) > 1 || len(g.columns) < 3 || distance > 1.5*max(widest, blankLine) {
		return false
	}
	for at := 1; at < min(len(lines), 3); at++ {
		if next := lines[at]; len(next.phrases) > 1 {
			return next.below(lines[at-1]) <= 1.25*max(widest, blankLine) && g.takes(next, true) &&
				(len(g.lines) == 1 || join(next.phrases) != join(g.lines[0].phrases))
		}
	}
	return false
}

// startsAbove reports whether a line is the top of a cell that is taller than the others of the first row.
func (g *grid) startsAbove(l, first line) bool {
	if g.isFramedWith(l, first) || first.below(l) <= closeLines && g.holds(l) && isAmong(l.firstDrawn(), g.lines) {
		return true
	}
	p, distance := l.phrases[0], first.below(l)
	if len(l.phrases) > 1 || distance > closeLines || g.crosses(p) || g.columnOf(p) < 0 || g.isRuledOff(l, first) {
		return false
	}
	return distance < overlapping || g.columnOf(p) > 0 || g.drawn.between(l.baseline-2*l.size, l.baseline, p.middle())
}

// isAmong reports whether a phrase was drawn in the midst of a table's first row.
func isAmong(p phrase, lines []line) bool {
	row := phrasesIn(lines[:min(len(lines), longerThanACell)])
	return slices.MinFunc(row, byOrder).order < p.order && p.order < slices.MaxFunc(row, byOrder).order
}

// inLine counts the phrases that line up with one in the table's last lines or its first.
func (g *grid) inLine(l line) int {
	above := append(phrasesIn(g.lines[max(len(g.lines)-12, 0):]), g.lines[0].phrases...)
	return count(l.phrases, func(p phrase) bool { return slices.ContainsFunc(above, p.linesUp) })
}

func (g *grid) crosses(p phrase) bool {
	return count(g.columns, func(column span) bool { return column.overlap(p.span) > 0 }) > 1
}

// columnOf is the first column that a phrase reaches into, or -1.
func (g *grid) columnOf(p phrase) int {
	return slices.IndexFunc(g.columns, func(column span) bool { return column.overlap(p.span) >= 0 })
}

// holds reports whether each phrase of a line has a column to itself.
func (g *grid) holds(l line) bool {
	last := -1
	for _, p := range l.phrases {
		column := g.columnOf(p)
		if column <= last || g.crosses(p) {
			return false
		}
		last = column
	}
	return true
}

func (g *grid) isChangedBy(l line) bool {
	return !g.holds(l) || slices.ContainsFunc(l.phrases, func(p phrase) bool {
		column := g.columns[g.columnOf(p)]
		return column.with(p.span) != column
	})
}

var (
	markOrLabel = regexp.MustCompile(`^(?:\(?\w{1,2}[.)]|\[\w+\]|[^\pL\d]|.*[:：])$`)
	code        = regexp.MustCompile(`^(?:#|//|/\*) |(?:[;,{]|\*/)$`)
	pageNumber  = regexp.MustCompile(`(?i)^(?:page \d+|\d+ (?:/|of) \d+$)`)
	leader      = regexp.MustCompile(`(?:\. ?){5}`)
)

// readsAsLines is true of what is aligned but no table: a list, a form's labels, code, or a table of contents.
func (g *grid) readsAsLines(lines []line) bool {
	marked := count(lines, func(l line) bool { return markOrLabel.MatchString(l.phrases[0].text) })
	coded := count(lines, func(l line) bool { return code.MatchString(l.phrases[len(l.phrases)-1].text) })
	led := count(lines, func(l line) bool { return leader.MatchString(join(l.phrases)) })
	return len(g.columns) == 2 && marked == len(lines) || len(g.columns) <= 3 && coded*4 > len(lines)*3 || led*2 >= len(lines)
}

// isTable tells columns from the gaps of justified lines that happen to stand one above the other.
func (g *grid) isTable() bool {
	var parted []line
	for at := range g.lines {
		if l := abreast(g.lines[at:]); g.columnOf(l.phrases[0]) != g.columnOf(l.phrases[len(l.phrases)-1]) {
			parted = append(parted, l)
		}
	}
	if len(parted) < 2 || g.readsAsLines(parted) {
		return false
	}
	if wide := count(parted, line.hasGaps); wide >= 2 {
		return true
	}
	inLine := 0
	for i, l := range parted[1:] {
		if count(l.phrases, func(p phrase) bool { return slices.ContainsFunc(parted[i].phrases, p.linesUp) }) == len(l.phrases) {
			inLine++
		}
	}
	return inLine >= 2 && inLine*2 >= len(parted)-1
}
