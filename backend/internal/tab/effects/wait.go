package effects

import (
	"context"
	"slices"
	"time"

	"pillion/backend/internal/base/stopwatch"
	"pillion/backend/internal/tab/script"
	"pillion/backend/internal/tab/traffic"
)

// Tab is what waiting asks of a page.
type Tab interface {
	Loading() Loading
	// Frame waits for an animation frame. With patience, it first waits that long for the step's first change.
	Frame(ctx context.Context, patience time.Duration) (script.Change, error)
	// Running returns the requests that have not ended, sockets included.
	Running() []traffic.Request
}

// Unsettled is what was still going on when a wait ended.
type Unsettled struct {
	Open []Entry
	// Loading is set when the document's load event has not fired, though none of its requests is running.
	Loading  bool
	Changing bool
	// Undrawn is set when the tab drew no frame.
	Undrawn bool
}

// Any reports whether anything was still going on.
func (u Unsettled) Any() bool { return len(u.Open) > 0 || u.Loading || u.Changing || u.Undrawn }

// Await returns when the step's entries have ended, and a frame has passed without change. A navigation is awaited too.
func (s *Step) Await(ctx context.Context, tab Tab, depth Depth) (going Unsettled, err error) {
	defer s.watch()()
	began := time.Now()
	for quietFrom, lingered := began, false; err == nil; {
		changed := s.ledger.changed.Next()
		if tab.Loading().Left() {
			if going, err = s.ledger.AwaitLoad(ctx, tab); err != nil || tab.Loading().Left() {
				break
			}
			s.resume()
		}
		now := s.standing(ctx, began, depth)
		if now.awaited != nil {
			err, quietFrom = pause(ctx, changed, *now.awaited, now.until), time.Now()
			continue
		}
		var patience time.Duration
		if now.depth == ForAnyChange && !lingered {
			patience, lingered = s.patience(tab), true
		}
		var frame script.Change
		if frame, err = s.frame(ctx, tab, patience); err != nil || tab.Loading().Left() {
			continue
		}
		if patience > 0 {
			quietFrom = time.Now()
		}
		next := s.standing(ctx, began, depth)
		atRest := !frame.Busy && next.activity == now.activity
		if now.late || next.awaited == nil && (atRest || time.Since(quietFrom) > changeLimit) {
			return Unsettled{Changing: frame.Busy, Undrawn: !frame.Drawing}, nil
		}
	}
	return going, err
}

// watch marks the time in which someone waits for the step.
func (s *Step) watch() (done func()) {
	s.ledger.apply(func(now time.Time) {
		if s.awaited = true; s.sending {
			s.sending, s.progress = false, now
		}
	})
	return func() { s.ledger.apply(func(time.Time) { s.awaited, s.woke = false, time.Time{} }) }
}

// resume makes the step the current one again, after a navigation that came to nothing.
func (s *Step) resume() {
	s.ledger.NavigationEnded()
	s.ledger.apply(func(time.Time) { s.ledger.step = s })
}

// End is for a step whose input failed, or that nobody waits for.
func (s *Step) End() { s.watch()() }

// standing is a step at one moment of a wait.
type standing struct {
	// awaited is the entry that is given up last, at until; nil if there is none to wait for.
	awaited  *Entry
	until    time.Time
	activity int
	depth    Depth
	// late is set once the wait has run out of time.
	late bool
}

func (s *Step) standing(ctx context.Context, began time.Time, depth Depth) standing {
	s.ledger.mu.Lock()
	defer s.ledger.mu.Unlock()
	if depth == ForAnyChange && s.changed {
		depth = ForReply
	}
	limits := []time.Time{latest(began, s.news).Add(requestLimit), began.Add(stepLimit)}
	if deadline, has := ctx.Deadline(); has {
		limits = append(limits, deadline.Add(-readingTime))
	}
	limit := slices.MinFunc(limits, time.Time.Compare)
	now := standing{until: time.Now(), activity: s.activity, depth: depth, late: time.Until(limit) <= 0}
	for _, e := range s.ledger.open {
		if e.step == s && !now.late && e.awaitedUntil(depth).After(now.until) {
			now.awaited, now.until = new(*e), e.awaitedUntil(depth)
		}
	}
	if now.until.After(limit) {
		now.until = limit
	}
	return now
}

// patience is how long a step that has shown nothing gets for its first change. The result of a write may come over a
// channel that the page keeps open.
func (s *Step) patience(tab Tab) time.Duration {
	listens := slices.ContainsFunc(tab.Running(), func(r traffic.Request) bool { return r.CarriesMessages() || carriesResult(r) })
	s.ledger.mu.Lock()
	defer s.ledger.mu.Unlock()
	if s.wrote && listens {
		return max(unseenGrace, time.Until(s.progress.Add(longestDebounce)))
	}
	return unseenGrace
}

func (s *Step) frame(ctx context.Context, tab Tab, patience time.Duration) (script.Change, error) {
	defer stopwatch.Time(ctx, stopwatch.Frames)()
	frame, err := tab.Frame(ctx, patience)
	s.ledger.apply(func(time.Time) { s.drawn, s.changed = true, s.changed || frame.Changed })
	return frame, err
}

// Changed reports whether the page has shown a change since the step's input.
func (s *Step) Changed() bool {
	s.ledger.mu.Lock()
	defer s.ledger.mu.Unlock()
	return s.changed
}

// NoteUnchanged takes in that a diff has found nothing, whatever the DOM reported.
func (s *Step) NoteUnchanged() { s.ledger.apply(func(time.Time) { s.changed = false }) }

// Pending reports whether Await would wait for an entry.
func (s *Step) Pending(depth Depth) bool {
	return s.standing(context.Background(), time.Now(), depth).awaited != nil
}

// Leave returns what is still open of the steps that began since a time, oldest first. It stays with the tab, and failed is
// called for each request that then fails, and each write that is never answered.
func (l *Ledger) Leave(since time.Time, failed func(Entry)) (open []Entry) {
	l.apply(func(time.Time) {
		for _, e := range l.open {
			if e.step != nil && !e.step.began.Before(since) && e.worthNaming() {
				e.left, open = failed, append(open, *e)
			}
		}
	})
	slices.SortFunc(open, byBeginning)
	return open
}

var phases = map[Kind]stopwatch.Phase{
	Request: stopwatch.Requests, Timer: stopwatch.Timers, Message: stopwatch.Messages, Navigation: stopwatch.Loading,
}

// pause waits for a signal or a time, which it puts down to an entry.
func pause(ctx context.Context, signal <-chan struct{}, awaited Entry, until time.Time) error {
	defer stopwatch.TimeFor(ctx, phases[awaited.Kind], awaited.String())()
	select {
	case <-signal:
	case <-time.After(time.Until(until)):
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}
