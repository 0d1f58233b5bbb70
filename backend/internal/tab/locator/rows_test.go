package locator

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// rowsOf makes rows of one cell. A row's node is its number, and its text the last digit of that.
func rowsOf(nodes ...int64) (rows []Row) {
	for _, node := range nodes {
		rows = append(rows, Row{Node: node, Cells: []uint32{uint32(node % 10)}})
	}
	return rows
}

func TestAfterATurnRowsCountAsReadOnlyIfTheyStayed(t *testing.T) {
	for name, c := range map[string]struct {
		before, now []Row
		fresh       []int
	}{
		"more were added":                       {rowsOf(1, 2), rowsOf(11, 12, 13), []int{2}},
		"the first has left":                    {rowsOf(1, 2), rowsOf(2, 3), []int{1}},
		"another page starts with an equal row": {rowsOf(1, 2), rowsOf(12, 13), []int{0, 1}},
		"three rows slid onto the next page":    {rowsOf(1, 2, 3, 4), rowsOf(12, 13, 14, 15), []int{3}},
		"one was put between":                   {rowsOf(1, 2), rowsOf(1, 3, 2), []int{1}},
	} {
		fresh, _ := AfterTurn(c.before, c.now)
		assert.Equal(t, c.fresh, fresh, name)
	}
}

func TestAGapIsNotTakenForAnOverlap(t *testing.T) {
	_, joined := AfterScroll(rowsOf(1, 2, 3), rowsOf(5, 6, 7))
	assert.False(t, joined)
	_, joined = AfterNumbered(map[int]Row{1: {}, 2: {}}, []Row{{Number: 4}}, false)
	assert.False(t, joined)
}

func TestScrollingGivesEveryRowOnce(t *testing.T) {
	const shown = 12
	for name, list := range map[string]struct {
		node func(row, first, read int) int
		// estimates is set for a list whose rows shift in pixels as it learns their heights.
		estimates bool
	}{
		"keeps an element for each row": {func(row, _, _ int) int { return row }, true},
		"reuses them in a ring":         {func(row, _, _ int) int { return row % shown }, true},
		"reuses them in order":          {func(row, first, _ int) int { return row - first }, false},
		"draws all anew":                {func(row, _, read int) int { return read*1000 + row }, false},
	} {
		for seed := range uint64(300) {
			random := rand.New(rand.NewPCG(seed, 0))
			repeats, ticks := []float64{0, 0.4, 0.9, 1}[seed%4], random.IntN(2)
			var texts []uint32
			for row, text := 0, uint32(0); row < 90; row++ {
				if random.Float64() >= repeats {
					text++
				}
				texts = append(texts, text)
			}
			var before []Row
			next := 0
			for first, read := 0, 0; next < len(texts); first, read = min(first+1+random.IntN(shown-3), len(texts)-shown), read+1 {
				var now []Row
				shift := map[bool]int{true: 7 * random.IntN(4)}[list.estimates]
				for row := first; row < first+shown; row++ {
					cells := []uint32{texts[row], texts[row] % 2, uint32(ticks * (read*100 + row))}
					now = append(now, Row{Node: int64(list.node(row, first, read)), Top: 30*row + shift, Cells: cells})
				}
				fresh, joined := AfterScroll(before, now)
				if read == 0 {
					fresh, joined = from(0, shown), true
				}
				require.True(t, joined, "%s, seed %d", name, seed)
				require.Equal(t, from(next-first, shown), fresh, "%s, seed %d, read %d", name, seed, read)
				before, next = now, first+shown
			}
		}
	}
}
