package effects

import (
	"cmp"
	"maps"
	"sync"
	"time"

	"pillion/backend/internal/base/fanout"
)

// Ledger decides, for all that a tab's page starts, whether a step caused it. Its zero value is ready, and safe for
// concurrent use.
//
// What begins during the input, or during a timer of the step's, is the step's. What renews something of the page's
// own is the page's own. Anything else is presumed to be the step's for as long as that is under way.
type Ledger struct {
	changed fanout.Signal

	mu   sync.Mutex
	step *Step
	open map[key]*Entry
	// firing are the timers whose callbacks are running, or whose changes have not been drawn yet.
	firing  map[key]*Entry
	origins map[string]*habit
}

// key identifies an entry: a request by its number, a message by its socket's, and a timer by its document and id.
type key struct {
	kind     Kind
	document string
	id       int
}

// habit is what is known of an origin.
type habit struct {
	// last is the entry that ended last, at ended.
	last  *Entry
	ended time.Time
	// beats counts how often in a row it has begun with no step under way; gap is the latest pause between two.
	beats int
	gap   time.Duration
	// quiet and effective are set once a callback has changed nothing, and something. Repeats marks an interval's.
	quiet, effective, repeats bool
}

// Step is what one input, or one load, has caused.
type Step struct {
	ledger *Ledger
	began  time.Time
	// sending is set until the input has been sent, and awaited while someone waits for the step.
	sending, awaited bool
	// progress is when the input or the latest request ended, and news when a novel request last began or ended.
	progress, news time.Time
	// woke is when any of its entries last ended.
	woke      time.Time
	addresses map[string]bool
	// activity counts the entries that have begun or ended.
	activity int
	// drawn is set once a frame has passed, changed once the page has shown a change, and wrote once the step has sent a
	// server something.
	drawn, changed, wrote bool
}

// Begin starts the step whose input comes next.
func (l *Ledger) Begin() *Step {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.step = &Step{ledger: l, began: time.Now(), sending: true, addresses: map[string]bool{}}
	return l.step
}

// Latest returns the last step, or nil.
func (l *Ledger) Latest() *Step {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.step
}

// Wake has those who wait look at the tab's state again.
func (l *Ledger) Wake() { l.changed.Raise() }

// apply takes in one event.
func (l *Ledger) apply(change func(now time.Time)) {
	defer l.changed.Raise()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.open == nil || len(l.open) > maxKept {
		l.open, l.firing = map[key]*Entry{}, map[key]*Entry{}
	}
	if l.origins == nil || len(l.origins) > maxKept {
		l.origins = map[string]*habit{}
	}
	change(time.Now())
}

func (l *Ledger) habitOf(origin string) *habit {
	if l.origins[origin] == nil {
		l.origins[origin] = &habit{}
	}
	return l.origins[origin]
}

// begin opens an entry. It reports whether the entry repeats what the page does by itself.
func (l *Ledger) begin(k key, e *Entry) (repeated bool) {
	e.Kind, e.chain = k.kind, e.Began
	for _, timer := range l.firing {
		timer.started = timer.started || timer.origin != e.origin
	}
	known, step := l.habitOf(e.origin), l.stepUnderWay()
	switch repeated = l.judge(e, known, step); {
	case repeated:
		known.beats, known.gap = max(known.beats, rhythmBeats), min(time.Since(known.ended), time.Minute)
	case step != nil:
		e.step = step
		step.activity++
		step.wrote = step.wrote || e.Writes()
	case !l.isOpen(e.origin): // Several at once are no rhythm.
		known.beats, known.gap = known.beats+1, min(time.Since(known.ended), time.Minute)
	}
	l.open[k] = e
	return repeated
}

// stepUnderWay returns the step that is being sent or waited for, or that one of its own entries has just woken.
func (l *Ledger) stepUnderWay() *Step {
	if s := l.step; s != nil && (s.sending || s.awaited || time.Since(s.woke) <= promptly) {
		return s
	}
	return nil
}

// judge notes whether an entry is proven to be the step's, and reports whether it is a repeat of the page's own instead.
func (l *Ledger) judge(e *Entry, known *habit, step *Step) (repeated bool) {
	pause, last := time.Since(known.ended), known.last
	renews := step != nil && last != nil && pause < promptly
	switch {
	case e.inInput:
		e.proven = true
		return false
	case renews && last.Began.Before(step.began) && known.ended.After(step.began):
		return true // It was open before the step, as a long poll is.
	case renews && e.Kind == Timer && last.step == step:
		e.proven, e.chain, e.idle = last.proven, last.chain, last.idle
		running := time.Since(latest(e.chain, step.progress))
		return running > changeLimit || !e.proven && running > presumedLimit
	}
	for _, timer := range l.firing {
		e.proven = e.proven || step != nil && timer.step == step && timer.proven
	}
	if e.Kind != Timer && step != nil && (e.proven || step.sending) {
		return false
	}
	return known.beats >= rhythmBeats && pause < 2*known.gap+time.Second
}

func (l *Ledger) isOpen(origin string) bool {
	for _, e := range l.open {
		if e.origin == origin {
			return true
		}
	}
	return false
}

// end closes an entry, and returns it or nil. Only one that ran to its end can be renewed.
func (l *Ledger) end(k key, completed bool) *Entry {
	e := l.open[k]
	if e == nil {
		return nil
	}
	delete(l.open, k)
	now := time.Now()
	if known := l.habitOf(e.origin); completed {
		known.last, known.ended = e, now
	}
	if step := e.step; step != nil {
		step.activity++
		if step.woke = now; e.Kind == Request {
			step.progress = now
		}
		if e.novel {
			step.news = now
		}
	}
	return e
}

// DocumentEnded drops a document's timers, and all that was learned if it is the top one.
func (l *Ledger) DocumentEnded(document string, top bool) {
	l.apply(func(time.Time) {
		gone := func(k key, _ *Entry) bool { return k.kind == Timer && k.document == document }
		maps.DeleteFunc(l.open, gone)
		maps.DeleteFunc(l.firing, gone)
		if top {
			clear(l.origins)
		}
	})
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func byBeginning(a, b Entry) int {
	return cmp.Or(a.Began.Compare(b.Began), a.Request.Number-b.Request.Number)
}
