package live

import (
	"context"
	"errors"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/tab/page"
)

// forPerson phrases an error for the viewer. Text written for an agent is never passed on.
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
	case code == fault.BrowserUnavailable:
		return phrase.New("The browser cannot be reached. Check that it is running, and try again.")
	case code != "", errors.Is(err, page.ErrDocumentGone):
		return phrase.New("The page has changed. Try again.")
	}
	return phrase.New("That did not work: {cause}", err)
}
