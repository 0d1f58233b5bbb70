// Package layout makes lines, columns and tables of words that have only a position, as in a PDF.
//
// Every limit is in ems, so none depends on the size of the type.
package layout

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Word is a run of characters on one baseline, seen so that it reads upright: x grows to the right, and y downwards.
type Word struct {
	Text                        string
	Left, Right, Baseline, Size float64
	// Angle is by how many degrees the page was turned to see the word so.
	Angle int
	After Separator
}

// Separator is what a file has between a word and the one drawn before it.
type Separator int

// The separators.
const (
	Nothing Separator = iota
	// Gap is a move with no character for it.
	Gap
	Space
)

// Page is a page in reading order.
type Page struct{ blocks []block }

// A block is lines of text, or a table and the lines that it was made of.
type block struct {
	lines []line
	table *grid
	drawn *ruling
}

// Arrange lays out words that are in the order of drawing. It asks for the shapes at an angle only where they matter.
// A table may continue one of the previous page, which is nil for the first.
func Arrange(words []Word, shapes func(angle int) []Box, previous *Page) *Page {
	byAngle := map[int][]Word{}
	for _, word := range turnVertical(words) {
		byAngle[word.Angle] = append(byAngle[word.Angle], word)
	}
	page := &Page{}
	for _, angle := range slices.SortedFunc(maps.Keys(byAngle), func(a, b int) int {
		return cmp.Or(len(byAngle[b])-len(byAngle[a]), a-b)
	}) {
		drawn := &ruling{read: func() []Box { return shapes(angle) }}
		for _, lines := range readingOrder(phrasesOf(byAngle[angle]), drawn, maxNesting) {
			page.blocks = append(page.blocks, findTables(lines, drawn)...)
		}
	}
	if previous != nil {
		page.continueFrom(previous)
	}
	return page
}

// IsEmpty reports whether the page has no words.
func (p *Page) IsEmpty() bool { return len(p.blocks) == 0 }

// Text has a line for each line of the page, and for each row of a table, with " | " between its cells.
func (p *Page) Text() string {
	var rows []string
	for _, b := range p.blocks {
		if b.table == nil {
			rows = append(rows, textOf(b.lines)...)
			continue
		}
		for _, row := range b.table.rows {
			if filled(row.cells) == 1 && row.cells[0] != "" {
				rows = append(rows, row.cells[0])
			} else {
				rows = append(rows, strings.TrimRight(strings.Join(row.cells, " | "), " "))
			}
		}
	}
	return strings.Join(rows, "\n")
}

func count[T any](all []T, is func(T) bool) (n int) {
	for _, one := range all {
		if is(one) {
			n++
		}
	}
	return n
}

func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[len(values)/2]
}
