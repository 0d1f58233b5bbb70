package page

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"pillion/backend/internal/base/retry"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/formats/stack"
)

// The page reports a request apart from the browser that pauses it, and may be the later of the two.
const initiatorTimeout, initiatorPoll = 300 * time.Millisecond, 10 * time.Millisecond

// agentsCodeName is what stacks call an agent's code. It differs from run to run, so that no site can look for it.
var agentsCodeName = "eval-" + strings.ToLower(rand.Text()[:6])

// AsAgentsCode names a script after GateAll, so that its requests can be told from the page's own.
func (p *Page) AsAgentsCode(source string) string {
	if !p.interceptor.all.Load() {
		return source
	}
	return source + "\n//# sourceURL=" + agentsCodeName
}

// Outgoing is a request that has been paused.
type Outgoing struct {
	URL, Body string
	// From is the address of the page that the tab shows.
	From string
	// Document is set when it loads a page or a frame, and Main when that is the tab's own.
	Document, Main, Redirected bool
	// ByAgentsCode reports whether a script that AsAgentsCode named made it. It may wait a moment.
	ByAgentsCode func() bool
}

func (i *interceptor) outgoing(s *cdp.Session, paused fetch.EventRequestPaused) Outgoing {
	request := Outgoing{
		URL: paused.Request.URL, From: i.page.State().URL, Document: paused.ResourceType == network.ResourceTypeDocument,
		Redirected: paused.RedirectedRequestID != "",
	}
	request.Main = request.Document && i.page.isMain(s, paused.FrameID)
	for _, part := range paused.Request.PostDataEntries {
		request.Body += string(part.Bytes)
	}
	request.ByAgentsCode = func() (by bool) {
		// With no report in time, the request counts as the page's.
		_ = retry.Until(retry.Every(i.page.life, initiatorPoll), func(waited time.Duration) (bool, error) {
			frames, known := i.page.Requests().InitiatorOf(paused.NetworkID)
			by = slices.ContainsFunc(frames, func(frame stack.Frame) bool { return frame.URL == agentsCodeName })
			return known || paused.NetworkID == "" || waited > initiatorTimeout, nil
		})
		return by
	}
	return request
}

// GateAll has every request pass the gate, for as long as an agent's code may run in the tab.
func (p *Page) GateAll(ctx context.Context) error {
	if p.interceptor.all.Swap(true) {
		return nil
	}
	return p.ApplyInterception()(ctx)
}

func (i *interceptor) otherPatterns() []string {
	if i.all.Load() {
		return []string{"*"}
	}
	return nil
}

func (i *interceptor) gateOther(s *cdp.Session, paused fetch.EventRequestPaused) (answered bool) {
	if !i.all.Load() || paused.ResourceType == network.ResourceTypeDocument {
		return false
	}
	if i.page.tab.Trust.Tampered() == nil && i.all.Swap(false) {
		// A script that has come meanwhile may have found it still set.
		i.all.CompareAndSwap(false, i.page.tab.Trust.Tampered() != nil)
		i.page.ApplyInterception()
	}
	return i.gate(s, paused)
}
