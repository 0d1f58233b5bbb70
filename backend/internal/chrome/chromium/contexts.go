package chromium

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/cdproto/target"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/chrome/driver"
)

// OpenContext implements driver.ContextMaker.
func (b *browser) OpenContext(ctx context.Context, seed driver.Seed) (driver.ContextID, error) {
	created, err := cdp.Call(ctx, b.root, target.CreateBrowserContext,
		target.CreateBrowserContextParams{DisposeOnDetach: new(true)})
	if refusal, refused := errors.AsType[*cdp.Error](err); refused {
		return "", fault.New(fault.NotAllowed,
			"This browser will not make a context (%s), as under a policy against private windows. "+
				"Use another browser, or a profile.", refusal.Message)
	} else if err != nil {
		return "", err
	}
	id := driver.ContextID(created.BrowserContextID)
	b.downloads.addContext(id)
	if err = b.setCookies(ctx, id, seed.Cookies); err == nil {
		err = b.setLocalStorage(ctx, id, seed.LocalStorage)
	}
	if err != nil {
		_ = b.CloseContext(ctx, id) // It ends with the connection otherwise.
		return "", err
	}
	return id, nil
}

// CloseContext implements driver.ContextMaker.
func (b *browser) CloseContext(ctx context.Context, id driver.ContextID) error {
	b.downloads.removeContext(id)
	return cdp.Do(ctx, b.root, target.DisposeBrowserContext,
		target.DisposeBrowserContextParams{BrowserContextID: proto.BrowserContextID(id)})
}

func (b *browser) setCookies(ctx context.Context, in driver.ContextID, cookies []*network.CookieParam) error {
	if len(cookies) == 0 {
		return nil
	}
	id := proto.BrowserContextID(in)
	err := cdp.Do(ctx, b.root, storage.SetCookies, storage.SetCookiesParams{Cookies: cookies, BrowserContextID: id})
	if refusal, refused := errors.AsType[*cdp.Error](err); refused {
		return unseeded("its cookies (%s)", refusal.Message)
	}
	// Chromium silently drops some cookies, such as one with SameSite=None that is not Secure.
	kept, err := b.Cookies(ctx, in)
	for _, cookie := range cookies {
		if err == nil && !slices.ContainsFunc(kept, func(c driver.Cookie) bool { return c.Name == cookie.Name }) {
			return unseeded("the cookie %q of %q", cookie.Name, cookie.Domain+cookie.URL)
		}
	}
	return err
}

func unseeded(what string, args ...any) error {
	return fault.Invalid("No context was made, because the browser refused %s. Correct the storage state.",
		fmt.Sprintf(what, args...))
}

// setLocalStorage visits each origin in a tab that is never reported, and whose requests reach no site.
func (b *browser) setLocalStorage(ctx context.Context, in driver.ContextID, origins map[string][][2]string) error {
	if len(origins) == 0 {
		return nil
	}
	b.seeding.Store(in, true)
	defer b.seeding.Delete(in)
	tab, err := b.OpenTab(ctx, in)
	if err != nil {
		return err
	}
	session, err := b.Attach(ctx, tab)
	if err != nil {
		return err
	}
	cdp.On(session, fetch.RequestPaused, func(e fetch.EventRequestPaused) {
		cdp.Send(session, fetch.FulfillRequest, fetch.FulfillRequestParams{
			RequestID: e.RequestID, ResponseCode: http.StatusOK, Body: []byte("<link rel=icon href=data:,>"),
			ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}},
		})
	})
	intercepting := cdp.Send(session, fetch.Enable, fetch.EnableParams{})
	cdp.Send(session, runtime.RunIfWaitingForDebugger, cdp.Empty{})
	if _, err := intercepting.Wait(ctx); err != nil {
		return err
	}
	for origin, items := range origins {
		if err := store(ctx, session, origin, items); err != nil {
			return err
		}
	}
	return b.CloseTab(ctx, tab)
}

func store(ctx context.Context, session *cdp.Session, origin string, items [][2]string) error {
	went, err := cdp.Call(ctx, session, page.Navigate, page.NavigateParams{URL: origin})
	if err != nil {
		return err
	}
	if went.ErrorText != "" {
		return unseeded("the origin %s (%s)", origin, went.ErrorText)
	}
	var pairs strings.Builder
	for _, item := range items {
		fmt.Fprintf(&pairs, "[%s,%s],", item[0], item[1])
	}
	ran, err := cdp.Call(ctx, session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: fmt.Sprintf("for (const [name, value] of [%s]) localStorage.setItem(name, value); origin", &pairs),
	})
	var storedAt string
	if err == nil && (ran.ExceptionDetails != nil || cdp.Decode(ran.Result.Value, &storedAt) != nil || storedAt != origin) {
		return unseeded("the localStorage of %s, which may be too large", origin)
	}
	return err
}
