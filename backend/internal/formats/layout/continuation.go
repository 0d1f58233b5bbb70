package layout

import "slices"

// marginLines is how many lines of a running head or foot may lie between the parts of a table that repeats no headings.
const marginLines = 6

// continueFrom finds the part of this page that goes on with a table of the previous one.
func (p *Page) continueFrom(previous *Page) {
	after := 0
	for _, earlier := range slices.Backward(previous.blocks) {
		// A small table may be a running foot, with the real one above it.
		if g := earlier.table; g != nil && (p.repeatsHeadings(g, after) || after <= marginLines && p.keepsColumns(g)) &&
			len(g.lines) > marginLines {
			return
		}
		after += len(earlier.lines)
	}
}

func (g *grid) first() *grid {
	for g.continues != nil {
		g = g.continues
	}
	return g
}

func (p *Page) repeatsHeadings(earlier *grid, between int) bool {
	first := earlier.first()
	headings := first.rows[:first.headingRows()]
	for _, b := range p.blocks {
		g := b.table
		if g == nil || g.continues != nil || len(headings) == 0 || !slices.Equal(g.rows[0].cells, headings[0].cells) {
			between += len(b.lines)
			continue
		}
		for g.repeated < min(len(headings), len(g.rows)) && slices.Equal(g.rows[g.repeated].cells, headings[g.repeated].cells) {
			g.repeated++
		}
		g.continues, g.afterText = earlier, between > 2*marginLines
		return true
	}
	return false
}

// keepsColumns looks near the top for lines that stand in a table's columns, and gives them those, since a column
// that is empty on this page would be lost. One such line is enough.
func (p *Page) keepsColumns(earlier *grid) bool {
	units, before := p.units(), 0
	for start := 0; start < len(units) && before <= marginLines; start++ {
		if before += len(units[start].lines); !earlier.resumesAt(units[start]) {
			continue
		}
		g, end := &grid{lines: slices.Clone(units[start].lines), drawn: units[start].drawn}, start+1
		for ; end < len(units) && earlier.goesOnAfter(g.lines[len(g.lines)-1], units[end]); end++ {
			g.lines = append(g.lines, units[end].lines...)
		}
		g.goOnFrom(earlier)
		p.setUnits(slices.Replace(units, start, end, block{g.lines, g, g.drawn}))
		return true
	}
	return false
}

// units are a page's blocks, with one for each line of text.
func (p *Page) units() (units []block) {
	for _, b := range p.blocks {
		if b.table != nil {
			units = append(units, b)
		}
		for i := 0; b.table == nil && i < len(b.lines); i++ {
			units = append(units, block{lines: b.lines[i : i+1 : i+1], drawn: b.drawn})
		}
	}
	return units
}

func (p *Page) setUnits(units []block) {
	p.blocks = nil
	for _, unit := range units {
		if last := len(p.blocks) - 1; last >= 0 && unit.table == nil && p.blocks[last].table == nil &&
			unit.lines[0].baseline > p.blocks[last].lines[len(p.blocks[last].lines)-1].baseline {
			p.blocks[last].lines = append(p.blocks[last].lines, unit.lines...)
		} else {
			p.blocks = append(p.blocks, unit)
		}
	}
}

// resumesAt is true of a table in these columns, of a line that fills most of them, and of the rest of a cut cell.
func (g *grid) resumesAt(unit block) bool {
	if unit.table != nil {
		return unit.table.continues == nil && g.goesOnIn(unit.lines)
	}
	phrases := unit.lines[0].phrases
	if !g.goesOnIn(unit.lines) {
		return false
	}
	if len(phrases) > 1 {
		return len(phrases)*2 > len(g.columns)
	}
	column := g.nearest(phrases[0])
	cut := g.rows[len(g.rows)-1].cells[column]
	return column > 0 && cut != "" && !isFigure(cut) && !isFigure(phrases[0].text) && !pageNumber.MatchString(phrases[0].text)
}

func (g *grid) goesOnAfter(last line, unit block) bool {
	next := unit.lines[0]
	if distance := next.below(last); distance <= 0 || distance > farthestRow*2/3 {
		return false
	}
	if unit.table == nil && len(next.phrases) == 1 && next.below(last) <= closeLines {
		return g.goesOnIn(unit.lines) && g.nearest(next.phrases[0]) > 0
	}
	return g.resumesAt(unit)
}

func (g *grid) goesOnIn(lines []line) bool {
	above, phrases := phrasesIn(g.lines[:min(len(g.lines), settledAfter)]), phrasesIn(lines[:min(len(lines), settledAfter)])
	inLine := count(phrases, func(p phrase) bool { return slices.ContainsFunc(above, p.linesUp) })
	if inLine*10 < len(phrases)*8 || count(lines, g.holds)*10 < len(lines)*8 {
		return false
	}
	// Words over a column of figures are the headings of another table.
	top, last, second := g.rowOf(lines[0]).cells, g.rows[len(g.rows)-1].cells, g.rowOf(lines[min(1, len(lines)-1)]).cells
	if slices.ContainsFunc(top, isFigure) || filled(top)*2 <= len(top) {
		return true
	}
	for i, cell := range top {
		if cell != "" && (isFigure(last[i]) || isFigure(second[i])) {
			return false
		}
	}
	return true
}

func (g *grid) goOnFrom(earlier *grid) {
	g.continues, g.columns = earlier, slices.Clone(earlier.columns)
	for _, p := range phrasesIn(g.lines) {
		if column := g.nearest(p); !g.crosses(p) {
			g.columns[column] = g.columns[column].with(p.span)
		}
	}
	g.makeRows()
}
