package page

import (
	"slices"
	"sync"
	"sync/atomic"

	"pillion/backend/internal/base/history"
	"pillion/backend/internal/tab/traffic"
)

// Lasting is the state of a tab that outlives its sessions: each new Page inherits it. Its zero value is ready, and
// safe for concurrent use.
type Lasting struct {
	pdf atomic.Pointer[pdfFile]
	// Private is set while the person holds the tab. Pages log and post what is typed, so the console is not recorded
	// then, and a request is recorded only as far as its path.
	Private atomic.Bool
	Trust   Trust

	requests traffic.Log
	reloads  atomic.Int64

	mu        sync.Mutex
	emulation Emulation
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

// Stored is the part of Lasting that also outlives Pillion's process.
type Stored struct {
	Emulation   Emulation      `json:"emulation,omitzero"`
	Mocks       []traffic.Mock `json:"mocks,omitzero"`
	Overrides   []Override     `json:"overrides,omitzero"`
	LastConsole int            `json:"lastConsole,omitzero"`
	LastRequest int            `json:"lastRequest,omitzero"`
}

// Stored returns what to keep on disk.
func (l *Lasting) Stored() Stored {
	l.mu.Lock()
	defer l.mu.Unlock()
	return Stored{Emulation: l.emulation, Mocks: l.mocks, Overrides: l.overrides, LastConsole: l.console.Last(), LastRequest: l.requests.Last()}
}

// Restore loads what an earlier process stored.
func (l *Lasting) Restore(stored Stored) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.emulation, l.console = stored.Emulation, history.StartAfter[ConsoleEntry](stored.LastConsole)
	l.mocks, l.overrides = stored.Mocks, stored.Overrides
	l.requests.StartAfter(stored.LastRequest)
}

// SetPrivate sets Private. A recording has been told to pause by the time it returns.
func (l *Lasting) SetPrivate(private bool) {
	if l.Private.Swap(private) == private {
		return
	}
	l.mu.Lock()
	tell := l.onPrivate
	l.mu.Unlock()
	if tell != nil {
		tell(private)
	}
}

// Emulation returns what an agent asked for.
func (l *Lasting) Emulation() Emulation {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.emulation
}

// SetEmulation sets the emulation for the tab's later sessions. Page.Emulate also applies it to the current one.
func (l *Lasting) SetEmulation(wanted Emulation) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.emulation = wanted
}

// Reloads counts the times that the tab was loaded again through Pillion, which loses what was entered in it.
func (l *Lasting) Reloads() int64 { return l.reloads.Load() }

// CountReload adds one to Reloads.
func (l *Lasting) CountReload() { l.reloads.Add(1) }

// Console returns the entries numbered above since, and how many of those are no longer kept.
func (l *Lasting) Console(since int) (entries []ConsoleEntry, lost int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	entries, lost = l.console.After(since)
	return slices.Clone(entries), lost
}

// LastConsole is the number of the newest console entry.
func (l *Lasting) LastConsole() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.console.Last()
}

// Problems describes the uncaught errors and failed requests after cursor, and gives the next cursor.
func (l *Lasting) Problems(cursor int) (problems []string, next int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	problems, _ = l.problems.After(cursor)
	return slices.Clone(problems), l.problems.Last()
}

func (l *Lasting) addProblem(problem string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.problems.Add(problem)
}

func (l *Lasting) addConsole(entry ConsoleEntry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	entry.Number = l.console.Last() + 1
	l.console.Add(entry)
}

func (l *Lasting) replaceConsole(entry ConsoleEntry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if kept, lost := l.console.After(entry.Number - 1); lost == 0 {
		kept[0] = entry
	}
}
