package layout

import (
	"math"
	"slices"
	"unicode/utf8"
)

// turnVertical makes lines of upright Chinese or Japanese characters that were drawn one under another. Seen turned
// by a quarter, they read from the left and their lines from the top, as any others do.
func turnVertical(words []Word) []Word {
	const shortestLine = 3
	turned := slices.Clone(words)
	for start, end := 0, 1; start < len(words); start, end = end, end+1 {
		for end < len(words) && standsUnder(words[end], words[end-1]) {
			end++
		}
		for i := start; i < end && end-start >= shortestLine; i++ {
			w := words[i]
			turned[i] = Word{
				Text: w.Text, Left: w.Baseline - w.Size, Right: w.Baseline, Baseline: -words[start].Left, Size: w.Size,
				Angle: (w.Angle + 270) % 360,
			}
		}
	}
	return turned
}

func standsUnder(w, above Word) bool {
	isOne := func(w Word) bool {
		r, size := utf8.DecodeRuneInString(w.Text)
		return size == len(w.Text) && isUnspaced(r)
	}
	return isOne(w) && isOne(above) && w.Angle == above.Angle && math.Abs(w.Left-above.Left) < w.Size/4 &&
		math.Abs(w.Baseline-above.Baseline-w.Size) < w.Size/8
}
