package page

import (
	"github.com/chromedp/cdproto/network"

	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/traffic"
)

// Requests is the tab's network history.
func (p *Page) Requests() *traffic.Log { return &p.tab.requests }

// recordRequests feeds the history, and takes from it what navigations and actions need.
func (p *Page) recordRequests(s *cdp.Session) {
	listener := traffic.Listener{
		Log: p.Requests(), Private: p.tab.Private.Load, Effects: &p.Effects,
		WentWrong: p.reportFailure, Answered: p.onAnswered, Failed: p.onFailed,
	}
	need(p, s, network.Enable, listener.Listen(s))
}

func (p *Page) reportFailure(request traffic.Request) {
	// The reply to a navigation already reports the main document's status.
	if !traffic.IsFavicon(request.URL) && (request.Type != network.ResourceTypeDocument || !p.isMainLoader(request.Loader)) {
		problem := request.Problem(maxProblemText)
		if request.From == traffic.FromMock {
			problem += " (mock)"
		}
		p.tab.addProblem(problem)
	}
}

func (p *Page) isMainLoader(loader string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return loader == p.nav.loader || p.main != nil && p.main.document != nil && p.main.document.Loader == loader
}

func (p *Page) onAnswered(id string, status int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if id == p.nav.loader {
		p.nav.status = status
	}
}

func (p *Page) onFailed(id, failure string) {
	p.update(func(state *State) {
		if id != p.nav.loader {
			return
		}
		p.nav.failure = failure
		// Every other failure goes on to commit an error page.
		if failure == traffic.Aborted {
			p.abandonLocked(state)
		}
	})
}
