package step

import (
	"sync"

	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/base/signin"
	"pillion/backend/internal/formats/pdf"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/snapshot"
)

// Tabs remembers what agents have been shown of each tab.
type Tabs struct {
	settings     *settings.Store
	redactor     *redact.Redactor
	signIns      *signin.Vault
	browsers     *browser.Manager
	refs         *snapshot.Refs
	pdfs         *pdf.Library
	stopWatching func()

	mu       sync.Mutex
	memories map[*browser.Tab]*memory
}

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
	// extractions has each agent's last extraction, if it was cut short.
	extractions map[string]*Extracted
}

// OpenTabs starts to follow the browsers' tabs. The caller must call Close.
func OpenTabs(home settings.Home, store *settings.Store, browsers *browser.Manager, redactor *redact.Redactor, signIns *signin.Vault) (*Tabs, error) {
	refs, err := snapshot.OpenRefs(home)
	if err != nil {
		return nil, err
	}
	t := &Tabs{settings: store, redactor: redactor, signIns: signIns, browsers: browsers, refs: refs, memories: map[*browser.Tab]*memory{}}
	t.pdfs = &pdf.Library{CacheDir: home.Path("cache")}
	t.stopWatching = browsers.Watch(func(event browser.Event) {
		if event.Kind == browser.TabClosed {
			t.mu.Lock()
			defer t.mu.Unlock()
			delete(t.memories, event.Tab)
		}
	})
	return t, nil
}

// Close stores the last ref.
func (t *Tabs) Close() {
	t.stopWatching()
	t.refs.Close()
}

func (t *Tabs) memoryOf(tab *browser.Tab) *memory {
	t.mu.Lock()
	defer t.mu.Unlock()
	known := t.memories[tab]
	if known == nil {
		known = &memory{refs: snapshot.NewMemory(t.refs), reloadsSeen: map[string]int64{}, extractions: map[string]*Extracted{}}
		if tab.Err() == nil {
			t.memories[tab] = known
		}
	}
	return known
}
