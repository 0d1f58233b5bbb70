package step

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/snapshot"
)

const (
	// closeNews is how soon a browser reports a tab closed once its session has ended.
	closeNews = time.Second
	// MaxAddress is the most that a message gives of an address.
	MaxAddress = 400
)

var errNotResponding = fault.Advised(fault.Timeout, fault.ReloadTab,
	"The tab is not responding; a script may be stuck in a loop.")

// ErrCancelled is the error of a call whose caller has gone.
var ErrCancelled = fault.New(fault.Timeout, "The call was cancelled.")

// Explain gives every failure a code.
func (s *Session) Explain(err error) error {
	if coded, ok := errors.AsType[*fault.Error](err); ok {
		return coded
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, cdp.ErrDetached) && s.Tab != nil && s.Control.AwaitClosed(s.Tab, closeNews):
		return s.Tab.Err()
	case errors.Is(err, cdp.ErrDisconnected), errors.Is(err, cdp.ErrDetached):
		return browser.ErrLost
	case s.Page != nil && s.Page.State().Blocked() != nil:
		return s.Page.State().Blocked()
	case snapshot.Changing(err):
		return fault.Advised(fault.DocumentChanged, fault.AwaitStill, "The page kept changing while it was read.")
	case errors.Is(err, context.Canceled):
		return ErrCancelled
	case errors.Is(err, context.DeadlineExceeded):
		return errNotResponding
	}
	slog.Warn("a step failed", "op", s.Last().Op, "error", err)
	return fault.Advised(fault.BrowserUnavailable, fault.CallAgain, "The browser could not do it: %s.",
		quote.Cut(err.Error(), 300))
}

// LoadFailure says why a tab shows the browser's error page.
func LoadFailure(state page.State) error {
	next, what, detail := fault.CheckAddress, "%s could not be loaded (%s).", strings.TrimPrefix(state.LoadError, "net::")
	if state.BadCertificate() {
		next, what = fault.AskAboutCertificate, "The certificate of %s is not trusted (%s)."
	} else if state.Status != 0 {
		detail = fmt.Sprint("HTTP ", state.Status)
		what = "%s answered " + detail + " with no page (%s)."
	}
	return fault.WithDetail(detail,
		fault.Advised(fault.NavigationFailed, next, what, quote.Cut(state.URL, MaxAddress), state.LoadError))
}
