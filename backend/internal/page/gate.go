package page

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"pillion/backend/internal/cdp"
)

const (
	gateAgainAfter = 250 * time.Millisecond
	// shutPatience is how long a busy opener may keep an unwanted pop-up open.
	shutPatience = 10 * time.Second
)

var holdDocuments = fetch.EnableParams{
	Patterns:           []*fetch.RequestPattern{{URLPattern: "*", ResourceType: network.ResourceTypeDocument}},
	HandleAuthRequests: new(true),
}

// gateDocuments holds each document request for the gate, and takes over HTTP
// sign-in where the browser has no window of its own to ask in.
func (p *Page) gateDocuments(s *cdp.Session) cdp.Reply[cdp.Empty] {
	cdp.On(s, fetch.RequestPaused, func(e fetch.EventRequestPaused) { go p.judge(s, e) })
	cdp.On(s, fetch.AuthRequired, func(e fetch.EventAuthRequired) { p.onAuthRequired(s, e) })
	return need(p, s, fetch.Enable, holdDocuments)
}

// awaitGate returns once the gate is up. After a refusal it asks again by itself,
// because a paused pop-up holds its opener still, and with it the call that would Mend.
func awaitGate(ctx context.Context, s *cdp.Session, gated cdp.Reply[cdp.Empty]) error {
	_, err := gated.Wait(ctx)
	for IsRefusal(err) {
		time.Sleep(gateAgainAfter)
		err = cdp.Do(ctx, s, fetch.Enable, holdDocuments)
	}
	return err
}

// Shut lets an unwanted pop-up run but load nothing. Closed while paused, it would hold its opener for ever.
func Shut(ctx context.Context, s *cdp.Session) {
	cdp.On(s, fetch.RequestPaused, func(e fetch.EventRequestPaused) { abort(s, e.RequestID) })
	if awaitGate(ctx, s, cdp.Send(s, fetch.Enable, holdDocuments)) != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, shutPatience)
	defer cancel()
	if cdp.Do(ctx, s, runtime.RunIfWaitingForDebugger, cdp.Empty{}) == nil {
		// By the time its process answers, it has begun the navigation that is to be stopped.
		_, _ = cdp.Call(ctx, s, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"})
	}
	DropHeld(s)
}

// DropHeld must come before a tab is closed, or a request can slip out as the gate goes down with it.
func DropHeld(s *cdp.Session) { cdp.Send(s, cdppage.StopLoading, cdp.Empty{}) }

func (p *Page) judge(s *cdp.Session, e fetch.EventRequestPaused) {
	main := p.isMain(s, e.FrameID)
	refusal := p.config.Gate(p.life, e.Request.URL, main)
	if refusal == nil {
		cdp.Tell(s, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID}, func(error) {
			// Left paused, it would hold the tab for ever.
			cdp.Send(s, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonFailed})
		})
		return
	}
	if main {
		p.update(func(*State) { p.nav.refusal = refusal })
	}
	abort(s, e.RequestID)
}

// abort leaves the old document in place, where any other reason shows an error page.
func abort(s *cdp.Session, request fetch.RequestID) {
	cdp.Send(s, fetch.FailRequest, fetch.FailRequestParams{RequestID: request, ErrorReason: network.ErrorReasonAborted})
}

func (p *Page) isMain(s *cdp.Session, frame cdp.FrameID) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return s == p.session && (p.main == nil || p.main.ID == frame)
}
