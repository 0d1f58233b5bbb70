package action

import (
	"context"
	"errors"
	"slices"
	"time"

	"pillion/backend/internal/base/fanout"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/traffic"
)

const (
	// answerLimit is how long a server may take to start responding, and parseLimit how long a
	// document may take to parse.
	answerLimit = 25 * time.Second
	parseLimit  = 15 * time.Second
	// After that, a page gets dataLimit for its scripts' requests, and pictureLimit for its load event.
	dataLimit    = 2200 * time.Millisecond
	pictureLimit = 600 * time.Millisecond
	// maxHops limits a chain of pages that redirect as soon as they load.
	maxHops = 5
)

// awaitState waits up to limit for the predicate to be true, and reports whether it was.
func awaitState(ctx context.Context, p *page.Page, limit time.Duration, met func(page.State) bool) (bool, error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	_, err := p.Await(limited, met)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return false, nil
	}
	return err == nil, err
}

// AwaitDocument waits out a navigation that has not committed, during which a tab answers nothing.
func AwaitDocument(ctx context.Context, p *page.Page) error {
	committed, err := awaitState(ctx, p, answerLimit, func(s page.State) bool { return s.PendingURL == "" })
	if err == nil && !committed {
		return fault.Advised(fault.Timeout, fault.AwaitServer, "The tab is still waiting for %s to answer.",
			quote.Cut(p.State().PendingURL, 200))
	}
	return err
}

// AwaitLoad waits until a page that is loading is worth reading, and reports what is still pending.
func AwaitLoad(ctx context.Context, p *page.Page) (Unsettled, error) {
	for range maxHops {
		if err := AwaitDocument(ctx, p); err != nil {
			return Unsettled{}, err
		}
		if p.Outcome().Abandoned {
			return Unsettled{}, nil
		}
		parsed, err := awaitState(ctx, p, parseLimit, func(s page.State) bool { return s.Parsed || s.PendingURL != "" })
		if err == nil && parsed {
			err = awaitData(ctx, p)
		}
		if err != nil {
			return Unsettled{}, err
		}
		if p.State().PendingURL == "" && (!parsed || p.State().Parsed) {
			break
		}
	}
	running := p.Requests().Running()
	return Unsettled{Requests: running, Loading: len(running) == 0 && !p.State().Loaded}, nil
}

// awaitData waits for the requests that fetch a parsed page's content.
func awaitData(ctx context.Context, p *page.Page) error {
	e := listen(p)
	defer e.stop()
	var changed fanout.Signal
	defer p.Watch(func(page.Event) { changed.Raise() })()
	awaited := func(r traffic.Request) bool { return carriesResult(r) && !r.Recurring && worthWaiting(r) }
	for began, drawn := time.Now(), false; !e.navigating(); {
		next := changed.Next()
		left := dataLimit - time.Since(began)
		if !slices.ContainsFunc(p.Requests().Running(), awaited) {
			if left = pictureLimit - time.Since(began); p.State().Loaded {
				left = 0
			}
		}
		var err error
		switch {
		case left > 0:
			drawn, err = false, pause(ctx, next, min(left, promptly/4))
		case drawn:
			return nil
		default:
			// What a response handler renders, and any request that it makes, shows up within one frame.
			drawn = true
			_, _, err = e.changing(ctx)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
