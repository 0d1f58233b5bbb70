package traffic

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/formats/stack"
)

const (
	maxURL         = 2000
	maxRequestBody = 16 << 10
)

// Listener fills a Log from a session's events. Its functions run on the protocol reader, with no lock held.
type Listener struct {
	Log *Log
	// Private reports whether the person holds the tab. Only a request's path is kept then.
	Private func() bool
	Effects Effects
	// WentWrong is called once for each request that fails or gets an error status, unless Effects has told an agent.
	WentWrong func(Request)
	// Answered and Failed are also called for requests that the log does not have.
	Answered func(id string, status int)
	Failed   func(id, failure string)
}

// Effects is the ledger that follows each request.
type Effects interface {
	RequestStarted(Request) (repeated bool)
	RequestChanged(Request) (told bool)
	Messaged(socket Request, message Message)
}

// Listen records a session's requests once the returned command has been sent.
func (r Listener) Listen(s *cdp.Session) network.EnableParams {
	cdp.On(s, network.RequestWillBeSent, func(e network.EventRequestWillBeSent) { r.onRequest(s, e) })
	cdp.On(s, network.ResponseReceived, func(e network.EventResponseReceived) {
		r.onResponse(e.RequestID, e.Response)
		if e.Response.MimeType == eventStream && e.Type != network.ResourceTypeEventSource {
			r.followEvents(s, e.RequestID)
		}
	})
	cdp.On(s, network.RequestServedFromCache, func(e network.EventRequestServedFromCache) {
		r.Log.change(e.RequestID, func(request *Request) { request.From = "cache" })
	})
	cdp.On(s, network.DataReceived, func(e network.EventDataReceived) { r.onData(e.RequestID, e.Data) })
	cdp.On(s, network.LoadingFinished, func(e network.EventLoadingFinished) {
		r.end(e.RequestID, func(request *Request) {
			request.Size, request.session, request.finished = int64(e.EncodedDataLength), s, float64(e.Timestamp)
		})
	})
	cdp.On(s, network.LoadingFailed, func(e network.EventLoadingFailed) {
		r.end(e.RequestID, func(request *Request) {
			request.Failure, request.Reason = cmp.Or(e.ErrorText, "failed"), reasonOf(e)
		})
		r.Failed(string(e.RequestID), e.ErrorText)
	})
	r.listenToStreams(s)
	return network.EnableParams{
		MaxTotalBufferSize: new(int64(32 << 20)), MaxResourceBufferSize: new(int64(8 << 20)),
		MaxPostDataSize: new(int64(maxRequestBody)),
	}
}

var queryNumbers = regexp.MustCompile(`[\d.]+`)

func (r Listener) onRequest(s *cdp.Session, e network.EventRequestWillBeSent) {
	// A worker's script request ends in the worker's own session, whose events Pillion never receives.
	if strings.HasPrefix(e.Request.URL, "data:") || strings.HasPrefix(e.Request.URL, "chrome") || e.LoaderID == "" {
		return
	}
	request := r.newRequest(s, e.RequestID, e.Request, e.Initiator)
	request.Type, request.Loader, request.issued = e.Type, string(e.LoaderID), float64(e.Timestamp)
	if e.Initiator != nil && e.Initiator.Stack != nil {
		for _, frame := range e.Initiator.Stack.CallFrames {
			request.Origin += fmt.Sprintf(" %d:%d", frame.LineNumber, frame.ColumnNumber)
		}
	}
	if e.RedirectResponse != nil {
		r.onResponse(e.RequestID, e.RedirectResponse)
	}
	// A redirect keeps its id. Its last hop is reported after the next one, so that a waiter never sees a gap.
	hop := r.Log.change(e.RequestID, func(hop *Request) { hop.Ended = time.Now() })
	if r.Effects.RequestStarted(r.Log.start(request)) {
		r.Log.change(e.RequestID, func(request *Request) { request.Recurring = true })
	}
	if hop != nil {
		r.Effects.RequestChanged(*hop)
	}
}

func (r Listener) newRequest(s *cdp.Session, id network.RequestID, sent *network.Request, by *network.Initiator) Request {
	request := Request{
		Method: sent.Method, URL: quote.Cut(sent.URL, maxURL), Started: time.Now(), RequestHeaders: sent.Headers,
		id: id, session: s, effects: r.Effects,
	}
	for _, part := range sent.PostDataEntries {
		request.RequestBody += string(part.Bytes)
	}
	path, query, _ := strings.Cut(request.URL, "?")
	request.Origin = request.Method + path + queryNumbers.ReplaceAllString(query, "")
	if request.Private = r.Private(); request.Private {
		request.URL, request.RequestHeaders, request.RequestBody = path, nil, ""
	} else if by != nil {
		if request.Initiator = stack.OfTrace(by.Stack); request.Initiator == nil && by.URL != "" {
			request.Initiator = []stack.Frame{{URL: quote.Cut(by.URL, maxURL), Line: int(by.LineNumber) + 1}}
		}
	}
	return request
}

func reasonOf(e network.EventLoadingFailed) string {
	switch {
	case e.CorsErrorStatus != nil:
		return quote.Cut(quote.Squeeze(
			fmt.Sprint("CORS: ", e.CorsErrorStatus.CorsError, " ", e.CorsErrorStatus.FailedParameter)), 200)
	case e.BlockedReason == network.BlockedReasonInspector:
		return "blocked by an agent"
	case e.BlockedReason != "":
		return "blocked: " + string(e.BlockedReason)
	}
	return ""
}

func (r Listener) onResponse(id network.RequestID, response *network.Response) {
	r.Answered(string(id), int(response.Status))
	answered := r.Log.change(id, func(request *Request) {
		request.Status, request.MimeType, request.ResponseHeaders = int(response.Status), response.MimeType, response.Headers
		request.Answered, request.StatusText, request.Protocol = time.Now(), response.StatusText, response.Protocol
		switch {
		case request.From == FromMock, request.From == "cache":
		case response.FromServiceWorker:
			request.From = "service worker"
		case response.FromDiskCache:
			request.From = "cache"
		default:
			request.phases = response.Timing
		}
	})
	// A page seldom reads the body of an error, and then the request may never end.
	if answered != nil && !r.Effects.RequestChanged(*answered) && answered.Failed() {
		r.WentWrong(*answered)
	}
}

func (r Listener) end(id network.RequestID, note func(*Request)) {
	if ended := r.Log.change(id, func(request *Request) {
		request.Ended = time.Now()
		note(request)
	}); ended != nil && !r.Effects.RequestChanged(*ended) && ended.Failed() && ended.Status < http.StatusBadRequest {
		r.WentWrong(*ended)
	}
}
