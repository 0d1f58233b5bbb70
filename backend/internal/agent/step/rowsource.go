package step

import (
	"context"
	"slices"
	"sync"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
	"pillion/backend/internal/tab/snapshot"
)

// rowSource is a table or list, and the way to find it again on the next page.
type rowSource struct {
	script.RowSource
	document *page.Document
	fields   []script.RowField
}

func (s *Session) findSource(asked Extraction) (source rowSource, err error) {
	source.fields = asked.Fields
	err = s.Read(func(ctx context.Context) error {
		var at snapshot.Element
		documents, err := s.View.Drawn(ctx)
		if err == nil && asked.Ref != "" {
			at, err = s.View.Resolve(ctx, asked.Ref, true)
			if documents = []*page.Document{at.Document}; err == nil && at.Line.Role == "iframe" {
				if inner := snapshot.FrameIn(ctx, at.Document, at.Node); inner != nil {
					documents, at.Node = []*page.Document{inner}, 0
				}
			}
		}
		if err != nil {
			return err
		}
		return source.findLargest(ctx, documents, at.Node, asked.Selector)
	})
	if err == nil && source.Root == 0 {
		err = fault.New(fault.TargetNotFound,
			"No table, grid or list of like items is there. Give selector for the rows, and fields for what to read in each.")
	}
	return source, err
}

func (r *rowSource) findLargest(ctx context.Context, documents []*page.Document, node page.Node, selector string) error {
	r.RowSource = script.RowSource{}
	for _, d := range documents {
		found, err := d.Engine().FindRows(ctx, node, selector, r.fields)
		switch {
		case err != nil && (d.Frame.Parent == nil || !snapshot.Changing(err)):
			return err
		case found.BadSelector != "":
			return fault.Invalid("%q is not a valid CSS selector. Correct it and call again.", found.BadSelector)
		case found.Size > r.Size:
			r.RowSource, r.document = found, d
		}
	}
	return nil
}

// readRows reads a source as it is now. One that cannot be found again has no rows.
func (s *Session) readRows(source *rowSource) (rows script.Rows, err error) {
	err = s.Read(func(ctx context.Context) (err error) {
		state, err := source.document.Engine().StateOf(ctx, source.Root)
		if err != nil && !snapshot.Changing(err) && source.document.Page() == s.Page {
			return err
		}
		if !state.Visible {
			if found, err := s.findAgain(ctx, source); !found {
				return err
			}
		}
		rows, err = source.document.Engine().ReadRows(ctx, source.Root, source.Cards, source.fields)
		// Ids start again in each document.
		for i := range rows.Keys {
			rows.Keys[i].Node += source.document.Serial << 32
		}
		return err
	})
	return rows, err
}

// findAgain looks in the same place, first in the same frame, and then for the largest table.
func (s *Session) findAgain(ctx context.Context, source *rowSource) (found bool, err error) {
	documents, err := s.View.Drawn(ctx)
	if err != nil {
		return false, err
	}
	isTop := source.document.Frame.Parent == nil
	documents = slices.DeleteFunc(documents, func(d *page.Document) bool {
		if same := source.document.Frame.Document(); same != nil {
			return d != same
		}
		return isTop != (d.Frame.Parent == nil)
	})
	for _, d := range documents {
		root, err := d.Engine().RowsAt(ctx, source.Path)
		if err != nil || root != 0 {
			if err == nil {
				source.Root, source.document = root, d
			}
			return err == nil, err
		}
	}
	// A message above it may have moved it.
	other := *source
	if err := other.findLargest(ctx, documents, 0, ""); err != nil || other.Root == 0 || other.Cards != source.Cards {
		return false, err
	}
	*source = other
	return true, nil
}

type pager struct {
	script.NextControl
	ref string
}

// findControl looks beside the rows, and then in the frames around them.
func (x *extractor) findControl(name string, back bool) (found pager, err error) {
	err = x.Read(func(ctx context.Context) (err error) {
		for d := x.source.document; d != nil; d = d.Frame.Parent.Document() {
			if found.NextControl, err = d.Engine().NextControl(ctx, name, back); err == nil && found.Control != 0 {
				var element snapshot.Element
				element, err = x.View.Describe(ctx, d, found.Control)
				found.ref = element.Ref
			}
			if err != nil || found.Named || d.Frame.Parent == nil {
				return err
			}
		}
		return page.ErrDocumentGone
	})
	return found, err
}

// unfinished has each agent's last extraction, if it was cut short. It outlives the tab, as its file does.
type unfinished struct{ byAgent sync.Map }

func (u *unfinished) of(agent string) *Extracted {
	kept, _ := u.byAgent.Load(agent)
	extracted, _ := kept.(*Extracted)
	return extracted
}

func (u *unfinished) keep(agent string, e *Extracted) {
	if u.byAgent.Delete(agent); e != nil {
		u.byAgent.Store(agent, e)
	}
}
