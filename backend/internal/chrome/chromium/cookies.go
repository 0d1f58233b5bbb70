package chromium

import (
	"context"
	"errors"

	"github.com/chromedp/cdproto/storage"

	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/chrome/driver"
)

type cookiesIn struct {
	Cookies []driver.Cookie  `json:"cookies,omitzero"`
	Context driver.ContextID `json:"browserContextId,omitzero"`
}

// The generated cookie type is stricter than the browser.
var (
	readCookies  = cdp.Command[cookiesIn, cookiesIn]{Method: storage.CommandGetCookies}
	writeCookies = cdp.Command[cookiesIn, cdp.Empty]{Method: storage.CommandSetCookies}
)

// Cookies implements driver.CookieKeeper.
func (b *browser) Cookies(ctx context.Context, in driver.ContextID) ([]driver.Cookie, error) {
	all, err := cdp.Call(ctx, b.root, readCookies, cookiesIn{Context: in})
	return all.Cookies, err
}

// SetCookies implements driver.CookieKeeper. Each goes alone, since one that is refused would fail its whole list.
func (b *browser) SetCookies(ctx context.Context, in driver.ContextID, cookies []driver.Cookie) error {
	for i := range cookies {
		err := cdp.Do(ctx, b.root, writeCookies, cookiesIn{cookies[i : i+1], in})
		if _, refused := errors.AsType[*cdp.Error](err); err != nil && !refused {
			return err
		}
	}
	return nil
}
