package snapshot

import (
	"context"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/tab/page"
)

const maxSelected = 500

// readPart reads what a scope or a selector matches.
func (v *View) readPart(ctx context.Context, r *reader, d *page.Document, o Options) (*window, error) {
	parts, err := v.matchPart(ctx, o)
	if err != nil {
		return nil, err
	}
	var roots []root
	for _, part := range parts {
		found, err := r.rootsAt(ctx, part.document, o.Budget, part.nodes...)
		if err != nil {
			return nil, err
		}
		roots = append(roots, found...)
	}
	var from *trail
	if o.Offset != nil && *o.Offset > 0 {
		from = v.offsets[*o.Offset]
		if _, err := r.open(ctx, d, reachFrom(d, from, o.Budget)); err != nil {
			return nil, err
		}
	}
	p, err := r.readOne(ctx, span{roots: roots, from: from, budget: o.Budget})
	if err == nil && (p.lost || from == nil && o.Offset != nil && *o.Offset > 0) {
		err = fault.Invalid(
			"The offset %d is not a place in this scope. Use the one that its last snapshot gave, or leave it out.", *o.Offset)
	}
	if err != nil {
		return nil, err
	}
	return cut(p, from, o.Budget), nil
}

// part is some nodes of one document.
type part struct {
	document *page.Document
	nodes    []page.Node
}

func (v *View) matchPart(ctx context.Context, o Options) ([]part, error) {
	var scope Element
	if o.Scope != "" {
		var err error
		if scope, err = v.Resolve(ctx, o.Scope, true); err != nil || o.Selector == "" {
			return []part{{scope.Document, []page.Node{scope.Node}}}, err
		}
	}
	documents, _, err := v.searchable(ctx, o.SkipFrames)
	if err != nil {
		return nil, err
	}
	var parts []part
	for _, d := range documents {
		if scope.Document != nil && d != scope.Document {
			continue
		}
		found, err := d.Engine().SelectWithin(ctx, o.Selector, scope.Node, maxSelected)
		if err != nil {
			return nil, err
		}
		switch {
		case found.BadSelector:
			return nil, badSelector(o.Selector)
		case found.Total > maxSelected:
			return nil, fault.Invalid(
				"The selector matches %d elements, and a snapshot takes %d. Select their container instead.",
				found.Total, maxSelected)
		case found.Total > 0:
			parts = append(parts, part{d, found.Nodes})
		}
	}
	if len(parts) == 0 {
		return nil, fault.New(fault.TargetNotFound,
			"Nothing visible matches the selector %q. Take a snapshot without it, or use query.", o.Selector)
	}
	return parts, nil
}

func badSelector(selector string) error {
	return fault.Invalid("%q is not a valid CSS selector. Correct it, or find the element by its text or role.", selector)
}

// covered returns the documents that can be read, the parts of them that the options cover, and how many frames did not answer.
func (v *View) covered(ctx context.Context, o Options) (documents []*page.Document, parts []part, silent int, err error) {
	if documents, silent, err = v.searchable(ctx, o.SkipFrames); err != nil {
		return nil, nil, 0, err
	}
	if o.narrowed() {
		parts, err = v.matchPart(ctx, o)
		return documents, parts, silent, err
	}
	for _, d := range documents {
		parts = append(parts, part{document: d})
	}
	return documents, parts, silent, nil
}
