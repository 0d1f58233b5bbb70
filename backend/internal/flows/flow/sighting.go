package flow

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

const (
	// cellsTried bounds the search for texts that distinguish a row from the others.
	cellsTried = 12
	// looseRow is how many texts may be beside a lone element for them to count as its row.
	looseRow = 4
	// A longer name that ends in an ellipsis was cut by the snapshot, and a shorter one is a menu's "Save as…".
	longName = 60
)

// Sighting is an element as it was when a step was done on it.
type Sighting struct {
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
func (s Sighting) Distinct() bool { return s.narrow(&marker{}).Of == 0 }

// address is that of its frame, or empty.
func (s Sighting) address() string { return append([]Frame{{}}, s.Frames...)[len(s.Frames)].URL }

// rivals are the positions of the others that a target would also find.
func (s Sighting) rivals(t Target) (positions []int) {
	fits := t.Fitter()
	for i, other := range s.Others {
		if fits(other) {
			positions = append(positions, i)
		}
	}
	return positions
}

// cells lists the row's texts, best first: a parameter's, then words, then words with digits, then numbers.
func (s Sighting) cells(m *marker) []Cell {
	rank := func(cell Cell) int {
		switch {
		case m.marks(cell.Text):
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

// narrow returns the smallest description that distinguishes the element from the others.
func (s Sighting) narrow(m *marker) Target {
	cells, sections := s.cells(m), slices.Concat([]string{"", s.Own.Column}, s.Own.Sections)
	var tries []Target
	for _, cell := range append(slices.Clone(cells), Cell{}) {
		for _, section := range sections {
			tries = append(tries, Target{Row: Literal(cell.Text), Column: cell.Column, Section: Literal(section)})
		}
		// A parameter chooses the row even where that takes a second text.
		for _, also := range cells {
			if m.marks(cell.Text) {
				tries = append(tries, Target{Row: Literal(cell.Text), Column: cell.Column, Also: Literal(also.Text)})
			}
		}
	}
	for i, cell := range cells {
		for _, also := range cells[i+1:] {
			tries = append(tries, Target{Row: Literal(cell.Text), Column: cell.Column, Also: Literal(also.Text)})
		}
	}
	best, left := Target{}, s.rivals(Target{})
	for _, try := range tries {
		if len(left) == 0 {
			break
		}
		if try.Row != "" && len(s.rivals(Target{Row: try.Row, Column: try.Column})) == len(s.Others) {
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

// target describes the element for a replay. It keeps the row and section even of a lone element, so that another of
// the same name is never mistaken for it.
func (s Sighting) target(m *marker) *Target {
	t := s.narrow(m)
	t.Role, t.Name, t.Selector, t.At = s.Role, m.mark(NameOf(s.Name), sought), Literal(s.Selector), s.At
	byName := m.marks(s.Name)
	inRow := s.Own.InRow || !s.Field && len(s.Own.Cells) <= looseRow
	if cells := s.cells(m); len(s.Others) == 0 && len(cells) > 0 && inRow && !byName && !s.Own.Leads {
		t.Row, t.Column = Literal(cells[0].Text), cells[0].Column
	}
	byRow := m.marks(Plain(t.Row))
	// Another value may be under a different heading. A card's own heading is its row's text, and does
	// not say where the card is.
	if at := slices.IndexFunc(s.Own.Sections, func(heading string) bool { return Literal(heading) != t.Row }); at >= 0 && t.Section == "" && t.Of == 0 && !byName && !byRow {
		t.Section = m.loosenHeading(s.Own.Sections[at])
	}
	t.Row, t.Also, t.Section = m.markCell(t.Row), m.markCell(t.Also), m.mark(t.Section, sought)
	if (byName || byRow) && s.Own.InRow {
		m.chose(s.Own.Cells)
	}
	t.Frames = m.frameNames(s.Frames)
	return &t
}

// NameOf is the template for an element's name as a snapshot gives it.
func NameOf(name string) string {
	if start, cut := strings.CutSuffix(name, "…"); cut && len(start) > longName {
		return Literal(start[:strings.LastIndex(start, " ")+1]) + anyText
	}
	return Literal(name)
}

// FrameNames is what a target calls these frames.
func FrameNames(frames []Frame) []string { return new(marker).frameNames(frames) }

func (m *marker) frameNames(frames []Frame) []string {
	return mapEach(frames, func(frame Frame) string {
		return cmp.Or(m.mark(Literal(frame.Title), sought), m.loosenAddress(frame.URL, false), anyText)
	})
}
