package action

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/network"

	"pillion/backend/internal/base/fanout"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/traffic"
)

const (
	// A timer up to this long is a debounce; a longer one is mostly a toast's or a tooltip's.
	longestTimer = 500 * time.Millisecond
	// A page that wants a response starts reading it within this time.
	unreadAfter = 200 * time.Millisecond
	// After this many rounds, a request or timer counts as a loop rather than progress towards a result.
	maxRounds = 3
)

// effects tracks what one input causes, ignoring what the page was doing anyway.
type effects struct {
	page      *page.Page
	documents []*page.Document
	outcome   page.Outcome
	before    *page.Document
	stops     []func()
	changed   fanout.Signal
	// lingering is set when no input was sent, so that only known starts are followed.
	lingering bool

	mu       sync.Mutex
	result   Settled
	activity int
	requests map[int]bool
	rounds   map[string]int
	due      time.Time
	// expected is when to stop waiting for a requested navigation or a socket's response.
	expected time.Time
	// progress is when the input or the latest request ended; zero while input is being sent.
	progress time.Time
}

// listen subscribes to the page's events. It makes no call to the page, which may be showing a dialog.
func listen(p *page.Page) *effects {
	e := &effects{page: p, outcome: p.Outcome(), requests: map[int]bool{}, rounds: map[string]int{}}
	if documents := p.Documents(); len(documents) > 0 {
		e.before, e.documents = documents[0], documents[:1]
	}
	e.stops = append(e.stops, p.Watch(e.note))
	return e
}

// follow is listen, and also follows timers and the DOM of d and of the top document.
func follow(ctx context.Context, p *page.Page, d *page.Document) (*effects, error) {
	e := listen(p)
	if !slices.Contains(e.documents, d) {
		e.documents = append(e.documents, d)
	}
	e.stops = append(e.stops, p.Acting(ctx, e.documents...))
	for _, followed := range e.documents {
		if err := followed.Engine().BeginAction(ctx, busyLimit.Milliseconds()); err != nil {
			e.stop()
			return nil, err
		}
		e.stops = append(e.stops, followed.Engine().EndAction)
	}
	return e, nil
}

func (e *effects) stop() {
	for _, stop := range e.stops {
		stop()
	}
	e.stops = nil
}

func (e *effects) note(event page.Event) {
	e.mu.Lock()
	defer e.mu.Unlock()
	now := time.Now()
	switch event.Kind {
	case page.RequestStarted:
		request := event.Request
		if !carriesResult(request) || !e.progress.IsZero() && (request.Recurring || e.loops(request.Origin)) {
			return
		}
		e.requests[request.Number] = true
		if request.Type == network.ResourceTypeDocument {
			e.expected = time.Time{}
		}
	case page.RequestEnded:
		if !e.requests[event.Request.Number] {
			return
		}
		if !e.progress.IsZero() {
			e.progress = now
		}
	case page.TimerSet:
		if !e.noteTimer(event.Timer, now) {
			return
		}
	case page.NavigationRequested:
		e.expected = now.Add(promptly)
	case page.SocketSent:
		if e.progress.IsZero() || len(e.rounds) > 0 && !e.loops("socket") {
			e.expected = now.Add(promptly)
		}
	case page.SocketReceived, page.DocumentCreated:
		if e.expected.IsZero() {
			return
		}
		e.expected = time.Time{}
	case page.WindowRequested:
		e.result.Opens, e.result.OpensBlank = true, event.Payload == "about:blank" || event.Payload == ""
	case page.StateChanged:
		e.changed.Raise()
		return
	default:
		return
	}
	e.activity++
	e.changed.Raise()
}

func (e *effects) noteTimer(timer page.Timer, now time.Time) bool {
	const own = -1000 // A callback that the input itself scheduled may repeat for as long as changeLimit.
	switch {
	case timer.Unseen && !e.lingering:
		timer.Delay = longestTimer
	case timer.InInput:
		e.rounds[timer.Origin] = own
	case timer.Recurring && e.rounds[timer.Origin] >= 0, e.lingering && len(e.requests) == 0:
		return false
	case !e.progress.IsZero() && (e.loops(timer.Origin) || now.Sub(e.progress) > changeLimit):
		return false
	}
	if timer.Delay > longestTimer {
		if timer.InInput {
			e.result.LateTimer = timer.Delay
		}
		return false
	}
	if due := now.Add(timer.Delay); due.After(e.due) {
		e.due = due
	}
	return true
}

func (e *effects) loops(origin string) bool {
	e.rounds[origin]++
	return e.rounds[origin] > maxRounds
}

func carriesResult(r traffic.Request) bool {
	return slices.Contains([]network.ResourceType{
		network.ResourceTypeDocument, network.ResourceTypeFetch, network.ResourceTypeXHR,
		network.ResourceTypeScript, network.ResourceTypeStylesheet,
	}, r.Type)
}

// worthWaiting is false for a stream, and for a response that the page does not read, since
// that request never finishes.
func worthWaiting(r traffic.Request) bool {
	if r.Streams() {
		return false
	}
	whole := r.Status >= 400
	for name := range r.ResponseHeaders {
		whole = whole || strings.EqualFold(name, "content-length")
	}
	return !whole || r.Read || time.Since(r.Answered) < unreadAfter
}
