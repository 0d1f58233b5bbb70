package step

import (
	"sync/atomic"

	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/evidence"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/snapshot"
)

// memory is what persists between calls on one tab. Only the call that has acquired the tab uses it.
type memory struct {
	refs *snapshot.Memory
	// problems is the cursor of the errors that have been reported.
	problems int
	// announcements is the cursor of the toasts that have been reported.
	announcements int
	// searched is the last document that was searched for saved secrets, and offered is the sign-in
	// form that was last reported.
	searched *page.Document
	offered  string
	// toldUnread is the last document for which the keychain was tried again.
	toldUnread *page.Document
	// shownURL is the address in the last reply.
	shownURL string
	// reloadsSeen is, for each agent, the tab's count of reloads when it was last shown the page.
	reloadsSeen map[string]int64
	// witness follows the latest action. If its writes were open at the reply, unanswered is its evidence so far.
	witness    *evidence.Witness
	unanswered *atomic.Pointer[evidence.Evidence]
}

func (g *Gate) memoryOf(tab *browser.Tab) *memory {
	g.mu.Lock()
	defer g.mu.Unlock()
	known := g.memories[tab]
	if known == nil {
		known = &memory{refs: snapshot.NewMemory(g.refs), reloadsSeen: map[string]int64{}}
		if tab.Err() == nil {
			g.memories[tab] = known
		}
	}
	return known
}

func (g *Gate) forgetClosed(event browser.Event) {
	if event.Kind == browser.TabClosed {
		g.mu.Lock()
		defer g.mu.Unlock()
		delete(g.memories, event.Tab)
	}
}
