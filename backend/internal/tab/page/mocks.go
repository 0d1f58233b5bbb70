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
func (l *Lasting) Mocks() []traffic.Mock {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.mocks)
}

// EditMocks changes the mocks for the tab's later sessions. Page.ApplyMocks updates the current one.
func (l *Lasting) EditMocks(edit func([]traffic.Mock) []traffic.Mock) (changed bool) {
	before := l.Mocks()
	after := edit(slices.Clone(before))
	if len(after) == 0 {
		after = nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	hits := map[string]int{}
	for _, mock := range after {
		if slices.ContainsFunc(before, func(old traffic.Mock) bool { return reflect.DeepEqual(old, mock) }) {
			hits[mock.Subject()] = l.hits[mock.Subject()]
		}
	}
	l.mocks, l.hits = after, hits
	return !reflect.DeepEqual(before, after)
}

// Hits counts the requests of this tab that a mock has matched.
func (l *Lasting) Hits(mock traffic.Mock) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.hits[mock.Subject()]
}

func (l *Lasting) countHit(mock traffic.Mock) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.hits == nil {
		l.hits = map[string]int{}
	}
	l.hits[mock.Subject()]++
}

func (l *Lasting) mockPatterns() (patterns []string) {
	for _, mock := range l.Mocks() {
		patterns = append(patterns, mock.Pattern())
	}
	return patterns
}

// ApplyMocks makes every frame intercept the requests that the mocks match. The returned function waits for the top
// frame.
func (p *Page) ApplyMocks() (await func(context.Context) error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var sent replies
	for s := range p.sessions {
		all := replies{cdp.Send(s, fetch.Enable, p.chain().Params()), p.sendBypassLocked(s)}
		if s == p.session {
			sent = all
		}
	}
	return sent.await
}

// sendBypassLocked keeps the cache and service workers from answering in a mock's place.
func (p *Page) sendBypassLocked(s *cdp.Session) cdp.Reply[cdp.Empty] {
	mocked := len(p.lasting.Mocks()) > 0
	cdp.Send(s, network.SetCacheDisabled, network.SetCacheDisabledParams{CacheDisabled: mocked || p.lasting.overridden(network.CommandSetCacheDisabled)})
	return cdp.Send(s, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: mocked})
}

// mock gives a request to the newest mock that matches it.
func (p *Page) mock(s *cdp.Session, paused fetch.EventRequestPaused) (answered bool) {
	for _, mock := range slices.Backward(p.lasting.Mocks()) {
		if !mock.Matches(paused.Request) {
			continue
		}
		if !p.MayMock(paused) {
			p.lasting.addProblem("The mock for " + quote.Cut(mock.Subject(), maxProblemText) + " was not used, so the request went to the server: " + ErrHasSecret.Error() + ".")
			return false
		}
		if traffic.IsPreflight(paused.Request) {
			return mock.Answer(s, paused)
		}
		p.lasting.countHit(mock)
		p.Requests().NoteMocked(paused.NetworkID, mock.Status == 0 && !mock.Fail)
		select {
		case <-time.After(time.Duration(mock.DelayMs) * time.Millisecond):
		case <-s.Done():
		}
		return mock.Answer(s, paused)
	}
	return false
}
