package locator

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"pillion/backend/internal/base/pattern"
)

const (
	// cellsTried bounds the search for texts that distinguish a row from the others.
	cellsTried = 12
	// A longer name that ends in an ellipsis was cut by the snapshot, and a shorter one is a menu's "Save as…".
	longName = 60
)

// Recorded is an element as it was when a step was done on it.
type Recorded struct {
	Role, Name string
	// Selector identifies an element that cannot be found by role and name.
	Selector string
	// Field is set for a control that takes a value, and Secret when that is a password, a code or a card's number.
	Field, Secret, Password, Code bool
	Frames                        []Frame
	Own                           Surroundings
	// Others are the elements of the same role and name, and Before is how many of them precede it.
	Others []Surroundings
	Before int
	At     []float64
}

// Distinct reports whether its surroundings distinguish the element from the others, so that its
// position does not matter.
func (s Recorded) Distinct() bool { return s.Narrow(func(string) bool { return false }).Of == 0 }

// FrameURL is that of its frame, or empty.
func (s Recorded) FrameURL() string { return append([]Frame{{}}, s.Frames...)[len(s.Frames)].URL }

// rivals are the positions of the others that a locator would also find.
func (s Recorded) rivals(t Locator) (positions []int) {
	fits := t.Fitter()
	for i, other := range s.Others {
		if fits(other) {
			positions = append(positions, i)
		}
	}
	return positions
}

// RankedCells lists the row's texts, best first: a parameter's, then words, then words with digits, then numbers.
func (s Recorded) RankedCells(isParam func(string) bool) []Cell {
	rank := func(cell Cell) int {
		switch {
		case isParam(cell.Text):
			return 0
		case !strings.ContainsFunc(cell.Text, unicode.IsLetter):
			return 3
		case !s.Own.InRow && len(s.Others) == 0 && strings.ContainsFunc(cell.Text, unicode.IsDigit):
			return 2
		}
		return 1
	}
	cells := slices.Clone(s.Own.Cells)
	slices.SortStableFunc(cells, func(a, b Cell) int { return rank(a) - rank(b) })
	return cells[:min(len(cells), cellsTried)]
}

// Narrow returns the smallest description that distinguishes the element from the others. It prefers a text for which
// isParam is true.
func (s Recorded) Narrow(isParam func(string) bool) Locator {
	cells, sections := s.RankedCells(isParam), slices.Concat([]string{"", s.Own.Column}, s.Own.Sections)
	var tries []Locator
	for _, cell := range append(slices.Clone(cells), Cell{}) {
		for _, section := range sections {
			tries = append(tries, Locator{
				Row: pattern.Literal(cell.Text), Column: cell.Column, Section: pattern.Literal(section),
			})
		}
		// A parameter chooses the row even where that takes a second text.
		for _, also := range cells {
			if isParam(cell.Text) {
				tries = append(tries, Locator{
					Row: pattern.Literal(cell.Text), Column: cell.Column, Also: pattern.Literal(also.Text),
				})
			}
		}
	}
	for i, cell := range cells {
		for _, also := range cells[i+1:] {
			tries = append(tries, Locator{Row: pattern.Literal(cell.Text), Column: cell.Column, Also: pattern.Literal(also.Text)})
		}
	}
	best, left := Locator{}, s.rivals(Locator{})
	for _, try := range tries {
		if len(left) == 0 {
			break
		}
		if try.Row != "" && len(s.rivals(Locator{Row: try.Row, Column: try.Column})) == len(s.Others) {
			continue // A text that every row has distinguishes nothing.
		}
		if rivals := s.rivals(try); len(rivals) < len(left) {
			best, left = try, rivals
		}
	}
	if len(left) > 0 {
		best.Index, _ = slices.BinarySearch(left, s.Before)
		best.Of = len(left) + 1
	}
	return best
}

// NameOf is the template for an element's name as a snapshot gives it.
func NameOf(name string) string {
	if start, cut := strings.CutSuffix(name, "…"); cut && len(start) > longName {
		return pattern.Literal(start[:strings.LastIndex(start, " ")+1]) + pattern.Any
	}
	return pattern.Literal(name)
}

// FramesLocator is a locator that names only the element's frames.
func (s Recorded) FramesLocator() Locator {
	var own Locator
	for _, frame := range s.Frames {
		own.Frames = append(own.Frames, cmp.Or(pattern.Literal(frame.Title), pattern.OfAddress(frame.URL), pattern.Any))
	}
	return own
}
