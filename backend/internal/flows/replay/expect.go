package replay

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"slices"
	"time"

	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/retry"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/evidence"
)

func unexpected(format string, args ...any) error {
	return fault.New(fault.FlowStopped, format, args...)
}

// answerTimeout is how long a write may take to be answered.
const answerTimeout = 30 * time.Second

// unclaimed is what a replay has seen that no step has expected yet. A recording may have put a toast, a download or a
// late write down to a later step.
type unclaimed struct {
	toasts []string
	writes []evidence.Write
	// since is the start time from which downloads count.
	since time.Time
}

// check holds a step to what followed it when it was recorded.
type check struct {
	*step.Session
	trial
}

func (r *Run) newCheck(in *step.Session, done flow.Step) *check {
	index := r.index.Load()
	return &check{in, trial{
		step: done, earlier: r.Flow.Steps[:index], values: r.values, seen: &r.unclaimed,
		isLast: !slices.ContainsFunc(r.Flow.Steps[index+1:], flow.Step.Commits),
	}}
}

// await waits for what followed a flow's step when it was recorded, and keeps what the site has said of it.
func (s *check) await(said *string) error {
	done, wanted := s.step, s.step.Expect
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
	err := s.awaitAnswers()
	if err == nil {
		err = retry.Until(s.NextChange, func(waited time.Duration) (bool, error) {
			unmet, err := s.unmet(done)
			if err == nil && waited > patience {
				err = unmet
			}
			return unmet == nil, err
		})
	}
	if words := s.said(err != nil); err != nil || words != "" && !s.follows(*said) {
		*said = quote.Cut(words, 300)
	}
	if s.seen.writes = append(s.seen.writes, s.found.Writes...); len(wanted.Writes) > 0 {
		s.seen.writes = nil
	}
	if wanted.Appears != "" {
		s.seen.toasts = nil
	}
	if err == nil && wanted.Unproven {
		return unconfirmed("It was sent, but the flow has nothing that could show that the site took it.")
	}
	return err
}

var signOutWords = regexp.MustCompile(`(?i)(sign|log)[ _-]?(out|off)|abmeld|d[ée]connex|退出`)

// follows reports whether the step only tidies up after a job on which the site has had its say.
func (s *check) follows(said string) bool {
	onlyMoved := len(s.found.Writes) == 0 && !s.found.Reloaded && s.found.Moved
	return said != "" && (onlyMoved || signOutWords.MatchString(s.step.String()))
}

// awaitAnswers waits until the step's writes are answered, and the page has shown what it makes of that.
func (s *check) awaitAnswers() error {
	if !s.Witness.Follows(s.Page) || s.Page.State().Blocked() != nil {
		return nil
	}
	waited := false
	err := cmp.Or(s.AwaitDebounce(), retry.Until(s.NextChange, func(since time.Duration) (bool, error) {
		if s.Witness.Wrote() {
			s.found = s.Witness.Read(s.Ctx)
		}
		open := s.open()
		if waited = waited || open != nil; since > answerTimeout {
			return true, open
		}
		return open == nil || s.Page.State().Dialog != nil, nil
	}))
	if err == nil && waited {
		err = s.Settle()
	}
	if fault.CodeOf(err) == fault.DialogOpen {
		return nil // The next check says whether it was recorded.
	}
	return err
}

func (s *check) expectTab(wanted flow.Expect) error {
	if wanted.Opens == 0 || s.Last().After.Opened != "" {
		return nil
	}
	if opened, err := s.FollowOpened(patience); opened || err != nil {
		return err
	}
	return unexpected("It opened a tab when it was recorded, and now none.")
}

func (s *check) expectDownload(wanted flow.Expect) error {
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
func (s *check) unmet(done flow.Step) (unmet, err error) {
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
	}
	if w := s.Witness; w.Follows(s.Page) && (done.Has(action.Submits) || wanted.Proves() || w.Wrote()) {
		s.found = w.Read(s.Ctx)
	}
	if state.Status >= http.StatusBadRequest && state.Status != wanted.Status {
		return nil, unexpected("The page answered HTTP %d.", state.Status)
	}
	if err := s.objection(); err != nil {
		return nil, err
	}
	if wanted.URL != "" && !pattern.SameAddress(wanted.URL, state.URL) {
		unmet = unexpected("The tab is on %s, and the recording went on to %s.",
			quote.Cut(state.URL, step.MaxAddress), quote.Cut(pattern.Plain(wanted.URL), step.MaxAddress))
		if done.Navigates() && asksForPassword(s.Session) {
			return nil, unmet
		}
		return unmet, nil
	}
	if unmet = cmp.Or(s.open(), s.missing()); unmet != nil {
		return unmet, nil
	}
	if shows, err := s.shows(wanted.Shows); err != nil || !shows {
		return unexpected("The page showed %s when it was recorded, and now does not.",
			quote.Text(pattern.Plain(wanted.Shows))), err
	}
	return nil, nil
}

func (s *check) shows(template string) (shows bool, err error) {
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
