package action

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"pillion/backend/internal/base/stopwatch"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/effects"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
	"pillion/backend/internal/tab/traffic"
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
	Unsettled effects.Unsettled
}

// follower is a page as the ledger waits on it, from one input onwards.
type follower struct {
	page *page.Page
	// step is nil while only a load is followed.
	step      *effects.Step
	documents []*page.Document
	before    *page.Document
	outcome   page.Outcome
	stops     []func()
	downloads bool
	// opened is the address of the tab that the page has asked for.
	opened atomic.Pointer[string]
}

func newFollower(p *page.Page) *follower {
	f := &follower{page: p, outcome: p.Outcome()}
	if documents := p.Documents(); len(documents) > 0 {
		f.before, f.documents = documents[0], documents[:1]
	}
	return f
}

// listen follows a step by the page's events alone, so it works while a dialog is open.
func (f *follower) listen(step *effects.Step) *follower {
	f.step, f.stops = step, append(f.stops, step.End, f.page.Watch(func(event page.Event) {
		if event.Kind == page.WindowRequested {
			f.opened.Store(&event.Payload)
		}
	}))
	return f
}

// watchDocuments returns a follower of the DOM of the top document, and of d unless that is nil; and of their timers.
func watchDocuments(ctx context.Context, p *page.Page, d *page.Document, timers bool) (*follower, error) {
	defer stopwatch.Time(ctx, stopwatch.Preparing)()
	f := newFollower(p)
	if d != nil && !slices.Contains(f.documents, d) {
		f.documents = append(f.documents, d)
	}
	if timers {
		f.stops = append(f.stops, p.Acting(ctx, f.documents...))
	}
	for _, followed := range f.documents {
		if err := followed.Engine().BeginAction(ctx, effects.BusyLimit.Milliseconds()); err != nil {
			f.stop()
			return nil, err
		}
		f.stops = append(f.stops, followed.Engine().EndAction)
	}
	return f, nil
}

func (f *follower) stop() {
	for _, stop := range f.stops {
		stop()
	}
	f.stops = nil
}

func (f *follower) Loading() effects.Loading {
	state := f.page.State()
	return effects.Loading{
		PendingURL: state.PendingURL, Replaced: f.before != nil && f.before.Gone(), Parsed: state.Parsed, Loaded: state.Loaded,
		Abandoned: f.page.Outcome().Abandoned, Err: f.page.Session().Err(),
	}
}

func (f *follower) Running() []traffic.Request { return f.page.Requests().Running() }

func (f *follower) Frame(ctx context.Context, patience time.Duration) (all script.Change, err error) {
	if all.Drawing = true; f.Loading().Replaced && f.page.Session().Err() == nil {
		f = newFollower(f.page)
	}
	err = f.whileInPlace(ctx, func(ctx context.Context) error {
		// The target's own document comes first, because it may change the top document.
		for _, followed := range slices.Backward(f.documents) {
			d := followed.Frame.Document()
			if d == nil {
				continue
			}
			change, err := d.Engine().Changing(ctx, patience.Milliseconds())
			if err != nil && (d.Frame.Parent == nil || !errors.Is(err, page.ErrDocumentGone)) {
				return err
			}
			all.Busy, all.Changed = all.Busy || change.Busy, all.Changed || change.Changed || d != followed
			all.Drawing = all.Drawing && (change.Drawing || d.Frame.Parent != nil)
			f.downloads, patience = f.downloads || change.Download, 0
		}
		return nil
	})
	return all, err
}

// whileInPlace runs ask until the tab starts to navigate: Chromium delays calls from then on.
func (f *follower) whileInPlace(parent context.Context, ask func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(parent, effects.BusyLimit)
	defer cancel()
	defer f.page.Watch(func(event page.Event) {
		if event.Kind == page.StateChanged && f.Loading().Left() {
			cancel()
		}
	})()
	if f.Loading().Left() {
		return nil
	}
	err := ask(ctx)
	if parent.Err() == nil && (errors.Is(err, context.Canceled) || errors.Is(err, page.ErrDocumentGone)) {
		return nil
	}
	return err
}

func (f *follower) settle(ctx context.Context, depth effects.Depth) (Settled, error) {
	going, err := f.step.Await(ctx, f, depth)
	now := f.Loading()
	result := Settled{Unsettled: going, Navigated: now.Replaced && now.Err == nil, Downloads: f.downloads}
	if address := f.opened.Load(); address != nil {
		result.Opens, result.OpensBlank = true, *address == "about:blank" || *address == ""
	}
	if outcome := f.page.Outcome(); outcome.Count != f.outcome.Count {
		result.Refusal = outcome.Refusal
		result.Downloads = result.Downloads || outcome.Abandoned && outcome.Refusal == nil
	}
	return result, err
}

// Resume waits further for a step that has been waited for before.
func Resume(ctx context.Context, p *page.Page, step *effects.Step, depth effects.Depth) (Settled, error) {
	f, err := watchDocuments(ctx, p, nil, true)
	if err != nil {
		return Settled{}, err
	}
	defer f.listen(step).stop()
	return f.settle(ctx, depth)
}

// AwaitDocument waits out a navigation that has not committed, during which a tab answers nothing.
func AwaitDocument(ctx context.Context, p *page.Page) error {
	return p.Effects.AwaitDocument(ctx, newFollower(p))
}

// AwaitLoad waits until a page that is loading is worth reading, and reports what is still pending.
func AwaitLoad(ctx context.Context, p *page.Page) (effects.Unsettled, error) {
	return p.Effects.AwaitLoad(ctx, newFollower(p))
}

// Detached reports whether err says that the tab's session ended while its browser kept running.
func Detached(err error) bool { return errors.Is(err, cdp.ErrDetached) }
