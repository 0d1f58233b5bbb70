package effects

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"

	"pillion/backend/internal/tab/traffic"
)

// Kind says what an entry is.
type Kind string

// The kinds of entry.
const (
	Request Kind = "request"
	Timer   Kind = "timer"
	// Message is one that was sent on a socket. Any message that comes back answers it.
	Message Kind = "message"
	// Navigation is one that a frame has asked for, until its request starts.
	Navigation Kind = "navigation"
)

// Entry is something that the page has started, and that will end.
type Entry struct {
	Kind  Kind
	Began time.Time
	// Request is a request as last reported, or the socket of a message.
	Request traffic.Request
	// Delay is a timer's. It is zero where the entry stands for timers that were not seen.
	Delay time.Duration

	// step is nil for what the page does by itself.
	step *Step
	// origin is the same each time that one piece of script does one thing.
	origin string
	// proven is set when the input, or a timer that is proven, was running as it began.
	proven bool
	// chain is when the first began of the timers that it renews.
	chain time.Time
	// novel marks a step's first request to an address of the page's own site.
	novel bool
	// inInput marks a timer that a handler of the input set, and debounce one that puts off the input's result.
	inInput, debounce bool
	// idle marks a timer whose callback has so far changed nothing.
	idle bool
	// started is set once something else has begun during a timer's callback.
	started bool
	// left is set once a reply has named it as open.
	left func(Entry)
}

// String names the entry, without a query or anything else that a page may have put a value in.
func (e Entry) String() string {
	address, _, _ := strings.Cut(e.Request.URL, "?")
	switch e.Kind {
	case Request:
		return e.Request.Method + " " + address
	case Timer:
		if e.Delay == 0 {
			return "timers that were not seen"
		}
		return fmt.Sprint("a timer of ", e.Delay)
	case Message:
		return "a message to " + address
	}
	return "a navigation"
}

// Writes reports whether the entry may change something on a server.
func (e Entry) Writes() bool {
	reads := []string{http.MethodGet, http.MethodHead, http.MethodOptions}
	return e.Kind == Message || e.Kind == Request && !slices.Contains(reads, e.Request.Method)
}

// Depth says how much of a step is waited for.
type Depth int

// The depths. Each includes those before it.
const (
	// ForReply covers requests, short timers and prompt answers.
	ForReply Depth = iota
	// ForNextStep adds debounces.
	ForNextStep
	// ForAnyChange adds all that may yet bring the first change of a step that has shown none.
	ForAnyChange
)

// awaitedUntil is when to give the entry up. It is zero for one that is not waited for at this depth.
func (e *Entry) awaitedUntil(depth Depth) time.Time {
	switch {
	case e.Kind == Timer && e.Delay == 0:
		return e.Began.Add(shortTimer)
	case e.Kind == Request:
		// The browser sends a host only a few at a time, so one may be in line for as long as others end.
		return slices.MinFunc([]time.Time{latest(e.Began, e.step.news).Add(requestLimit), e.givenUpUnread()}, time.Time.Compare)
	case e.Kind == Message && depth == ForAnyChange:
		return e.Began.Add(requestLimit)
	case e.Kind != Timer:
		return e.Began.Add(promptly)
	case e.Delay > longestDebounce:
	case depth == ForAnyChange, e.Delay <= shortTimer && !e.idle, depth == ForNextStep && e.putsOff():
		return e.Began.Add(e.Delay + promptly)
	}
	return time.Time{}
}

// putsOff reports whether a timer is likely to bring the step's result, rather than take a toast away.
func (e *Entry) putsOff() bool {
	return !e.idle && (e.debounce || e.inInput && e.step.drawn && !e.step.changed)
}

// givenUpUnread is when a response counts as ended because the page does not read it, so that it never will end.
func (e *Entry) givenUpUnread() time.Time {
	r := e.Request
	whole := r.Status >= http.StatusBadRequest
	for name := range r.ResponseHeaders {
		whole = whole || strings.EqualFold(name, "content-length")
	}
	if whole && !r.Read {
		return r.Answered.Add(unreadAfter)
	}
	return time.Now().Add(stepLimit)
}

// LeftUnread reports whether a request has had its whole answer, which the page does not read.
func LeftUnread(r traffic.Request) bool { return time.Until((&Entry{Request: r}).givenUpUnread()) <= 0 }

// worthNaming reports whether an entry that has not ended is news to the agent.
func (e *Entry) worthNaming() bool {
	switch e.Kind {
	case Request:
		return !LeftUnread(e.Request)
	case Timer:
		return e.Delay > oneFrame && (!e.step.changed || e.Delay <= longestDebounce && e.putsOff())
	}
	return e.Kind == Message
}

func carriesResult(r traffic.Request) bool {
	return !r.Streams() && !traffic.IsFavicon(r.URL) && slices.Contains([]network.ResourceType{
		network.ResourceTypeDocument, network.ResourceTypeFetch, network.ResourceTypeXHR,
		network.ResourceTypeScript, network.ResourceTypeStylesheet,
	}, r.Type)
}
