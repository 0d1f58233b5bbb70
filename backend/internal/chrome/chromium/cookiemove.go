package chromium

import (
	"context"
	"errors"
	"fmt"
	"os"

	protocol "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/storage"

	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/chrome/cdp"
)

// cookieList has cookies as the browser gives them, so that no attribute is lost that Pillion does not know.
type cookieList struct {
	Cookies []map[string]any `json:"cookies"`
}

var (
	getAllCookies = cdp.Command[cdp.Empty, cookieList]{Method: storage.CommandGetCookies}
	setAllCookies = cdp.Command[cookieList, cdp.Empty]{Method: storage.CommandSetCookies}
)

// lacking returns the cookies of l that others has no version of.
func (l cookieList) lacking(others cookieList) (missing cookieList) {
	identity := func(cookie map[string]any) string {
		return fmt.Sprintln(cookie["name"], cookie["domain"], cookie["path"], cookie["partitionKey"])
	}
	known := map[string]bool{}
	for _, cookie := range others.Cookies {
		known[identity(cookie)] = true
	}
	for _, cookie := range l.Cookies {
		if !known[identity(cookie)] {
			missing.Cookies = append(missing.Cookies, cookie)
		}
	}
	return missing
}

// moveCookies adds the cookies of one key's file to another's, and then deletes the first. Those that the second has win,
// since a site gives a browser that has started signed out new cookies of the same names.
func (l launch) moveCookies(ctx context.Context, from, to cookieKey) error {
	var moved cookieList
	err := l.briefly(ctx, from, func(root *cdp.Session) (err error) {
		moved, err = cdp.Call(ctx, root, getAllCookies, cdp.Empty{})
		return err
	})
	if err == nil && len(moved.Cookies) > 0 {
		err = l.briefly(ctx, to, func(root *cdp.Session) error { return addCookies(ctx, root, moved) })
	}
	if err == nil {
		err = l.profile.useCookies(to)
	}
	if err != nil {
		return err
	}
	return os.RemoveAll(l.profile.path(parkedFolder, from.name()))
}

func addCookies(ctx context.Context, root *cdp.Session, all cookieList) error {
	present, err := cdp.Call(ctx, root, getAllCookies, cdp.Empty{})
	added := all.lacking(present)
	if err != nil || len(added.Cookies) == 0 {
		return err
	}
	for _, cookie := range added.Cookies {
		if cookie["session"] == true {
			delete(cookie, "expires")
		}
	}
	if err := cdp.Do(ctx, root, setAllCookies, added); err != nil {
		return err
	}
	if present, err = cdp.Call(ctx, root, getAllCookies, cdp.Empty{}); err != nil {
		return err
	}
	if lost := all.lacking(present).Cookies; len(lost) > 0 {
		return fmt.Errorf("the browser did not take %d of them", len(lost))
	}
	return nil
}

// briefly runs the browser with no page on a key's cookies, and has it write them.
func (l launch) briefly(ctx context.Context, key cookieKey, use func(root *cdp.Session) error) error {
	if l.key, l.settings.Mode = key, settings.ModeHeadless; key.Program != "" {
		l.command = []string{key.Program}
	}
	if err := errors.Join(l.profile.useCookies(key), l.profile.prepare(ctx)); err != nil {
		return err
	}
	process, root, err := l.start(ctx)
	if err != nil {
		return err
	}
	err = use(root)
	cdp.Send(root, protocol.Close, cdp.Empty{})
	if process.stop(ctx); !process.cmd.ProcessState.Success() {
		err = errors.Join(err, fmt.Errorf("the browser ended with %v", process.cmd.ProcessState))
	}
	return err
}
