package action

import (
	"context"
	"errors"
	"slices"
	"time"

	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/traffic"
)

const (
	// settleLimit is the longest that an action waits for its requests and timers.
	settleLimit = 2600 * time.Millisecond
	// changeLimit is the longest that an action waits for a DOM that keeps changing, or for a chain of timers.
	changeLimit = time.Second
	// promptly is how soon a navigation starts once requested, or a socket replies to a message.
	promptly = 500 * time.Millisecond
	// busyLimit is how long a page may take over one event or frame.
	busyLimit = 20 * time.Second
)

// Settled is how an action's effects ended.
type Settled struct {
	// Navigated is set when the tab shows another document.
	Navigated bool
	// Refusal is why a navigation that the action started was stopped.
	Refusal error
	// Opens is set when the page asked for a new tab; OpensBlank when it gave no address for it.
	Opens, OpensBlank bool
	// Downloads is set when a download is on its way.
	Downloads bool
	// Unsettled says what was still going on when the wait ended.
	Unsettled Unsettled
	// LateTimer is the delay of a timer that the action set and that was too long to wait for.
	LateTimer time.Duration
}

// Unsettled is what was still going on when a wait ended.
type Unsettled struct {
	Requests []traffic.Request
	// Loading is set when the document's load event has not fired, though none of its requests is running.
	Loading  bool
	Changing bool
	// Undrawn is set when the tab drew no frame.
	Undrawn bool
}

// Any reports whether anything was still going on.
func (u Unsettled) Any() bool { return len(u.Requests) > 0 || u.Loading || u.Changing || u.Undrawn }

// waitingFor returns the action's requests that still run, and when its last timer is due.
func (e *effects) waitingFor() (running []traffic.Request, until time.Time, activity int) {
	all := e.page.Requests().Running()
	e.mu.Lock()
	defer e.mu.Unlock()
	running = slices.DeleteFunc(all, func(r traffic.Request) bool {
		return !e.requests[r.Number] || e.rounds[r.Origin] > maxRounds
	})
	if until = e.due; e.expected.After(until) {
		until = e.expected
	}
	return running, until, e.activity
}

func (e *effects) navigating() bool {
	return e.page.State().PendingURL != "" || e.before != nil && e.before.Gone()
}

// whileInPlace runs ask until the tab starts to navigate: Chromium delays calls from then on.
func (e *effects) whileInPlace(parent context.Context, ask func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(parent, busyLimit)
	defer cancel()
	defer e.page.Watch(func(event page.Event) {
		if event.Kind == page.StateChanged && e.navigating() {
			cancel()
		}
	})()
	if e.navigating() {
		return nil
	}
	err := ask(ctx)
	if parent.Err() == nil && (errors.Is(err, context.Canceled) || errors.Is(err, page.ErrDocumentGone)) {
		return nil
	}
	return err
}

// settle returns when the action's requests have ended, its timers have fired, and a frame has passed without change.
func (e *effects) settle(ctx context.Context) (Settled, error) {
	began := time.Now()
	e.mu.Lock()
	e.progress = began
	e.mu.Unlock()
	var going Unsettled
	var err error
	for quietFrom := began; err == nil; {
		changed := e.changed.Next()
		if e.navigating() {
			if going, err = AwaitLoad(ctx, e.page); err != nil || e.before == nil || e.before.Gone() ||
				e.page.State().PendingURL != "" {
				break
			}
			e.mu.Lock()
			e.expected = time.Time{}
			e.mu.Unlock()
		}
		running, until, activity := e.waitingFor()
		pending := slices.ContainsFunc(running, worthWaiting)
		if left := settleLimit - time.Since(began); left > 0 && (pending || time.Until(until) > 0) {
			if !pending {
				left = min(left, time.Until(until))
			}
			err = pause(ctx, changed, min(left, promptly/4))
			quietFrom = time.Now()
			continue
		}
		var busy, drawing bool
		if busy, drawing, err = e.changing(ctx); err != nil || e.navigating() {
			continue
		}
		_, _, now := e.waitingFor()
		if late := time.Since(began) > settleLimit || time.Since(quietFrom) > changeLimit; late || !busy && now == activity {
			running = slices.DeleteFunc(running, func(r traffic.Request) bool { return !worthWaiting(r) && !r.Streams() })
			going = Unsettled{Requests: running, Changing: busy, Undrawn: !drawing}
			break
		}
	}
	return e.conclude(going), err
}

func (e *effects) conclude(going Unsettled) Settled {
	outcome := e.page.Outcome()
	e.mu.Lock()
	defer e.mu.Unlock()
	result := e.result
	result.Unsettled, result.Navigated = going, e.before != nil && e.before.Gone() && e.page.Session().Err() == nil
	if outcome.Count != e.outcome.Count {
		result.Refusal = outcome.Refusal
		result.Downloads = result.Downloads || outcome.Abandoned && outcome.Refusal == nil
	}
	return result
}

func (e *effects) changing(ctx context.Context) (busy, drawing bool, err error) {
	drawing = true
	err = e.whileInPlace(ctx, func(ctx context.Context) error {
		// The target's own document comes first, because it may change the top document.
		for _, followed := range slices.Backward(e.documents) {
			d := followed.Frame.Document()
			if d == nil {
				continue
			}
			change, err := d.Engine().Changing(ctx)
			if err != nil && (d.Frame.Parent == nil || !errors.Is(err, page.ErrDocumentGone)) {
				return err
			}
			busy = busy || change.Busy
			drawing = drawing && (change.Drawing || d.Frame.Parent != nil)
			e.mu.Lock()
			e.result.Downloads = e.result.Downloads || change.Download
			e.mu.Unlock()
		}
		return nil
	})
	return busy, drawing, err
}

// pause waits for a signal or a timeout.
func pause(ctx context.Context, signal <-chan struct{}, longest time.Duration) error {
	select {
	case <-signal:
	case <-time.After(longest):
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

// Detached reports whether err says that the tab's session ended while its browser kept running.
func Detached(err error) bool { return errors.Is(err, cdp.ErrDetached) }
