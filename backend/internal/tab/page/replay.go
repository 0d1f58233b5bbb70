package page

import (
	"hash/maphash"
	"maps"

	cdppage "github.com/chromedp/cdproto/page"

	"pillion/backend/internal/base/history"
	"pillion/backend/internal/chrome/cdp"
)

// Chromium replays a document's console to each new session. When a tab is reattached, this file separates the new
// messages in the replay from those already received.

const maxHeard = 4 * history.Limit

var messageSeed = maphash.MakeSeed()

func fingerprint(entry ConsoleEntry) uint64 {
	return maphash.Comparable(messageSeed, [...]any{entry.Level, entry.Text, entry.URL, entry.Line})
}

// expectReplay must be called before the console is enabled, so that its reply arrives first.
func (p *Page) expectReplay() {
	cdp.Then(p.session, cdppage.GetFrameTree, cdp.Empty{}, func(result cdppage.GetFrameTreeResult) {
		if result.FrameTree == nil {
			return
		}
		p.enter(result.FrameTree.Frame)
		heard := p.lasting.showing(string(result.FrameTree.Frame.LoaderID))
		p.mu.Lock()
		defer p.mu.Unlock()
		p.replayed = heard
	})
}

// isReplay reports whether an entry that arrived during a session's replay was received before.
func (p *Page) isReplay(s *cdp.Session, entry ConsoleEntry) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if state := p.sessions[s]; state == nil || state.replayEnded || p.replayed[fingerprint(entry)] == 0 {
		return false
	}
	p.replayed[fingerprint(entry)]--
	return true
}

func (p *Page) endReplay(s *cdp.Session) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if state := p.sessions[s]; state != nil {
		state.replayEnded = true
	}
}

// showing records the top document, and returns the counts of its console messages so far.
func (l *Lasting) showing(loader string) map[uint64]int {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.loader != loader {
		l.loader, l.heard = loader, map[uint64]int{}
	}
	return maps.Clone(l.heard)
}

func (l *Lasting) hear(entry ConsoleEntry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.heard == nil || len(l.heard) >= maxHeard {
		l.heard = map[uint64]int{}
	}
	l.heard[fingerprint(entry)]++
}
