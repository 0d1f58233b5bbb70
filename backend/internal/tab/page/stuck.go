package page

import (
	"context"
	"errors"
	"time"

	cdppage "github.com/chromedp/cdproto/page"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/retry"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/chrome/driver"
)

const (
	// stuckAfter is how long a document that has arrived may wait for the old one's process.
	stuckAfter  = 8 * time.Second
	commitPoll  = 50 * time.Millisecond
	pendingPoll = 500 * time.Millisecond
)

var errStuck = phrase.New("The page has changed. Try again.").For(
	fault.New(fault.NavigationFailed, "The page blocked its tab, which has been loaded afresh. Take a snapshot."))

// stuckError ends the session of a tab whose next document waits for a hung process. No command reaches that process or
// cancels the navigation, so only a new tab in the browser gets out.
type stuckError struct{ destination string }

func (stuckError) Error() string { return errStuck.Error() }
func (stuckError) Unwrap() error { return errStuck }

// Stuck reports whether the page was given up on its way to an address, which the tab's next page is to load.
func (p *Page) Stuck() (destination string, stuck bool) {
	cause, stuck := errors.AsType[stuckError](p.session.Err())
	return cause.destination, stuck
}

// awaitCommit waits while a document that has arrived replaces the old one, during which the browser refuses every
// command. If that does not end, it gives the page up and returns false.
func (p *Page) awaitCommit(ctx context.Context, destination string) (usable bool) {
	_ = retry.Until(retry.Every(ctx, commitPoll), func(waited time.Duration) (bool, error) { // The caller minds ctx.
		state := p.State()
		if state.PendingURL == "" || !lostContext(cdp.Do(ctx, p.session, cdppage.GetNavigationHistory, cdp.Empty{})) {
			return true, nil
		}
		// A new tab only waits for a process to start, and the person's own browser offers to end a hung one.
		if waited > stuckAfter && state.URL != "about:blank" && p.config.Kind != driver.Personal {
			p.session.End(stuckError{destination})
		}
		return false, nil
	})
	_, stuck := p.Stuck()
	return !stuck
}

// leavingLocked reports whether a navigation that Pillion began is under way.
func (p *Page) leavingLocked() bool {
	return p.leavingFor != nil && p.began.Count == p.nav.outcome.Count
}

// escort follows that navigation until it ends or another takes over, since the old page may still hang meanwhile.
func (p *Page) escort(destination *string) {
	for retry.Sleep(p.life, pendingPoll) == nil {
		p.mu.Lock()
		if p.leavingFor == destination && (!p.leavingLocked() || p.state.PendingURL == "") {
			p.leavingFor = nil
		}
		over := p.leavingFor != destination
		p.mu.Unlock()
		if over || !p.awaitCommit(p.life, *destination) {
			return
		}
	}
}
