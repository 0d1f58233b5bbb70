package step

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/chromedp/cdproto/network"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/policy"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/traffic"
)

// recentRequests limits how far back a tab's request history is searched.
const recentRequests = 100

// NoteFollowed records the page's state after the latest step.
func (s *Session) NoteFollowed() {
	if s.Page != nil {
		s.Last().After.Followed.Take(Standing(s.Page, s.Last().Time))
	}
}

// Standing returns what the page shows of the effects of a step made at the given time.
func Standing(p *page.Page, since time.Time) flow.Followed {
	state := p.State()
	followed := flow.Followed{Status: state.Status, FailedRequests: failedRequest(p, since) != nil}
	if state.Dialog != nil {
		followed.Dialog = cmp.Or(state.Dialog.Message, " ")
	}
	return followed
}

// failedRequest returns a request that the page's script made to its own site since the given time, and that was
// refused or got a server error. Pages often read resources that do not exist, so that does not count.
func failedRequest(p *page.Page, since time.Time) *traffic.Request {
	requests, _ := p.Requests().After(max(p.Requests().Last()-recentRequests, 0))
	site := policy.Site(p.State().URL)
	for _, r := range requests {
		byScript := r.Type == network.ResourceTypeFetch || r.Type == network.ResourceTypeXHR
		if byScript && r.Failed() && !r.Recurring && !r.Started.Before(since) && policy.Site(r.URL) == site && (r.Method != http.MethodGet || r.Status >= 500) {
			return &r
		}
	}
	return nil
}

func unexpected(format string, args ...any) error {
	return fault.New(fault.FlowStopped, format, args...)
}

// Unclaimed is what a replay has seen that no step has expected yet. For a list of actions, the toasts and downloads of
// all its steps are recorded at the end.
type Unclaimed struct {
	toasts []string
	// Since is the start time from which downloads count.
	Since time.Time
}

// Expect waits for what followed a flow's step when it was recorded.
func (s *Session) Expect(step flow.Step, seen *Unclaimed) error {
	wanted := step.Expect
	if wanted.Closes || step.Op == flow.Close {
		if tab, _ := s.tabs.browsers.Tab(s.Last().Tab); tab != nil && !s.Control.AwaitClosed(tab, replayTimeout) {
			return unexpected("Its tab closed when it was recorded, and now stays open.")
		}
		return nil
	}
	if s.Page == nil {
		return nil
	}
	if err := cmp.Or(s.expectTab(wanted), s.expectDownload(wanted, seen)); err != nil {
		return err
	}
	for began := time.Now(); ; {
		unmet, err := s.unmet(step, seen)
		if err != nil || unmet == nil || time.Since(began) > replayTimeout {
			return cmp.Or(err, unmet)
		}
		if err := s.nextChange(); err != nil {
			return err
		}
	}
}

func (s *Session) expectTab(wanted flow.Expect) error {
	if wanted.Opens == 0 || s.Last().After.Opened != "" {
		return nil
	}
	opened := s.Control.AwaitOpened(replayTimeout)
	if len(opened) == 0 {
		return cmp.Or(context.Cause(s.Ctx), unexpected("It opened a tab when it was recorded, and now none."))
	}
	_, err := (&run{Session: s}).followPopup(opened[len(opened)-1], false)
	return s.orDialog(err)
}

func (s *Session) expectDownload(wanted flow.Expect, seen *Unclaimed) error {
	if wanted.Download == "" {
		return nil
	}
	var mine browser.Download
	began := func(all []browser.Download) bool {
		at := slices.IndexFunc(all, func(d browser.Download) bool { return d.Started.After(seen.Since) })
		if at >= 0 {
			mine = all[at]
		}
		return at >= 0
	}
	// A server may take long to make a report, and the call's own deadline bounds the rest.
	if s.Control.AwaitDownloads(3*replayTimeout, began) {
		s.Control.AwaitDownloads(time.Hour, func(all []browser.Download) bool { return began(all) && !mine.Running() })
	}
	switch name := quote.Text(quote.Cut(mine.Name, 200)); {
	case s.Ctx.Err() != nil:
		return context.Cause(s.Ctx)
	case mine.ID == "":
		return unexpected("It downloaded a file when it was recorded, and now none.")
	case mine.State == driver.DownloadFailed:
		return unexpected("The download of %s failed.", name)
	case !flow.Matcher(wanted.Download)(mine.Name):
		return unexpected("It downloaded %s, and the recording %s.", name, quote.Text(flow.Plain(wanted.Download)))
	}
	seen.Since = mine.Started
	return nil
}

// unmet returns the expectation that is still pending, or err for a failure that waiting cannot fix.
func (s *Session) unmet(step flow.Step, seen *Unclaimed) (unmet, err error) {
	seen.toasts = append(seen.toasts, s.NewAnnouncements()...)
	state, wanted := s.Page.State(), step.Expect
	switch dialog := state.Dialog; {
	case dialog != nil && wanted.Dialog != "" && flow.Within(wanted.Dialog, dialog.Message):
		return nil, nil
	case dialog != nil:
		return nil, unexpected("The page asks %s, which it did not when it was recorded.", quote.Text(quote.Cut(dialog.Message, 300)))
	case wanted.Dialog != "":
		return unexpected("The page asked %s when it was recorded, and now does not.", quote.Text(flow.Plain(wanted.Dialog))), nil
	case state.PendingURL != "":
		return unexpected("The tab is still waiting for %s.", quote.Cut(state.PendingURL, MaxAddress)), nil
	case !step.Commits() && !step.Navigates():
		return nil, nil
	case state.LoadError != "":
		return nil, LoadFailure(state)
	case state.Status >= http.StatusBadRequest && state.Status != wanted.Status:
		return nil, unexpected("The page answered HTTP %d.", state.Status)
	}
	if failed := failedRequest(s.Page, s.Began); failed != nil && !wanted.FailedRequests && step.Commits() {
		return nil, unexpected("The page's request %s %s failed (%s).", failed.Method, quote.Cut(failed.URL, 200), failed.Result())
	}
	if wanted.URL != "" && !flow.SameAddress(wanted.URL, state.URL) {
		return unexpected("The tab is on %s, and the recording went on to %s.", quote.Cut(state.URL, MaxAddress), quote.Cut(flow.Plain(wanted.URL), MaxAddress)), nil
	}
	if shows, err := s.shows(wanted.Shows, seen); err != nil || !shows {
		return unexpected("The page showed %s when it was recorded, and now does not.", quote.Text(flow.Plain(wanted.Shows))), err
	}
	return nil, nil
}

func (s *Session) shows(template string, seen *Unclaimed) (shows bool, err error) {
	if template == "" {
		return true, nil
	}
	if slices.ContainsFunc(seen.toasts, func(toast string) bool { return flow.Within(template, toast) }) {
		seen.toasts = nil
		return true, nil
	}
	err = s.Read(func(ctx context.Context) (err error) {
		for _, piece := range flow.Pieces(template) {
			if shows, err = s.View.Shows(ctx, piece); err != nil || !shows {
				break
			}
		}
		return err
	})
	return shows, err
}
