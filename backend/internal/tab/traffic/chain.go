package traffic

import (
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"pillion/backend/internal/chrome/cdp"
)

// Rule is one reason to intercept requests.
type Rule struct {
	// Type is the kind of request that it applies to; empty is every kind.
	Type network.ResourceType
	// Answered makes it intercept a request when its response begins, instead of before it is sent.
	Answered bool
	// Patterns gives the addresses to intercept for it now; nil is all of them.
	Patterns func() []string
	// Judge may block. It answers the request itself, or returns false to pass it on.
	Judge func(s *cdp.Session, paused fetch.EventRequestPaused) (answered bool)
}

// Chain is all the interception of a tab, in order. There must be only one, because
// a second Fetch.enable would replace the patterns of the first.
type Chain []Rule

// Listen intercepts a session's requests once the returned command has been sent.
func (c Chain) Listen(s *cdp.Session) fetch.EnableParams {
	cdp.On(s, fetch.RequestPaused, func(paused fetch.EventRequestPaused) { s.Go(func() { c.judge(s, paused) }) })
	return c.Params()
}

// Params is the command that intercepts what the rules want now. Send it again when that changes.
func (c Chain) Params() fetch.EnableParams {
	params := fetch.EnableParams{HandleAuthRequests: new(true)}
	for _, rule := range c {
		addresses := []string{"*"}
		if rule.Patterns != nil {
			addresses = rule.Patterns()
		}
		for _, address := range addresses {
			pattern := &fetch.RequestPattern{URLPattern: address, ResourceType: rule.Type}
			if rule.Answered {
				pattern.RequestStage = fetch.RequestStageResponse
			}
			params.Patterns = append(params.Patterns, pattern)
		}
	}
	return params
}

func (c Chain) judge(s *cdp.Session, paused fetch.EventRequestPaused) {
	answered := paused.ResponseStatusCode != 0 || paused.ResponseErrorReason != ""
	for _, rule := range c {
		if rule.Answered == answered && (rule.Type == "" || rule.Type == paused.ResourceType) && rule.Judge(s, paused) {
			return
		}
	}
	cdp.Tell(s, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: paused.RequestID}, func(error) {
		// Left paused, it would block the tab for ever.
		cdp.Send(s, fetch.FailRequest, fetch.FailRequestParams{
			RequestID: paused.RequestID, ErrorReason: network.ErrorReasonFailed,
		})
	})
}

// Abort stops a paused request. That leaves the old document in place, whereas any other reason shows an error page.
func Abort(s *cdp.Session, paused fetch.EventRequestPaused) {
	cdp.Send(s, fetch.FailRequest, fetch.FailRequestParams{RequestID: paused.RequestID, ErrorReason: network.ErrorReasonAborted})
}
