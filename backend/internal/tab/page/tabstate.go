package page

import (
	"slices"
	"sync"
	"sync/atomic"

	"pillion/backend/internal/base/history"
	"pillion/backend/internal/tab/traffic"
)

// TabState is the state of a tab that outlives its sessions: each new Page inherits it. Its zero value is ready, and
// safe for concurrent use.
type TabState struct {
	pdf atomic.Pointer[pdfFile]
	// Private is set while the person holds the tab. Pages log and post what is typed, so the console is not recorded
	// then, and a request is recorded only as far as its path.
	Private atomic.Bool
	Trust   Trust

	requests traffic.Log
	reloads  atomic.Int64

	mu        sync.Mutex
	emulation Emulation
	view      View
	mocks     []traffic.Mock
	// hits counts the requests that each mock matched, keyed by the mock's subject.
	hits      map[string]int
	overrides []Override
	// onPrivate tells the current Page that the person has taken the tab, or handed it back.
	onPrivate func(private bool)
	console   history.Log[ConsoleEntry]
	problems  history.Log[string]
	// announcements are the toasts and live messages, with a line for each block of their text.
	announcements history.Log[string]
	// loader is the top document that was last attached to, and heard counts each of its console messages.
	loader string
	heard  map[uint64]int
}

// Stored is the part of TabState that also outlives Pillion's process.
type Stored struct {
	Emulation   Emulation      `json:"emulation,omitzero"`
	View        View           `json:"view,omitzero"`
	Mocks       []traffic.Mock `json:"mocks,omitzero"`
	Overrides   []Override     `json:"overrides,omitzero"`
	LastConsole int            `json:"lastConsole,omitzero"`
	LastRequest int            `json:"lastRequest,omitzero"`
}

// Stored returns what to keep on disk.
func (t *TabState) Stored() Stored {
	t.mu.Lock()
	defer t.mu.Unlock()
	return Stored{
		Emulation: t.emulation, Mocks: t.mocks, Overrides: t.overrides, LastConsole: t.console.Last(),
		LastRequest: t.requests.Last(), View: t.view,
	}
}

// Restore loads what an earlier process stored.
func (t *TabState) Restore(stored Stored) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.emulation, t.console = stored.Emulation, history.StartAfter[ConsoleEntry](stored.LastConsole)
	t.mocks, t.overrides, t.view = stored.Mocks, stored.Overrides, stored.View
	t.requests.StartAfter(stored.LastRequest)
}

// SetPrivate sets Private. A recording has been told to pause by the time it returns.
func (t *TabState) SetPrivate(private bool) {
	if t.Private.Swap(private) == private {
		return
	}
	t.mu.Lock()
	tell := t.onPrivate
	t.mu.Unlock()
	if tell != nil {
		tell(private)
	}
}

// Emulation returns what an agent asked for.
func (t *TabState) Emulation() Emulation {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.emulation
}

// SetEmulation sets the emulation for the tab's later sessions. Page.Emulate also applies it to the current one.
func (t *TabState) SetEmulation(wanted Emulation) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.emulation = wanted
}

// Reloads counts the times that the tab was loaded again through Pillion, which loses what was entered in it.
func (t *TabState) Reloads() int64 { return t.reloads.Load() }

// CountReload adds one to Reloads.
func (t *TabState) CountReload() { t.reloads.Add(1) }

// Console returns the entries numbered above since, and how many of those are no longer kept.
func (t *TabState) Console(since int) (entries []ConsoleEntry, lost int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	entries, lost = t.console.After(since)
	return slices.Clone(entries), lost
}

// LastConsole is the number of the newest console entry.
func (t *TabState) LastConsole() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.console.Last()
}

// Problems describes the uncaught errors and failed requests after cursor, and gives the next cursor.
func (t *TabState) Problems(cursor int) (problems []string, next int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	problems, _ = t.problems.After(cursor)
	return slices.Clone(problems), t.problems.Last()
}

func (t *TabState) addProblem(problem string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.problems.Add(problem)
}

func (t *TabState) addConsole(entry ConsoleEntry) {
	t.mu.Lock()
	defer t.mu.Unlock()
	entry.Number = t.console.Last() + 1
	t.console.Add(entry)
}

func (t *TabState) replaceConsole(entry ConsoleEntry) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if kept, lost := t.console.After(entry.Number - 1); lost == 0 {
		kept[0] = entry
	}
}
