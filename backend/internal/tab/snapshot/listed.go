package snapshot

import (
	"cmp"
	"context"

	"pillion/backend/internal/tab/page"
)

// mayBeMadeUp reports whether a name that snapshots generate could match better than the
// accessibility tree's best match.
func (d Description) mayBeMadeUp(best closeness) bool {
	byWords := d.Placeholder == "" && d.TestID == "" && d.Selector == ""
	return byWords && (best == unlike || best == asWords && d.Text == "")
}

// findListed finds icons, shapes and unlabelled fields by their lines, so that the names in a
// snapshot work in searches too.
func (r *reader) findListed(ctx context.Context, d *page.Document, wanted Description) ([]Match, error) {
	nodes, err := d.Engine().Namesakes(ctx, cmp.Or(wanted.Name, wanted.Label, wanted.Text))
	if err != nil {
		return nil, err
	}
	roots, err := r.rootsAt(ctx, d, regionBudget, nodes...)
	if err != nil {
		return nil, err
	}
	passages, err := r.each(ctx, roots, 0)
	var matches []Match
	for i, p := range passages {
		index, listed := keysOf(p.lines)[key{d.Loader, nodes[i]}]
		if !listed {
			continue
		}
		line := p.lines[index]
		fits := min(compare(line.Name, wanted.Name), compare(line.Name, wanted.Label), compare(line.Name, wanted.Text))
		if fits != unlike && line.operable() && (wanted.Role == "" || wanted.Role == line.Role) &&
			(wanted.Label == "" || line.Has(stateGuessed)) {
			matches = append(matches, Match{
				Document: d, Node: nodes[i], Visible: true, Disabled: line.Has("disabled"), ByDOM: true,
				closeness: fits, name: line.Name,
			})
		}
	}
	return matches, err
}
