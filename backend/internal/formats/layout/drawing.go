package layout

import "slices"

// A verdict is what one kind of evidence says of a line of a table.
type verdict int

const (
	unknown verdict = iota
	startsRow
	continuesRow
)

func byOrder(a, b phrase) int { return a.order - b.order }

func (l line) firstDrawn() phrase { return slices.MinFunc(l.phrases, byOrder) }

// drawingOrder judges each line of a table that is drawn cell by cell, in which the lines of one row are drawn mixed,
// and a new row goes back to an earlier column. It knows nothing of one drawn line by line, or column by column.
func (g *grid) drawingOrder() []verdict {
	verdicts := make([]verdict, len(g.lines))
	// next[i] is the first phrase drawn of the lines from i on.
	next := make([]phrase, len(g.lines))
	for i, l := range slices.Backward(g.lines) {
		if next[i] = l.firstDrawn(); i+1 < len(next) && next[i+1].order < next[i].order {
			next[i] = next[i+1]
		}
	}
	var last phrase
	start, tallest := 0, 1
	for i, l := range g.lines {
		switch {
		case i == 0:
		case next[i].order < last.order:
			verdicts[i], tallest = continuesRow, max(tallest, i-start+1)
		case g.nearest(next[i]) < g.nearest(last):
			verdicts[i], start = startsRow, i
		}
		if drawn := slices.MaxFunc(l.phrases, byOrder); drawn.order >= last.order {
			last = drawn
		}
	}
	if tallest == 1 || tallest*10 > len(g.lines)*6 {
		clear(verdicts)
	}
	return verdicts
}
