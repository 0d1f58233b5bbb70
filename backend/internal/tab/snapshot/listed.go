package snapshot

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/tab/page"
)

// mayBeMadeUp reports whether a name that snapshots generate could match better than the
// accessibility tree's best match.
func (d Description) mayBeMadeUp(best closeness) bool {
	byWords := d.Placeholder == "" && d.TestID == "" && d.Selector == ""
	return byWords && (best == unlike || best == asWords && d.Text == "")
}

// findListed finds elements by their lines, so that every name in a snapshot works in a search too: those of icons,
// shapes and unlabelled fields, and the texts that name a row or a paragraph.
func (r *reader) findListed(ctx context.Context, d *page.Document, wanted Description) ([]Match, error) {
	name := cmp.Or(wanted.Name, wanted.Label, wanted.Text)
	ofText := wanted.Name != "" && wanted.Role != "" || strings.Contains(name, cellSeparator)
	found, err := d.Engine().Namesakes(ctx, name, ofText)
	if err != nil {
		return nil, err
	}
	nodes := slices.Concat(found.Operable, found.Blocks)
	roots, err := r.rootsAt(ctx, d, regionBudget, nodes...)
	if err != nil {
		return nil, err
	}
	spans := make([]span, len(roots))
	for i := range roots {
		if spans[i].roots = roots[i : i+1]; i >= len(found.Operable) {
			spans[i].budget = lineBudget
		}
	}
	passages, err := r.read(ctx, spans...)
	var matches []Match
	listed := map[key]bool{}
	for i, p := range passages {
		for _, line := range p.lines {
			counts := i >= len(found.Operable) || line.key.node == nodes[i] && line.operable()
			match := wanted.match(line)
			if counts && match.closeness != unlike && line.key.loader == d.Loader && line.key.node > 0 && !listed[line.key] {
				match.Document, match.covered, listed[line.key] = d, slices.Contains(found.Covered, nodes[i]), true
				matches = append(matches, match)
			}
		}
	}
	return matches, err
}

// match compares a description with a line.
func (d Description) match(line Line) Match {
	m := Match{Node: line.key.node, Visible: true, Disabled: line.Has("disabled")}
	if d.Role != "" && d.Role != line.Role || d.Label != "" && !line.Has(stateGuessed) {
		return m
	}
	for _, name := range []string{line.Name, cmp.Or(line.called, line.Name)} {
		if fits := min(compare(name, d.Name), compare(name, d.Label), compare(name, d.Text)); fits > m.closeness {
			m.closeness, m.name = fits, name
		}
	}
	return m
}

// findShown returns the elements whose lines were shown with exactly this role and name, and still have them.
func (v *View) findShown(ctx context.Context, wanted Description) (matches []Match) {
	if wanted.Name == "" || wanted != (Description{Role: wanted.Role, Name: wanted.Name}) {
		return nil
	}
	// One read cuts a text at its ellipsis, and another does not.
	isNamed := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(wanted.Name), "…", ".*") + "$").MatchString
	var refs []string
	for ref, e := range v.memory.byRef {
		if e.line.Role == RoleName(wanted.Role) && isNamed(quote.Squeeze(e.line.Name)) {
			refs = append(refs, ref)
		}
	}
	slices.SortFunc(refs, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	for _, ref := range refs {
		element, err := v.Resolve(ctx, ref, false)
		if err != nil {
			continue
		}
		if state, _ := element.Document.Engine().StateOf(ctx, element.Node); state.Visible { // One that has gone is not.
			matches = append(matches, Match{
				Document: element.Document, Node: element.Node, Visible: true, Disabled: state.Disabled, closeness: exactly,
			})
		}
	}
	return matches
}
