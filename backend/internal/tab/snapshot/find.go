package snapshot

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
)

// maxListed is how many candidates an error lists.
const maxListed = 8

// Description finds an element without a ref. Every part that is given must match.
type Description script.Description

func (d Description) String() string {
	var parts []string
	for _, part := range [][2]string{
		{"role", d.Role}, {"name", d.Name}, {"label", d.Label}, {"text", d.Text},
		{"placeholder", d.Placeholder}, {"testId", d.TestID}, {"selector", d.Selector},
	} {
		if part[1] != "" {
			parts = append(parts, part[0]+" "+quote.Text(quote.Cut(part[1], 120)))
		}
	}
	return strings.Join(parts, ", ")
}

// Match is an element that fits a Description.
type Match struct {
	Document *page.Document
	Node     page.Node
	Visible  bool
	Disabled bool
	// covered is set beneath a modal layer.
	covered bool

	closeness closeness
	// name is what the words were compared with.
	name string
}

// closeness ranks how well words fit; only the closest visible matches count.
type closeness int

const (
	unlike closeness = iota
	// asWords means that the words appear as whole words in a longer text.
	asWords
	apartFromCase
	exactly
)

func compare(have, want string) closeness {
	have, want = quote.Squeeze(have), quote.Squeeze(want)
	// Labels often end in a colon or a star that nobody would quote.
	bare := strings.TrimRight(have, " :*：")
	switch {
	case want == "" || have == want || bare == want:
		return exactly
	case strings.EqualFold(bare, want) || strings.EqualFold(have, want):
		return apartFromCase
	}
	for _, at := range regexp.MustCompile("(?i)"+regexp.QuoteMeta(want)).FindAllStringIndex(have, -1) {
		before, _ := utf8.DecodeLastRuneInString(have[:at[0]])
		first, _ := utf8.DecodeRuneInString(have[at[0]:])
		last, _ := utf8.DecodeLastRuneInString(have[:at[1]])
		after, _ := utf8.DecodeRuneInString(have[at[1]:])
		if !joins(before, first) && !joins(last, after) {
			return asWords
		}
	}
	return unlike
}

// joins reports whether two characters belong to the same word. Chinese and Japanese mark no word ends.
func joins(left, right rune) bool {
	inWord := func(r rune) bool {
		return (unicode.IsLetter(r) || unicode.IsDigit(r)) &&
			!unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
	}
	return inWord(left) && inWord(right)
}

// Find returns what fits a description in every frame: the closest visible matches in
// document order, then any hidden ones. It fails when it could not search the whole page.
func (v *View) Find(ctx context.Context, wanted Description) ([]Match, error) {
	matches, err := v.findAll(ctx, wanted)
	return closestOf(matches), err
}

// FindOnTop is Find for an agent's target. A modal's matches win over the page's if it has one with this index, and
// a line that the agent has been shown is found even where a later visit would not find it.
func (v *View) FindOnTop(ctx context.Context, wanted Description, index int) ([]Match, error) {
	matches, err := v.findAll(ctx, wanted)
	if err == nil && closest(matches) < exactly {
		if shown := v.findShown(ctx, wanted); len(shown) > 0 {
			matches = shown
		}
	}
	onTop := closestOf(slices.DeleteFunc(slices.Clone(matches), func(m Match) bool { return m.covered }))
	if index < len(onTop) && onTop[index].Visible {
		return onTop, err
	}
	return closestOf(matches), err
}

func (v *View) findAll(ctx context.Context, wanted Description) ([]Match, error) {
	documents, silent, err := v.searchable(ctx, false)
	if err != nil {
		return nil, err
	}
	if silent > 0 {
		return nil, fault.New(fault.TargetAmbiguous,
			"%d of the page's frames did not answer, so the search for %s could not cover it. "+
				"Use a ref from a snapshot.", silent, wanted)
	}
	if wanted.Role != "" {
		wanted.Role = RoleName(wanted.Role)
	}
	matches, err := inEach(documents, func(d *page.Document) ([]Match, error) { return findIn(ctx, d, wanted) })
	if err != nil {
		return nil, err
	}
	best := closest(matches)
	if wanted.mayBeMadeUp(best) {
		listed, err := inEach(documents, func(d *page.Document) ([]Match, error) {
			return newReader(v.page, v.redactor, lineBudget).findListed(ctx, d, wanted)
		})
		if err != nil {
			return nil, err
		}
		if closest(listed) > best {
			matches = append(slices.DeleteFunc(matches, func(m Match) bool { return m.Visible }), listed...)
		}
	}
	return matches, nil
}

