package layout

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxNesting = 8
	// A page with more phrases is a map or a sheet, in which the search for gutters would take minutes.
	mostPhrases = 4000
	// longerThanACell is a number of lines.
	longerThanACell = 8
	// blankLine is a distance between baselines that leaves room for another line.
	blankLine = 1.9
)

// A gutter is white space just left of x, from one line up to another.
type gutter struct {
	x        float64
	from, to int
}

// readingOrder cuts a page at its longest gutter between columns of text, and each part again.
func readingOrder(phrases []phrase, drawn *ruling, depth int) (parts [][]line) {
	lines := linesOf(phrases)
	if len(lines) == 0 {
		return nil
	}
	if depth == 0 || len(phrases) > mostPhrases {
		return [][]line{lines}
	}
	var best gutter
	for _, g := range gutters(lines) {
		if g.to-g.from > best.to-best.from {
			if g = g.trimmed(lines); g.to-g.from > best.to-best.from && g.partsText(lines[g.from:g.to], drawn) {
				best = g
			}
		}
	}
	if best.to == 0 {
		return [][]line{lines}
	}
	left, right := best.sides(lines[best.from:best.to])
	for _, part := range [][]phrase{phrasesIn(lines[:best.from]), left, right, phrasesIn(lines[best.to:])} {
		parts = append(parts, readingOrder(part, drawn, depth-1)...)
	}
	return parts
}

// gutters finds the white strips beside each x at which several phrases start.
func gutters(lines []line) (found []gutter) {
	starts := map[float64]int{}
	for _, p := range phrasesIn(lines) {
		starts[math.Floor(p.left)]++
	}
	for _, x := range slices.Sorted(maps.Keys(starts)) {
		if starts[x] < 2 {
			continue
		}
		from, beside := 0, false
		for i := 0; i <= len(lines); i++ {
			if i < len(lines) && !slices.ContainsFunc(lines[i].phrases, func(p phrase) bool {
				return p.left < x-1 && p.right > x-widestKerning*p.size
			}) {
				beside = beside || lines[i].phrases[0].left < x-1
				continue
			}
			if beside && i-from >= 3 {
				found = append(found, gutter{x, from, i})
			}
			from, beside = i+1, false
		}
	}
	return found
}

func (g gutter) isLeft(p phrase) bool { return p.left < g.x-1 }

func (g gutter) sides(lines []line) (left, right []phrase) {
	for _, p := range phrasesIn(lines) {
		if g.isLeft(p) {
			left = append(left, p)
		} else {
			right = append(right, p)
		}
	}
	return left, right
}

// trimmed leaves out what only happens not to cross the gutter: a running head or foot, and a heading under the columns.
func (g gutter) trimmed(lines []line) gutter {
	if lines[g.from+1].below(lines[g.from]) > blankLine {
		g.from++
	}
	if lines[g.to-1].below(lines[g.to-2]) > 1.5*blankLine {
		g.to--
	}
	for i, end := g.to-1, g.to; i > g.from; i-- {
		if last := lines[i].phrases[len(lines[i].phrases)-1]; !g.isLeft(last) {
			for j := i + 1; j < end; j++ {
				if lines[j].phrases[0].order > last.order && lines[j].below(lines[j-1]) > blankLine {
					g.to = j
					break
				}
			}
			break
		}
	}
	return g
}

// partsText tells columns that are read one after the other from those of a table, which are read across.
func (g gutter) partsText(lines []line, drawn *ruling) bool {
	leftPhrases, rightPhrases := g.sides(lines)
	left, right := linesOf(leftPhrases), linesOf(rightPhrases)
	if len(left) < 2 || len(right) < 2 {
		return false
	}
	if g.drawnInTurn(lines) {
		if max(len(left), len(right)) >= longerThanACell {
			if !shareBaselines(left, right) {
				return true
			}
			if min(len(left), len(right)) >= longerThanACell {
				return isProse(left) || isProse(right)
			}
			return isProse(left) && isProse(right)
		}
		// So are the cells of one row.
		top, bottom := lines[0], lines[len(lines)-1]
		if drawn.between(top.baseline-2*top.size, top.baseline, g.x-2) &&
			drawn.between(bottom.baseline, bottom.baseline+2*bottom.size, g.x-2) {
			return false
		}
		return isProse(left) && isProse(right) ||
			!shareBaselines(left, right) && !slices.ContainsFunc(slices.Concat(left, right), line.hasGaps)
	}
	if !isProse(left) || !isProse(right) ||
		slices.ContainsFunc(leftPhrases, func(p phrase) bool { return p.right > g.x-p.size/2 }) {
		return false
	}
	for i := 1; i < len(lines); i++ {
		if lines[i].below(lines[i-1]) > blankLine || drawn.between(lines[i-1].baseline, lines[i].baseline, g.x-2) {
			return false // A break across both sides parts two rows.
		}
	}
	return true
}

// drawnInTurn reports whether the file draws nearly all of one side, and then nearly all of the other.
func (g gutter) drawnInTurn(lines []line) bool {
	phrases := phrasesIn(lines)
	slices.SortFunc(phrases, byOrder)
	before, run, longest := 0, 0, 0
	for i, p := range phrases {
		if i > 0 && g.isLeft(p) != g.isLeft(phrases[i-1]) {
			before, run = run, 0
		}
		run++
		longest = max(longest, before+run)
	}
	return longest*10 >= len(phrases)*9
}

func shareBaselines(left, right []line) bool {
	if len(left) > len(right) {
		left, right = right, left
	}
	shared, at := 0, 0
	for _, l := range left {
		for at < len(right)-1 && right[at].baseline < l.baseline-0.15*l.size {
			at++
		}
		if math.Abs(right[at].baseline-l.baseline) <= 0.15*l.size {
			shared++
		}
	}
	return shared*10 >= len(left)*9
}

// isProse reports whether most lines are long, and many start within a sentence.
func isProse(lines []line) bool {
	var pieces []string
	for _, l := range lines {
		pieces = append(pieces, l.pieces()...)
	}
	long := count(pieces, func(text string) bool {
		return strings.Count(text, " ") >= 3 || count([]rune(text), isUnspaced) >= 10
	})
	goingOn := count(pieces, func(text string) bool {
		first, _ := utf8.DecodeRuneInString(text)
		return unicode.IsLetter(first) && !unicode.IsUpper(first)
	})
	return long*10 >= len(pieces)*6 && goingOn*3 >= len(pieces)
}
