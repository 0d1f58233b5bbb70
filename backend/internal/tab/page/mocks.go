package page

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/traffic"
)

// Mocks returns the tab's mocks, oldest first.
func (t *TabState) Mocks() []traffic.Mock {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.mocks)
}

// EditMocks changes the mocks for the tab's later sessions. ApplyInterception updates the current one.
func (t *TabState) EditMocks(edit func([]traffic.Mock) []traffic.Mock) (changed bool) {
	before := t.Mocks()
	after := edit(slices.Clone(before))
	if len(after) == 0 {
		after = nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	hits := map[string]int{}
	for _, mock := range after {
		if slices.ContainsFunc(before, func(old traffic.Mock) bool { return reflect.DeepEqual(old, mock) }) {
			hits[mock.Subject()] = t.hits[mock.Subject()]
		}
	}
	t.mocks, t.hits = after, hits
	return !reflect.DeepEqual(before, after)
}

// Hits counts the requests of this tab that a mock has matched.
func (t *TabState) Hits(mock traffic.Mock) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.hits[mock.Subject()]
}

func (t *TabState) countHit(mock traffic.Mock) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.hits == nil {
		t.hits = map[string]int{}
	}
	t.hits[mock.Subject()]++
}

func (t *TabState) mockPatterns() (patterns []string) {
	for _, mock := range t.Mocks() {
		patterns = append(patterns, mock.Pattern())
	}
	return patterns
}

// ApplyInterception makes every frame intercept the requests that the mocks and the gate want now. The returned function
// waits for the top frame.
func (p *Page) ApplyInterception() (await func(context.Context) error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var sent replies
	for s := range p.sessions {
		all := replies{cdp.Send(s, fetch.Enable, p.interceptor.chain().Params()), p.sendBypassLocked(s)}
		if s == p.session {
			sent = all
		}
	}
	return sent.await
}

// sendBypassLocked keeps the cache and service workers from answering in a mock's place.
func (p *Page) sendBypassLocked(s *cdp.Session) cdp.Reply[cdp.Empty] {
	mocked := len(p.tab.Mocks()) > 0
	cdp.Send(s, network.SetCacheDisabled, network.SetCacheDisabledParams{
		CacheDisabled: mocked || p.tab.overridden(network.CommandSetCacheDisabled),
	})
	return cdp.Send(s, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: mocked})
}

// mock gives a request to the newest mock that matches it.
func (i *interceptor) mock(s *cdp.Session, paused fetch.EventRequestPaused) (answered bool) {
	for _, mock := range slices.Backward(i.page.tab.Mocks()) {
		if !mock.Matches(paused.Request) {
			continue
		}
		if !i.page.tab.Trust.mayMock(paused) {
			i.page.tab.addProblem("The mock for " + quote.Cut(mock.Subject(), maxProblemText) +
				" was not used, so the request went to the server: " + ErrHasSecret.Error() + ".")
			return false
		}
		if traffic.IsPreflight(paused.Request) {
			return mock.Answer(s, paused)
		}
		i.page.tab.countHit(mock)
		i.page.Requests().NoteMocked(paused.NetworkID, mock.Status == 0 && !mock.Fail)
		select {
		case <-time.After(time.Duration(mock.DelayMs) * time.Millisecond):
		case <-s.Done():
		}
		return mock.Answer(s, paused)
	}
	return false
}
