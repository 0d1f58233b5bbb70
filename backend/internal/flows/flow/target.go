package flow

import (
	"cmp"
	"slices"

	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/tab/locator"
)

// looseRow is how many texts may be beside a lone element for them to count as its row.
const looseRow = 4

// locate describes an element for a replay. It keeps the row and section even of a lone element, so that another of
// the same name is never mistaken for it.
func (m *marker) locate(s *locator.Recorded) *locator.Locator {
	t := s.Narrow(m.marks)
	t.Role, t.Name, t.Selector, t.At = s.Role, m.mark(locator.NameOf(s.Name), nameIn(s.Field)), pattern.Literal(s.Selector), s.At
	byName := t.Name != locator.NameOf(s.Name)
	inRow := s.Own.InRow || !s.Field && len(s.Own.Cells) <= looseRow
	if cells := s.RankedCells(m.marks); len(s.Others) == 0 && len(cells) > 0 && inRow && !byName && !s.Own.Leads {
		t.Row, t.Column = pattern.Literal(cells[0].Text), cells[0].Column
	}
	byRow := m.marks(pattern.Plain(t.Row))
	// Another value may be under a different heading. A card's own heading is its row's text, and does
	// not say where the card is.
	if at := slices.IndexFunc(s.Own.Sections, func(heading string) bool {
		return pattern.Literal(heading) != t.Row
	}); at >= 0 && t.Section == "" && t.Of == 0 && !byName && !byRow {
		t.Section = m.loosenHeading(s.Own.Sections[at])
	}
	t.Row, t.Also, t.Section = m.markCell(t.Row), m.markCell(t.Also), m.mark(t.Section, sought)
	if (byName || byRow) && s.Own.InRow {
		m.chose(s.Own.Cells)
	}
	t.Frames = mapEach(s.Frames, func(frame locator.Frame) string {
		return cmp.Or(m.mark(pattern.Literal(frame.Title), sought), m.loosenAddress(frame.URL, false), pattern.Any)
	})
	return &t
}

func mapLocator(t *locator.Locator, isField bool, change func(string, place) string) *locator.Locator {
	if t == nil {
		return nil
	}
	changed := *t
	for _, text := range []*string{&changed.Name, &changed.Label, &changed.Placeholder} {
		*text = change(*text, nameIn(isField))
	}
	for _, text := range []*string{&changed.Text, &changed.TestID, &changed.Row, &changed.Also, &changed.Section} {
		*text = change(*text, sought)
	}
	changed.Selector = change(t.Selector, typed)
	changed.Frames = mapEach(t.Frames, func(frame string) string { return change(frame, sought) })
	return &changed
}

func nameIn(isField bool) place {
	if isField {
		return label
	}
	return sought
}

// isChosen reports whether a parameter picks the element, and with it the page that it leads to.
func isChosen(t *locator.Locator) bool {
	return t != nil && len(Step{Value: new(t.Words() + t.Row + t.Also)}.Uses()) > 0
}
