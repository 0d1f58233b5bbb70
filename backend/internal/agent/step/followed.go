package step

import (
	"cmp"
	"net/http"
	"time"

	"github.com/chromedp/cdproto/network"

	"pillion/backend/internal/base/policy"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/traffic"
)

// recentRequests limits how far back a tab's request history is searched.
const recentRequests = 100

// Followed is the outcome of a step.
type Followed struct {
	Status int
	// Announced is a toast. Appeared is a message that the page added, or a new page's heading.
	Announced, Appeared string
	Dialog, Download    string
	// Opened is the id of a new tab.
	Opened                 string
	Closed, FailedRequests bool
}

// Take updates the fields that can be read from the page at any time.
func (f *Followed) Take(standing Followed) {
	f.Status, f.Dialog, f.FailedRequests = standing.Status, standing.Dialog, standing.FailedRequests
}

// NoteFollowed records the page's state after the latest step.
func (s *Session) NoteFollowed() {
	if s.Page != nil {
		s.Last().After.Followed.Take(Standing(s.Page, s.Last().Time))
	}
}

// Standing returns what the page shows of the effects of a step made at the given time.
func Standing(p *page.Page, since time.Time) Followed {
	state := p.State()
	followed := Followed{Status: state.Status, FailedRequests: FailedRequest(p, since) != nil}
	if state.Dialog != nil {
		followed.Dialog = cmp.Or(state.Dialog.Message, " ")
	}
	return followed
}

// FailedRequest returns a request that the page's script made to its own site since the given time, and that was
// refused or got a server error. Pages often read resources that do not exist, so that does not count.
func FailedRequest(p *page.Page, since time.Time) *traffic.Request {
	requests, _ := p.Requests().After(max(p.Requests().Last()-recentRequests, 0))
	site := policy.Site(p.State().URL)
	for _, r := range requests {
		byScript := r.Type == network.ResourceTypeFetch || r.Type == network.ResourceTypeXHR
		if byScript && r.Failed() && !r.Recurring && !r.Started.Before(since) && policy.Site(r.URL) == site &&
			(r.Method != http.MethodGet || r.Status >= 500) {
			return &r
		}
	}
	return nil
}