// closestOf keeps the matches that fit best, the visible ones first.
func closestOf(matches []Match) []Match {
	best := closest(matches)
	// A hidden exact match is more likely the intended one than a visible text that only contains the words.
	if best == asWords && slices.ContainsFunc(matches, func(m Match) bool { return m.closeness > asWords }) {
		best = apartFromCase
	}
	matches = slices.DeleteFunc(matches, func(m Match) bool { return m.closeness < best })
	visible := slices.DeleteFunc(slices.Clone(matches), func(m Match) bool { return !m.Visible })
	return append(visible, slices.DeleteFunc(matches, func(m Match) bool { return m.Visible })...)
}

// inEach asks all documents at once, and joins their answers in order. A frame that changes meanwhile is left out.
func inEach[T any](documents []*page.Document, ask func(*page.Document) ([]T, error)) ([]T, error) {
	answers := make([][]T, len(documents))
	var group errgroup.Group
	for i, d := range documents {
		goCaught(&group, func() (err error) {
			if answers[i], err = ask(d); d.Frame.Parent != nil && Changing(err) {
				return nil
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.Concat(answers...), nil
}

// closest is how well the best visible match fits.
func closest(matches []Match) (best closeness) {
	for _, match := range matches {
		if match.Visible {
			best = max(best, match.closeness)
		}
	}
	return best
}

func findIn(ctx context.Context, d *page.Document, wanted Description) ([]Match, error) {
	found, err := d.Engine().Candidates(ctx, script.Description(wanted))
	if err != nil {
		return nil, err
	}
	if found.BadSelector {
		return nil, badSelector(wanted.Selector)
	}
	if !found.Complete {
		return nil, fault.New(fault.TargetAmbiguous,
			"Too many elements may fit %s to check them all. Describe it more closely, or use query and a ref.", wanted)
	}
	t := newTree(d.Loader)
	t.document = d
	byTree := wanted.Role != "" || wanted.Name != "" || wanted.Label != ""
	if byTree && len(found.Candidates) > 0 {
		var nodes []page.Node
		for _, c := range found.Candidates {
			nodes = append(nodes, c.Node)
		}
		if err := t.loadRoot(ctx); err != nil {
			return nil, err
		}
		if err := t.fetch(ctx, nodes, nil); err != nil {
			return nil, err
		}
	}
	var matches []Match
	for _, c := range found.Candidates {
		match := Match{
			Document: d, Node: c.Node, Visible: c.Visible, Disabled: c.Disabled, covered: c.Covered, name: c.Words,
		}
		if match.closeness = compare(c.Words, wanted.Text+wanted.Placeholder); byTree {
			judge(t, c, wanted, &match)
		}
		if match.closeness != unlike {
			matches = append(matches, match)
		}
	}
	return matches, nil
}

// judge checks a candidate against the accessibility tree.
func judge(t *tree, c script.Candidate, wanted Description, match *Match) {
	n := t.nodes[c.Node]
	role, name := RoleName(n.role), n.name
	if role != wanted.Role && !n.ignored {
		role = n.shownRole()
	}
	if n.ignored && (wanted.Role != "" || wanted.Name != "" || wanted.Label != "") {
		// The tree omits hidden elements, so the DOM's guess is only used to report that the match is hidden.
		role, name = c.Type, c.Label
		match.Visible = c.Visible && c.Clickable
	}
	if wanted.Role != "" && role != wanted.Role {
		match.closeness = unlike
	}
	match.name = cmp.Or(match.name, name)
	match.closeness = min(match.closeness, compare(name, wanted.Name), compare(name, wanted.Label))
}

// List writes matches as lines, for an error that lets the agent choose.
func (v *View) List(ctx context.Context, matches []Match) (string, error) {
	var rows []string
	for i, match := range matches[:min(len(matches), maxListed)] {
		element, err := v.Describe(ctx, match.Document, match.Node)
		if err != nil {
			return "", err
		}
		row := element.String()
		if !match.Visible {
			rows = append(rows, row+" hidden")
			continue
		}
		line, err := v.lineInPlace(ctx, match.Document, match.Node)
		if err != nil {
			return "", err
		}
		if it := line.context(); it != nil {
			row += " near " + quote.Text(it.label)
		}
		rows = append(rows, fmt.Sprintf("%s index=%d", row, i))
	}
	if more := len(matches) - maxListed; more > 0 {
		rows = append(rows, fmt.Sprintf("… and %d more", more))
	}
	return strings.Join(rows, "\n"), nil
}

// Shows reports whether any frame shows a text now.
func (v *View) Shows(ctx context.Context, text string) (bool, error) {
	documents, _, err := v.searchable(ctx, false)
	for _, d := range documents {
		if shows, err := d.Engine().ShowsText(ctx, text); err != nil || shows {
			return shows, err
		}
	}
	return false, err
}
