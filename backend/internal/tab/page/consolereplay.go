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
func (c *Console) expectReplay() {
	cdp.Then(c.page.session, cdppage.GetFrameTree, cdp.Empty{}, func(result cdppage.GetFrameTreeResult) {
		if result.FrameTree == nil {
			return
		}
		c.page.enter(result.FrameTree.Frame)
		heard := c.page.tab.showing(string(result.FrameTree.Frame.LoaderID))
		c.page.mu.Lock()
		defer c.page.mu.Unlock()
		c.replayed = heard
	})
}

// isReplay reports whether an entry that arrived during a session's replay was received before.
func (c *Console) isReplay(s *cdp.Session, entry ConsoleEntry) bool {
	c.page.mu.Lock()
	defer c.page.mu.Unlock()
	if state := c.page.sessions[s]; state == nil || state.replayEnded || c.replayed[fingerprint(entry)] == 0 {
		return false
	}
	c.replayed[fingerprint(entry)]--
	return true
}

func (c *Console) endReplay(s *cdp.Session) {
	c.page.mu.Lock()
	defer c.page.mu.Unlock()
	if state := c.page.sessions[s]; state != nil {
		state.replayEnded = true
	}
}

// showing records the top document, and returns the counts of its console messages so far.
func (t *TabState) showing(loader string) map[uint64]int {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.loader != loader {
		t.loader, t.heard = loader, map[uint64]int{}
	}
	return maps.Clone(t.heard)
}

func (t *TabState) hear(entry ConsoleEntry) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.heard == nil || len(t.heard) >= maxHeard {
		t.heard = map[uint64]int{}
	}
	t.heard[fingerprint(entry)]++
}
