package replay

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/retry"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/tab/browser"
)

func unexpected(format string, args ...any) error {
	return fault.New(fault.FlowStopped, format, args...)
}

// unclaimed is what a replay has seen that no step has expected yet. For a list of actions, the toasts and downloads of
// all its steps are recorded at the end.
type unclaimed struct {
	toasts []string
	// since is the start time from which downloads count.
	since time.Time
}

// check holds a step to what followed it when it was recorded.
type check struct {
	*step.Session
	seen *unclaimed
}

// await waits for what followed a flow's step when it was recorded.
func (s check) await(done flow.Step) error {
	wanted := done.Expect
	if wanted.Closes || done.Op == flow.Close {
		if tab, _ := s.Browsers.Tab(s.Last().Tab); tab != nil && !s.Control.AwaitClosed(tab, patience) {
			return unexpected("Its tab closed when it was recorded, and now stays open.")
		}
		return nil
	}
	if s.Page == nil {
		return nil
	}
	if err := cmp.Or(s.expectTab(wanted), s.expectDownload(wanted)); err != nil {
		return err
	}
	return retry.Until(s.NextChange, func(waited time.Duration) (bool, error) {
		unmet, err := s.unmet(done)
		if err == nil && waited > patience {
			err = unmet
		}
		return unmet == nil, err
	})
}

func (s check) expectTab(wanted flow.Expect) error {
	if wanted.Opens == 0 || s.Last().After.Opened != "" {
		return nil
	}
	if opened, err := s.FollowOpened(patience); opened || err != nil {
		return err
	}
	return unexpected("It opened a tab when it was recorded, and now none.")
}

func (s check) expectDownload(wanted flow.Expect) error {
	if wanted.Download == "" {
		return nil
	}
	var mine browser.Download
	began := func(all []browser.Download) bool {
		at := slices.IndexFunc(all, func(d browser.Download) bool { return d.Started.After(s.seen.since) })
		if at >= 0 {
			mine = all[at]
		}
		return at >= 0
	}
	// A server may take long to make a report, and the call's own deadline bounds the rest.
	if s.Control.AwaitDownloads(3*patience, began) {
		s.Control.AwaitDownloads(time.Hour, func(all []browser.Download) bool { return began(all) && !mine.Running() })
	}
	switch name := quote.Text(quote.Cut(mine.Name, 200)); {
	case s.Ctx.Err() != nil:
		return context.Cause(s.Ctx)
	case mine.ID == "":
		return unexpected("It downloaded a file when it was recorded, and now none.")
	case mine.State == driver.DownloadFailed:
		return unexpected("The download of %s failed.", name)
	case !pattern.Matcher(wanted.Download)(mine.Name):
		return unexpected("It downloaded %s, and the recording %s.", name, quote.Text(pattern.Plain(wanted.Download)))
	}
	s.seen.since = mine.Started
	return nil
}

// unmet returns the expectation that is still pending, or err for a failure that waiting cannot fix.
func (s check) unmet(done flow.Step) (unmet, err error) {
	s.seen.toasts = append(s.seen.toasts, s.NewAnnouncements()...)
	state, wanted := s.Page.State(), done.Expect
	switch dialog := state.Dialog; {
	case dialog != nil && wanted.Dialog != "" && pattern.Within(wanted.Dialog, dialog.Message):
		return nil, nil
	case dialog != nil:
		return nil, unexpected("The page asks %s, which it did not when it was recorded.",
			quote.Text(quote.Cut(dialog.Message, 300)))
	case wanted.Dialog != "":
		return unexpected("The page asked %s when it was recorded, and now does not.",
			quote.Text(pattern.Plain(wanted.Dialog))), nil
	case state.PendingURL != "":
		return unexpected("The tab is still waiting for %s.", quote.Cut(state.PendingURL, step.MaxAddress)), nil
	case !done.Commits() && !done.Navigates():
		return nil, nil
	case state.LoadError != "":
		return nil, step.LoadFailure(state)
	case state.Status >= http.StatusBadRequest && state.Status != wanted.Status:
		return nil, unexpected("The page answered HTTP %d.", state.Status)
	}
	if failed := step.FailedRequest(s.Page, s.Began); failed != nil && !wanted.FailedRequests && done.Commits() {
		return nil, unexpected("The page's request %s %s failed (%s).",
			failed.Method, quote.Cut(failed.URL, 200), failed.Result())
	}
	if wanted.URL != "" && !pattern.SameAddress(wanted.URL, state.URL) {
		return unexpected("The tab is on %s, and the recording went on to %s.",
			quote.Cut(state.URL, step.MaxAddress), quote.Cut(pattern.Plain(wanted.URL), step.MaxAddress)), nil
	}
	if shows, err := s.shows(wanted.Shows); err != nil || !shows {
		return unexpected("The page showed %s when it was recorded, and now does not.",
			quote.Text(pattern.Plain(wanted.Shows))), err
	}
	return nil, nil
}

func (s check) shows(template string) (shows bool, err error) {
	if template == "" {
		return true, nil
	}
	if slices.ContainsFunc(s.seen.toasts, func(toast string) bool { return pattern.Within(template, toast) }) {
		s.seen.toasts = nil
		return true, nil
	}
	err = s.Read(func(ctx context.Context) (err error) {
		for _, piece := range pattern.Pieces(template) {
			if shows, err = s.View.Shows(ctx, piece); err != nil || !shows {
				break
			}
		}
		return err
	})
	return shows, err
}
