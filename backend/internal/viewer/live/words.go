package live

import (
	"context"
	"errors"
	"log/slog"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/page"
)

// forPerson phrases an error for the viewer. Neither text written for an agent nor the protocol's is passed on.
func forPerson(err error) *phrase.Message {
	if err == nil {
		return nil
	}
	if message := phrase.Of(err); message != nil {
		return message
	}
	switch code := fault.CodeOf(err); {
	case errors.Is(err, context.DeadlineExceeded), code == fault.Timeout:
		return phrase.New("The browser did not answer in time.")
	case code == fault.TabClosed:
		return errTabClosed
	case code == fault.PageCrashed:
		return phrase.New("The page has crashed. Reload it.")
	case code == fault.DialogOpen:
		return phrase.New("Answer the page’s question first.")
	case code == fault.NavigationFailed, code == fault.BlockedURL:
		return phrase.New("That address cannot be opened. Check it.")
	case code == fault.UserTookOver:
		return phrase.New("Debugging was cancelled in your browser. Hand the tab back to see it here.")
	case code == fault.NotAllowed:
		return phrase.New("The browser does not allow that in this tab.")
	case code == fault.BrowserUnavailable, errors.Is(err, cdp.ErrDisconnected):
		return phrase.New("The browser cannot be reached. Check that it is running, and try again.")
	case code != "", errors.Is(err, page.ErrDocumentGone), errors.Is(err, page.ErrNodeGone), errors.Is(err, cdp.ErrDetached):
		return phrase.New("The page has changed. Try again.")
	case page.IsRefusal(err), errors.As(err, new(*page.ScriptError)):
		slog.Warn("a viewer's command failed in the browser", "error", err)
		return phrase.New("The browser could not do that. Try again, or reload the page.")
	}
	return phrase.New("That did not work: {cause}", err)
}
