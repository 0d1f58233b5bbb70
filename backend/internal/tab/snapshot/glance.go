package snapshot

import (
	"context"
	"slices"
	"strings"

	"pillion/backend/internal/tab/page"
)

// BeginGlance is Baseline for a brief reply. The target may be nil.
func (v *View) BeginGlance(ctx context.Context, target *Element) error {
	d, err := v.main(ctx)
	if err == nil && target != nil && target.Document != d {
		err = target.Document.Engine().BeginGlance(ctx)
	}
	if err != nil {
		return err
	}
	v.stale = true
	return d.Engine().BeginGlance(ctx)
}

// LooksDifferent reports whether the top document's text has changed since BeginGlance, or with focus, the focus.
func (v *View) LooksDifferent(ctx context.Context, focus bool) (bool, error) {
	d, err := v.main(ctx)
	if err != nil {
		return false, err
	}
	return d.Engine().LooksDifferent(ctx, focus)
}

// Glance reads only the alerts, dialogs and invalid fields, and returns those that are new to the agent. In passing,
// dialogs are left out, and the next diff is still one with what the agent last saw.
func (v *View) Glance(ctx context.Context, budget int, arrived, passing bool) (string, error) {
	main, err := v.main(ctx)
	if err == nil && len(v.warned) > 0 {
		err = v.followRedraws(ctx, main, unknownRedraws)
	}
	if err != nil {
		return "", err
	}
	warnings, err := inEach(v.page.Documents(), func(d *page.Document) ([]Line, error) { return v.glanceAt(ctx, d, budget) })
	if err != nil {
		return "", err
	}
	known := v.warned
	if !v.unseen && v.window != nil && !passing {
		known = warningsIn(v.window.all())
	}
	if passing {
		warnings = linesWithin(warnings, "alert")
	}
	v.warned, v.unseen, v.stale = warnings[:fit(warnings, budget-noteRoom)], v.unseen || !passing, true
	if arrived {
		return v.showAll(v.warned), nil
	}
	news := &Comparison{view: v, edits: slices.DeleteFunc(diff(known, v.warned), func(e edit) bool {
		return e.mark == removed || e.focusOnly()
	})}
	v.memory.beginRead()
	return strings.Join(news.write(news.edits), "\n"), nil
}

func (v *View) glanceAt(ctx context.Context, d *page.Document, budget int) ([]Line, error) {
	limited := ctx
	if d.Frame.Parent != nil {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, frameTimeout)
		defer cancel()
	}
	places, err := d.Engine().Glance(limited)
	if err != nil && limited.Err() != nil {
		return nil, context.Cause(ctx) // A frame that does not answer has nothing to warn of.
	}
	if err != nil {
		return nil, err
	}
	if d.Frame.Parent == nil {
		v.page.SetTitle(places.Title)
	}
	warnings, err := v.reader(Options{Budget: budget}).linesAt(ctx, d, budget, places.Warnings)
	return warningsIn(warnings), err
}

// linesAt reads each of some nodes within the same budget, and joins their lines.
func (r *reader) linesAt(ctx context.Context, d *page.Document, budget int, nodes []page.Node) (lines []Line, err error) {
	roots, err := r.rootsAt(ctx, d, budget, nodes...)
	if err != nil {
		return nil, err
	}
	passages, err := r.each(ctx, roots, budget)
	for _, p := range passages {
		lines = append(lines, p.lines...)
	}
	return lines, err
}

// RefreshTitle brings the tab's title up to date.
func (v *View) RefreshTitle(ctx context.Context) error {
	d, err := v.main(ctx)
	if err == nil {
		_, err = v.overview(ctx, d)
	}
	return err
}
