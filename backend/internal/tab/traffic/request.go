// Package traffic keeps a tab's network history, and intercepts its requests.
package traffic

import (
	"context"
	"encoding/base64"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"

	"pillion/backend/internal/base/history"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/formats/stack"
)

// Aborted is the failure of a request that was stopped on purpose.
const Aborted = "net::ERR_ABORTED"

// FromMock is the From of a request that a mock answered or failed.
const FromMock = "mock"

// Request is one HTTP request, one hop of a redirect, or a WebSocket.
type Request struct {
	Number int
	Method string
	URL    string
	// Type is Chromium's resource type, such as Document, Fetch or Image.
	Type    network.ResourceType
	Started time.Time
	// Answered is when the headers arrived, and Ended when the whole response had; each is zero until then.
	Answered   time.Time
	Ended      time.Time
	Status     int
	StatusText string
	Protocol   string
	MimeType   string
	Failure    string
	// Reason is the browser's own reason for a failure, such as CORS.
	Reason string
	Size   int64
	// From is "cache", "service worker" or "mock" for an answer that no server gave, and "delayed"
	// for one that a mock delayed.
	From string
	// Initiator is the script or markup that made it, innermost first.
	Initiator []stack.Frame
	Visit     history.Visit
	// Messages are the latest of the MessageCount that a stream has carried.
	Messages     []Message
	MessageCount int
	// Read is set once the page has begun to read the body.
	Read bool
	// Origin is the same for each request that one line of script makes to one address.
	Origin string
	// Recurring is set when the page was making this request again and again by itself.
	Recurring bool
	// Private is set when it was made while the person held the tab.
	Private bool

	RequestHeaders  network.Headers
	RequestBody     string
	ResponseHeaders network.Headers

	// Loader identifies the document that made the request, or that it loads.
	Loader string

	id      network.RequestID
	session *cdp.Session
	effects Effects
	// issued and finished are seconds on the browser's clock.
	issued, finished float64
	phases           *network.ResourceTiming
	// unfinished is the part of a server-sent event that has come so far.
	unfinished string
}

// Streams reports whether the response is one that is not meant to end.
func (r Request) Streams() bool {
	return r.Type == network.ResourceTypeMedia || r.CarriesMessages()
}

// ByScript reports whether a script made it, with fetch or XMLHttpRequest.
func (r Request) ByScript() bool {
	return r.Type == network.ResourceTypeFetch || r.Type == network.ResourceTypeXHR
}

// CarriesMessages reports whether it is a WebSocket or an event stream.
func (r Request) CarriesMessages() bool {
	return r.Type == network.ResourceTypeEventSource || r.Type == network.ResourceTypeWebSocket || r.MimeType == eventStream
}

// Problem tells an agent that the request failed, with at most limit characters of its address.
func (r Request) Problem(limit int) string {
	return fmt.Sprintf("Request failed: %s %s %s", r.Method, quote.Cut(r.URL, limit), r.Result())
}

// Result is the request's status, failure or "pending".
func (r Request) Result() string {
	switch {
	case r.Status != 0 && (r.Failure == "" || r.Failure == Aborted):
		return fmt.Sprint(r.Status)
	case r.Reason != "":
		return fmt.Sprintf("%s (%s)", r.Failure, r.Reason)
	case r.Failure != "":
		return r.Failure
	default:
		return "pending"
	}
}

// The generated result assumes that every body is base64.
var getResponseBody = cdp.Command[network.GetResponseBodyParams, struct {
	Body   string `json:"body"`
	Base64 bool   `json:"base64Encoded"`
}]{Method: network.CommandGetResponseBody}

// Body returns a response's body while the browser still has it.
func (r Request) Body(ctx context.Context) ([]byte, error) {
	result, err := cdp.Call(ctx, r.session, getResponseBody, network.GetResponseBodyParams{RequestID: r.id})
	if err != nil || !result.Base64 {
		return []byte(result.Body), err
	}
	return base64.StdEncoding.DecodeString(result.Body)
}

// Failed reports whether the request ended in an error that nobody asked for.
func (r Request) Failed() bool { return r.Status >= 400 || r.Failure != "" && r.Failure != Aborted }

// IsFavicon reports whether url is the icon that Chromium asks for by itself. A missing one is not an error.
func IsFavicon(url string) bool { return strings.HasPrefix(path.Base(url), "favicon.") }
