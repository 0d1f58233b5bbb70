package traffic

import (
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/network"

	"pillion/backend/internal/base/history"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/formats/stack"
)

// Log is one tab's requests, across all its sessions. Its zero value is ready, and safe for concurrent use.
type Log struct {
	mu       sync.Mutex
	requests history.Log[*Request]
	// running follows each request to its end, also once the history has dropped it.
	running   map[network.RequestID]*Request
	lastEnded time.Time
	visit     history.Visit
	// mocked has the From value of requests that a mock handled. Chromium may pause a request before it reports it.
	mocked map[network.RequestID]string
}

// Visit is the top document that the tab shows.
func (l *Log) Visit() history.Visit {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.visit
}

// Enter starts a visit, which takes over the requests that loaded its document.
func (l *Log) Enter(visit history.Visit) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.visit = visit
	kept, _ := l.requests.After(0)
	for _, request := range kept {
		if request.Loader == visit.Loader {
			request.Visit = visit
		}
	}
}

// NoteMocked marks a request that a mock answers, or with delayed one that it only delays.
func (l *Log) NoteMocked(id network.RequestID, delayed bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	from := FromMock
	if delayed {
		from = "delayed"
	}
	if request := l.running[id]; request != nil && request.Status == 0 {
		request.From = from
		return
	}
	if l.mocked == nil || len(l.mocked) > history.Limit {
		l.mocked = map[network.RequestID]string{}
	}
	l.mocked[id] = from
}

// StartAfter makes an empty log number its requests from last on.
func (l *Log) StartAfter(last int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.requests = history.StartAfter[*Request](last)
}

// Last is the number of the newest request.
func (l *Log) Last() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.requests.Last()
}

// After returns the requests numbered above since, and how many of those are no longer kept.
func (l *Log) After(since int) (requests []Request, lost int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	kept, lost := l.requests.After(since)
	for _, request := range kept {
		requests = append(requests, *request)
	}
	return requests, lost
}

// Running returns the requests that have not ended, oldest first.
func (l *Log) Running() (running []Request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, request := range l.running {
		if !IsFavicon(request.URL) {
			running = append(running, *request)
		}
	}
	slices.SortFunc(running, func(a, b Request) int { return a.Number - b.Number })
	return running
}

// IdleFor reports whether no request, other than a stream, has been running within the given time.
func (l *Log) IdleFor(quiet time.Duration) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, request := range l.running {
		if !request.Streams() {
			return false
		}
	}
	return time.Since(l.lastEnded) >= quiet
}

// AbandonDocument ends the requests of a document that has gone, for which Chromium reports no end.
func (l *Log) AbandonDocument(loader string) {
	l.abandon(func(r *Request) bool { return r.Loader == loader })
}

// AbandonSession ends the requests whose end can no longer be observed.
func (l *Log) AbandonSession(s *cdp.Session) {
	l.abandon(func(r *Request) bool { return r.session == s })
}

func (l *Log) abandon(which func(*Request) bool) {
	var abandoned []Request
	l.mu.Lock()
	for id, request := range l.running {
		if which(request) {
			request.Ended, request.Failure = time.Now(), Aborted
			abandoned = append(abandoned, *request)
			delete(l.running, id)
		}
	}
	l.mu.Unlock()
	for _, request := range abandoned {
		request.effects.RequestChanged(request)
	}
}

func (l *Log) start(request Request) Request {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.running == nil {
		l.running = map[network.RequestID]*Request{}
	}
	request.Number, request.Visit, request.From = l.requests.Last()+1, l.visit, l.mocked[request.id]
	delete(l.mocked, request.id)
	l.requests.Add(&request)
	l.running[request.id] = &request
	return request
}

// InitiatorOf returns what made a request, if that is running.
func (l *Log) InitiatorOf(id network.RequestID) (frames []stack.Frame, known bool) {
	if request := l.change(id, func(*Request) {}); request != nil {
		return request.Initiator, true
	}
	return nil, false
}

// change edits a running request, and returns a copy of it, or nil. A request that the edit
// ends is removed from running.
func (l *Log) change(id network.RequestID, edit func(*Request)) *Request {
	l.mu.Lock()
	defer l.mu.Unlock()
	request := l.running[id]
	if request == nil {
		return nil
	}
	if edit(request); !request.Ended.IsZero() {
		delete(l.running, id)
		if !request.Streams() {
			l.lastEnded = request.Ended
		}
	}
	return new(*request)
}
