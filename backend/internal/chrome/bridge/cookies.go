package bridge

import (
	"context"
	"errors"

	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/chrome/driver"
)

// LendCookies implements driver.CookieLender. It waits for the person's answer in a window of the extension's.
func (b *browser) LendCookies(ctx context.Context, sites []string) ([]driver.Cookie, error) {
	defer cdp.Send(b.root, endLending, cdp.Empty{})
	lent, err := cdp.Call(ctx, b.root, lendCookies, lending{Sites: sites})
	if _, unknown := errors.AsType[*cdp.Error](err); unknown {
		return nil, phrase.New("The extension in {browser} could not ask you. Reload it at chrome://extensions.",
			b.Name()).For(err)
	}
	if err == nil && !lent.Agreed {
		return nil, phrase.New("You did not allow it in {browser}, so nothing was copied.", b.Name())
	}
	return lent.Cookies, err
}
