package page

import (
	"context"

	cdppage "github.com/chromedp/cdproto/page"

	"pillion/backend/internal/chrome/cdp"
)

// AskToClose closes the tab as its own close button would. It reports whether the page asks
// the person first; accepting that dialog closes the tab. It gives up on a page that does not answer.
func (p *Page) AskToClose(ctx context.Context) (asks bool) {
	ctx, cancel := context.WithTimeout(ctx, 2*hungAfter)
	defer cancel()
	if p.State().Blocked() != nil {
		return false
	}
	DropHeld(p.session)
	if cdp.Do(ctx, p.session, cdppage.Close, cdp.Empty{}) != nil {
		return false
	}
	_, err := p.Await(ctx, func(state State) bool { return state.Dialog != nil })
	return err == nil
}
