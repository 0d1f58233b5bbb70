package browser

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/chromedp/cdproto/network"

	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/page"
)

const (
	// keptAwake is how many of the most recently used tabs never sleep.
	keptAwake = 10
	// Any other tab sleeps after this long unused: sooner if only an agent ever wanted it.
	spareSleepsAfter = 30 * time.Second
	sleepsAfter      = 30 * time.Minute
	sweepEvery       = 10 * time.Second
	entriesTimeout   = 2 * time.Second
)

func (t *Tab) noteUsed() { t.lastUsed.Store(time.Now().UnixNano()) }

func (t *Tab) usedLocked() bool { return t.users > 0 || t.inUse.Load() }

// awakeLocked lists the loaded tabs that Pillion may put to sleep. In a real window the person may be using any.
func (m *Manager) awakeLocked() []*Tab {
	return slices.DeleteFunc(slices.Clone(m.tabs), func(t *Tab) bool {
		return t.Kind != driver.Own || t.page == nil || t.page.Traits().Windowed
	})
}

// planSweepLocked keeps a timer running only while there are more tabs than keptAwake.
func (m *Manager) planSweepLocked() {
	if m.sweepPlanned || len(m.awakeLocked()) <= keptAwake {
		return
	}
	m.sweepPlanned = true
	time.AfterFunc(sweepEvery, func() {
		for _, tab := range m.drowsy() {
			tab.sleep(m.life)
		}
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.sweepPlanned = false; m.life.Err() == nil {
			m.planSweepLocked()
		}
	})
}

func (m *Manager) drowsy() []*Tab {
	m.mu.Lock()
	defer m.mu.Unlock()
	awake, unused := m.awakeLocked(), map[*Tab]time.Duration{}
	for _, t := range awake {
		if !t.usedLocked() {
			unused[t] = time.Since(time.Unix(0, t.lastUsed.Load()))
		}
	}
	slices.SortStableFunc(awake, func(a, b *Tab) int { return cmp.Compare(unused[a], unused[b]) })
	return slices.DeleteFunc(awake[min(keptAwake, len(awake)):], func(t *Tab) bool {
		return unused[t] < spareSleepsAfter || !t.Spare() && unused[t] < sleepsAfter
	})
}

// sleep frees the tab's process, unless loading its address again would lose something.
func (t *Tab) sleep(ctx context.Context) {
	p := t.Attached()
	if p == nil || t.Context != "" || !t.State.Trust.Alone() || !loadsAgain(p) || hasEntries(ctx, p) {
		return
	}
	done, err := t.lockAttach(ctx)
	if err != nil {
		return
	}
	defer done()
	t.unload(ctx, func() []Event {
		if t.page != p || t.usedLocked() {
			return nil
		}
		t.dropPageLocked()
		return []Event{{Kind: TabSlept, Tab: t}}
	})
}

// unloadIfStuck leaves a tab whose page is stuck asleep, at the address that it was going to.
func (t *Tab) unloadIfStuck(ctx context.Context) {
	t.unload(ctx, func() []Event {
		if t.page == nil {
			return nil
		}
		destination, stuck := t.page.Stuck()
		if !stuck {
			return nil
		}
		if destination != t.page.State().URL {
			t.State.EditView(func(view *page.View) { view.Scroll = page.Point{} })
		}
		t.url, t.title, t.page = destination, "", nil
		return []Event{{Kind: TabChanged, Tab: t}}
	})
}

// unload closes the tab in the browser, if dropLocked takes its page away. The caller holds attachMu.
func (t *Tab) unload(ctx context.Context, dropLocked func() []Event) {
	var l *link
	var p *page.Page
	var target driver.TargetID
	t.manager.update(func() []Event {
		p = t.page
		events := dropLocked()
		if t.page != p {
			t.State.Trust.Leave()
			l, target, t.target = t.instance.link, t.target, ""
		}
		return events
	})
	if l != nil {
		ctx, cancel := context.WithTimeout(ctx, closeTimeout)
		defer cancel()
		logUnclosed(l.closeTab(ctx, target, p))
	}
}

// loadsAgain reports whether a plain request for the page's address would bring it back.
func loadsAgain(p *page.Page) bool {
	state, shown := p.State(), p.Requests().Visit().Loader
	requests, _ := p.Requests().After(0)
	posted := false
	for _, r := range requests {
		if r.Loader == shown && r.Type == network.ResourceTypeDocument {
			posted = r.Method != http.MethodGet // The last one counts, after any redirects.
		}
	}
	return !posted && state.Blocked() == nil && state.PendingURL == "" && (page.OriginOf(state.URL) != "" || state.URL == Blank)
}

// hasEntries reports whether anyone has typed or chosen something in the page. A frame that does not respond
// is assumed to have entries.
func hasEntries(ctx context.Context, p *page.Page) bool {
	ctx, cancel := context.WithTimeout(ctx, entriesTimeout)
	defer cancel()
	return slices.ContainsFunc(p.Documents(), func(d *page.Document) bool {
		entered, err := d.Engine().HasEntries(ctx)
		return entered || err != nil
	})
}
