package step

import (
	"context"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/tab/snapshot"
)

// Look renders, within a budget, what the agent should see of the page. It must run under Read.
type Look func(ctx context.Context, budget int) (string, error)

// Snapshot is the Look at the page from what is in view.
func (s *Session) Snapshot(ctx context.Context, budget int) (string, error) {
	return s.look(ctx, snapshot.Options{Budget: budget})
}

// nextPage is the Look at a page that follows another, which leaves out the site's unchanged header and sidebars.
func (s *Session) nextPage(ctx context.Context, budget int) (string, error) {
	return s.look(ctx, snapshot.Options{Budget: budget, Collapse: true})
}

func (s *Session) look(ctx context.Context, options snapshot.Options) (string, error) {
	if s.glances() {
		return s.glance(ctx, options.Budget, s.Last().After.Arrived != nil)
	}
	if s.Page.ShowsPDF() {
		// The navigation succeeded, so an unreadable file is reported but is not a failure.
		text, err := s.PDF(Part{})(ctx, options.Budget)
		if fault.CodeOf(err) != "" && ctx.Err() == nil {
			return fault.MessageOf(err), nil
		}
		return text, err
	}
	return s.View.Snapshot(ctx, options)
}

// Changes is the Look at what has changed since the agent last looked, or a snapshot if it never has.
func (s *Session) Changes(ctx context.Context, budget int) (string, error) {
	if s.Page.ShowsPDF() || s.View.Unseen() || s.glances() {
		return s.Snapshot(ctx, budget)
	}
	comparison, err := s.View.Compare(ctx, false)
	if err != nil {
		return "", err
	}
	return comparison.Report(ctx, budget, true)
}

func (s *Session) glances() bool { return s.Brief && s.Last().Err == nil }

func (s *Session) glance(ctx context.Context, budget int, arrived bool) (text string, err error) {
	if !s.Page.ShowsPDF() {
		text, err = s.View.Glance(ctx, budget, arrived, s.Passing)
	}
	return text, err
}

// Gist is Changes for a small budget, in which a page's header and sidebars would leave no room for its main part.
func (s *Session) Gist(ctx context.Context, budget int) (string, error) {
	if s.Page.ShowsPDF() || s.glances() {
		return s.Snapshot(ctx, budget)
	}
	if !s.View.Unseen() {
		if comparison, err := s.View.Compare(ctx, false); err != nil {
			return "", err
		} else if comparison.Fits(budget) {
			return comparison.Report(ctx, budget, true)
		}
	}
	return s.View.Gist(ctx, budget)
}
