package flow

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Target finds an element by what a person would use to recognize it. Every part that is given must match.
type Target struct {
	Role string `json:"role,omitzero"`
	// Name is the whole name. The next five find an element as they do in an action.
	Name        string `json:"name,omitzero"`
	Label       string `json:"label,omitzero"`
	Text        string `json:"text,omitzero"`
	Placeholder string `json:"placeholder,omitzero"`
	TestID      string `json:"testId,omitzero"`
	Selector    string `json:"selector,omitzero"`
	// Row is a text of its row, card or list entry, under the header Column. Also is a second such text.
	Row    string `json:"row,omitzero"`
	Column string `json:"column,omitzero"`
	Also   string `json:"also,omitzero"`
	// Section is a heading above it, or the label of something around it.
	Section string `json:"section,omitzero"`
	// Frames are the titles or addresses of the frames around it, outermost first.
	Frames []string `json:"frames,omitempty"`
	// Index picks one of exactly Of elements that nothing else distinguishes.
	Index int `json:"index,omitzero"`
	Of    int `json:"of,omitzero"`
	// At is a point within it, from its top left.
	At []float64 `json:"at,omitempty"`
}

// Surroundings describes what is around an element.
type Surroundings struct {
	// Cells are the other texts of its row. InRow is set when the markup says that it is a row, and Leads when the
	// element is its first text.
	Cells []Cell `json:"cells"`
	InRow bool   `json:"inRow"`
	Leads bool   `json:"leads"`
	// Column is the header above the element itself, and Sections the headings and labels around it, nearest first.
	Column   string   `json:"column"`
	Sections []string `json:"sections"`
	// Title is the element's own, which names a frame.
	Title string `json:"title"`
	// Badge is a count that is drawn on it.
	Badge string `json:"badge"`
}

var bracketedCount = regexp.MustCompile(` ?\(\d[\d,.]*\)$`)

// Uncounted is an element's name without its badge or a count in brackets, which change from run to run.
func (s Surroundings) Uncounted(name string) string {
	if s.Badge != "" {
		name = strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(name, s.Badge+" "), s.Badge))
	}
	return cmp.Or(bracketedCount.ReplaceAllString(name, ""), name)
}

// Cell is one text of a row.
type Cell struct {
	Text   string `json:"text"`
	Column string `json:"column"`
}

// Frame is one frame around an element.
type Frame struct{ Title, URL string }

func (t *Target) mapTexts(change func(string, place) string) *Target {
	if t == nil {
		return nil
	}
	changed := *t
	for _, text := range []*string{&changed.Name, &changed.Label, &changed.Text, &changed.Placeholder, &changed.TestID, &changed.Row, &changed.Also, &changed.Section} {
		*text = change(*text, sought)
	}
	changed.Selector = change(t.Selector, typed)
	changed.Frames = mapEach(t.Frames, func(frame string) string { return change(frame, sought) })
	return &changed
}

// chosen reports whether a parameter picks the element, and with it the page that it leads to.
func (t *Target) chosen() bool {
	return t != nil && len(Step{Value: new(t.Words() + t.Row + t.Also)}.Uses()) > 0
}

// Describes reports whether the target says anything of the element itself.
func (t Target) Describes() bool {
	return cmp.Or(t.Role, t.Name, t.Label, t.Text, t.Placeholder, t.TestID, t.Selector) != ""
}

// Exact reports whether the target uses role and name alone, so that an empty name matches only an unnamed element.
func (t Target) Exact() bool {
	return cmp.Or(t.Label, t.Text, t.Placeholder, t.TestID, t.Selector) == ""
}

// Fitter tests surroundings against a filled target's row and section.
func (t Target) Fitter() func(Surroundings) bool {
	isRow, isAlso, isSection := Matcher(t.Row), Matcher(t.Also), Matcher(t.Section)
	return func(around Surroundings) bool {
		inRow := t.Row == "" || slices.ContainsFunc(around.Cells, func(cell Cell) bool {
			return isRow(cell.Text) && (t.Column == "" || cell.Column == "" || lettersOf(cell.Column) == lettersOf(t.Column))
		})
		return inRow && (t.Also == "" || slices.ContainsFunc(around.Cells, func(cell Cell) bool { return isAlso(cell.Text) })) &&
			(t.Section == "" || isSection(around.Column) || slices.ContainsFunc(around.Sections, isSection))
	}
}

// InFrames reports whether these are the frames that a filled target names. A target that uses a description and names
// no frames matches in any frame.
func (t Target) InFrames(frames []Frame) bool {
	return len(t.Frames) == 0 && !t.Exact() || slices.EqualFunc(t.Frames, frames, func(wanted string, frame Frame) bool {
		return Matcher(wanted)(frame.Title) || strings.Contains(wanted, ":") && SameAddress(wanted, frame.URL)
	})
}
