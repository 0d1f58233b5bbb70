package page

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"pillion/backend/internal/base/retry"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/traffic"
)

const (
	gateAgainAfter = 250 * time.Millisecond
	// shutTimeout is how long a busy opener may keep an unwanted pop-up open.
	shutTimeout = 10 * time.Second
)

// interceptor judges the requests of a tab that the browser pauses.
type interceptor struct {
	page *Page
	// all is set while every request passes the gate.
	all atomic.Bool
}

// listen pauses a session's requests for the tab's rules, and handles HTTP sign-in, which in the person's browser
// is left to its own prompt. It returns a function that waits until interception is on.
func (i *interceptor) listen(s *cdp.Session) (await func(context.Context) error) {
	params := i.chain().Listen(s)
	cdp.On(s, fetch.AuthRequired, func(e fetch.EventAuthRequired) { i.onAuthRequired(s, e) })
	enabled := need(i.page, s, fetch.Enable, params)
	return func(ctx context.Context) error { return awaitGate(ctx, s, params, enabled) }
}

// chain has the gate first, so that no other rule can answer for an address that it forbids.
func (i *interceptor) chain() traffic.Chain {
	return traffic.Chain{
		{Type: network.ResourceTypeDocument, Judge: i.gate},
		{Patterns: i.otherPatterns, Judge: i.gateOther},
		{Type: network.ResourceTypeDocument, Judge: i.confirmRepost},
		{Type: network.ResourceTypeDocument, Judge: i.page.permissions.grantAhead},
		{Patterns: i.page.tab.mockPatterns, Judge: i.mock},
		{Type: network.ResourceTypeDocument, Answered: true, Judge: i.declineAppRedirect},
		{Type: network.ResourceTypeDocument, Answered: true, Judge: i.keepPDF},
	}
}

func (i *interceptor) gate(s *cdp.Session, paused fetch.EventRequestPaused) (answered bool) {
	request := i.outgoing(s, paused)
	refusal := i.page.config.Gate(i.page.life, request)
	if refusal == nil {
		return false
	}
	if request.Main {
		i.page.update(func(*State) { i.page.nav.refusal = refusal })
	}
	traffic.Abort(s, paused)
	return true
}

// awaitGate returns once the gate is up. After a refusal it retries by itself, because a paused pop-up also blocks its
// opener, and so the call that would run Mend.
func awaitGate(ctx context.Context, s *cdp.Session, params fetch.EnableParams, gated cdp.Reply[cdp.Empty]) error {
	if _, err := gated.Wait(ctx); !IsRefusal(err) {
		return err
	}
	return retry.Until(retry.Every(ctx, gateAgainAfter), func(time.Duration) (bool, error) {
		if err := cdp.Do(ctx, s, fetch.Enable, params); !IsRefusal(err) {
			return true, err
		}
		return false, nil
	})
}

// Shut lets an unwanted pop-up run but load nothing. If closed while paused, it would block its opener for ever.
func Shut(ctx context.Context, s *cdp.Session) {
	params := traffic.Chain{{Type: network.ResourceTypeDocument,
		Judge: func(s *cdp.Session, paused fetch.EventRequestPaused) bool {
			traffic.Abort(s, paused)
			return true
		}}}.Listen(s)
	if awaitGate(ctx, s, params, cdp.Send(s, fetch.Enable, params)) != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, shutTimeout)
	defer cancel()
	if cdp.Do(ctx, s, runtime.RunIfWaitingForDebugger, cdp.Empty{}) == nil {
		// By the time its process answers, it has begun the navigation that is to be stopped.
		_, _ = cdp.Call(ctx, s, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"})
	}
	DropHeld(s)
}

// DropHeld cancels paused requests. Call it before closing a tab, or one can slip out as the gate closes with the tab.
func DropHeld(s *cdp.Session) { cdp.Send(s, cdppage.StopLoading, cdp.Empty{}) }

func (p *Page) isMain(s *cdp.Session, frame cdp.FrameID) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return s == p.session && (p.main == nil || p.main.ID == frame)
}
