package layout

import (
	"cmp"
	"math"
	"slices"
)

// columnsOf finds the stretches that phrases cover. A few that run across a gap between many others do not close it.
func columnsOf(phrases []phrase) (columns []span) {
	phrases = slices.SortedFunc(slices.Values(phrases), func(a, b phrase) int { return cmp.Compare(a.left, b.left) })
	for len(phrases) > 0 {
		covered, n := phrases[0].span, 1
		for ; n < len(phrases) && phrases[n].left <= covered.right; n++ {
			covered = covered.with(phrases[n].span)
		}
		if cut := bestCut(phrases[:n]); cut == 0 {
			columns = append(columns, covered)
		} else {
			left := slices.DeleteFunc(slices.Clone(phrases[:cut]), func(p phrase) bool { return p.right >= phrases[cut].left })
			columns = slices.Concat(columns, columnsOf(left), columnsOf(phrases[cut:n]))
		}
		phrases = phrases[n:]
	}
	return columns
}

// bestCut is the first phrase beyond the clearest gap in overlapping phrases that are sorted from the left, or 0.
func bestCut(phrases []phrase) (cut int) {
	ends := make([]float64, len(phrases))
	for i, p := range phrases {
		ends[i] = p.right
	}
	slices.Sort(ends)
	best, ended := 0, 0
	for i, p := range phrases {
		for ended < len(ends) && ends[ended] < p.left {
			ended++
		}
		if lead := min(ended, len(phrases)-i) - 2*(i-ended); lead > best {
			best, cut = lead, i
		}
	}
	return cut
}

// pairHeadings makes one column of a heading with nothing under it and the values beside it that have none, as when
// headings stand to the left and numbers to the right.
func (g *grid) pairHeadings() {
	headed, used := map[int]bool{}, map[int]bool{}
	top := 1
	for top < len(g.lines) && g.lines[top].below(g.lines[top-1]) < overlapping {
		top++
	}
	for _, p := range phrasesIn(g.lines[:top]) {
		if isFigure(p.text) {
			return
		}
		headed[g.columnOf(p)] = true
	}
	for _, p := range phrasesIn(g.lines[top:]) {
		used[g.columnOf(p)] = true
	}
	var columns []span
	for i := 0; i < len(g.columns); i++ {
		column := g.columns[i]
		if i+1 < len(g.columns) && headed[i] != used[i] && headed[i+1] == used[i] && used[i+1] == headed[i] {
			i++
			column = column.with(g.columns[i])
		}
		columns = append(columns, column)
	}
	g.columns = columns
}

// partTightCells cuts phrases where an upright rule passes, or where their next word starts or ends as a column does.
func (g *grid) partTightCells() {
	g.lines, g.columns = slices.Clone(g.lines), columnsOf(phrasesIn(g.lines))
	for i, l := range g.lines {
		g.lines[i].phrases = nil
		for _, p := range l.phrases {
			crosses := g.crosses(p)
			g.lines[i].phrases = append(g.lines[i].phrases, p.cut(func(gap span, right float64) bool {
				_, ruled := g.drawn.parting(gap.left, gap.right, p.baseline-p.size/3)
				return ruled ||
					crosses && slices.ContainsFunc(g.columns, func(c span) bool {
						return math.Abs(c.left-gap.right) < touching*p.size ||
							math.Abs(c.right-right) < touching*p.size && gap.left < c.left && gap.right > c.left
					})
			})...)
		}
	}
	g.columns = columnsOf(g.clipped())
}

// clipped is the phrases without what overflows an upright rule that parts two others.
func (g *grid) clipped() []phrase {
	var edges []float64
	for _, l := range g.lines {
		for i, p := range l.phrases[1:] {
			if x, found := g.drawn.parting(l.phrases[i].right, p.left, p.baseline-p.size/3); found {
				edges = append(edges, x)
			}
		}
	}
	slices.Sort(edges)
	phrases := phrasesIn(g.lines)
	for i, p := range phrases {
		if next, _ := slices.BinarySearch(edges, p.left+p.size); next < len(edges) && edges[next] < p.right {
			phrases[i].right = edges[next] - p.size/2
		}
	}
	return phrases
}
