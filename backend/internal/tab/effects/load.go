package effects

import (
	"context"
	"slices"
	"time"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/stopwatch"
	"pillion/backend/internal/tab/traffic"
)

// Loading is how far a tab is with its document.
type Loading struct {
	// PendingURL is set from the start of a navigation until it commits or ends.
	PendingURL string
	// Replaced is set once the document that the wait began in has gone.
	Replaced       bool
	Parsed, Loaded bool
	// Abandoned is set when the latest navigation brought no document.
	Abandoned bool
	// Err is why the tab can no longer be reached.
	Err error
}

// Left reports whether the tab has left its document, or is about to.
func (l Loading) Left() bool { return l.PendingURL != "" || l.Replaced }

// until waits up to limit for the predicate to be true, and reports whether it was.
func (l *Ledger) until(ctx context.Context, tab Tab, limit time.Duration, met func(Loading) bool) (bool, error) {
	defer stopwatch.Time(ctx, stopwatch.Loading)()
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if l.changed.Until(limited, func() bool { return met(tab.Loading()) || tab.Loading().Err != nil }) != nil {
		return false, context.Cause(ctx)
	}
	if now := tab.Loading(); !met(now) {
		return now.Err == nil, now.Err
	}
	return true, nil
}

// AwaitDocument waits out a navigation that has not committed, during which a tab answers nothing.
func (l *Ledger) AwaitDocument(ctx context.Context, tab Tab) error {
	committed, err := l.until(ctx, tab, answerLimit, func(s Loading) bool { return s.PendingURL == "" })
	if err == nil && !committed {
		return fault.Advised(fault.Timeout, fault.AwaitServer, "The tab is still waiting for %s to answer.",
			quote.Cut(tab.Loading().PendingURL, 200))
	}
	return err
}

// AwaitLoad waits until a page that is loading is worth reading, and reports what is still pending.
func (l *Ledger) AwaitLoad(ctx context.Context, tab Tab) (going Unsettled, err error) {
	load := l.beginLoad()
	defer load.watch()()
	for range maxHops {
		if err := l.AwaitDocument(ctx, tab); err != nil || tab.Loading().Abandoned {
			return going, err
		}
		parsed, err := l.until(ctx, tab, parseLimit, func(s Loading) bool { return s.Parsed || s.PendingURL != "" })
		if err == nil && parsed {
			err = load.awaitData(ctx, tab)
		}
		if err != nil {
			return going, err
		}
		if now := tab.Loading(); now.PendingURL == "" && (!parsed || now.Parsed) {
			break
		}
	}
	// A picture is no entry, but one that is missing is worth knowing of.
	for _, r := range slices.DeleteFunc(tab.Running(), func(r traffic.Request) bool { return r.Streams() || r.Recurring }) {
		if e := (Entry{Kind: Request, Began: r.Started, Request: r}); e.worthNaming() {
			going.Open = append(going.Open, e)
		}
	}
	going.Loading = len(going.Open) == 0 && !tab.Loading().Loaded
	return going, nil
}

// beginLoad starts a step that takes over the reads under way.
func (l *Ledger) beginLoad() *Step {
	load := l.Begin()
	l.apply(func(time.Time) {
		load.changed = true
		for _, e := range l.open {
			if e.Kind == Request && !e.Request.Recurring {
				e.step, e.Began = load, load.began
			}
		}
	})
	return load
}

// awaitData waits for the requests that fetch a parsed page's content, and for a frame in which none begins.
func (s *Step) awaitData(ctx context.Context, tab Tab) (err error) {
	left := func() bool { return tab.Loading().PendingURL != "" || !tab.Loading().Parsed }
	for began := time.Now(); err == nil && !left(); {
		changed := s.ledger.changed.Next()
		now := s.standing(ctx, began, ForReply)
		if pictures := began.Add(pictureLimit); now.awaited == nil && !tab.Loading().Loaded && time.Until(pictures) > 0 {
			now.awaited, now.until = &Entry{Kind: Navigation}, pictures
		}
		if now.awaited != nil {
			err = pause(ctx, changed, *now.awaited, now.until)
		} else if _, err = s.frame(ctx, tab, 0); now.late || s.standing(ctx, began, ForReply).awaited == nil {
			break
		}
	}
	return err
}
