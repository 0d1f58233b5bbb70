package page

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/chromedp/cdproto/accessibility"
	proto "github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/retry"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/traffic"
)

// navigation tracks the main frame's latest navigation attempt.
type navigation struct {
	loader  string
	status  int
	failure string
	refusal error
	outcome Outcome
	// signedIn is the last request for HTTP sign-in that was answered.
	signedIn *Auth
	// confirms is set for a reload that must ask before it sends a form again.
	confirms bool
}

// Outcome is how the main frame's latest navigation ended.
type Outcome struct {
	// Count grows by one with each navigation that ends, in any way.
	Count int
	// Arrived is what Count was when the latest document was committed.
	Arrived int
	// Abandoned is set when the old document stayed: a download, an empty response, or a stop.
	Abandoned bool
	// Failure is Chromium's name for the error of an abandoned one, if it had any.
	Failure string
	// Refusal is why the gate stopped it.
	Refusal error
}

func (o Outcome) next() Outcome { return Outcome{Count: o.Count + 1, Arrived: o.Arrived} }

// Outcome returns how the latest navigation ended.
func (p *Page) Outcome() Outcome {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.nav.outcome
}

// OutcomeBefore returns what Outcome was when Navigate, Go or Reload last sent its command.
func (p *Page) OutcomeBefore() Outcome {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.began
}

func (p *Page) watchNavigation() {
	s := p.session
	onMain := func(frame cdp.FrameID, change func(*State)) {
		p.update(func(state *State) {
			// A new tab starts to navigate before it has reported its frames.
			if p.main == nil || p.main.ID == frame {
				change(state)
			}
		})
	}
	cdp.On(s, cdppage.FrameStartedNavigating, func(e cdppage.EventFrameStartedNavigating) {
		if strings.Contains(strings.ToLower(string(e.NavigationType)), "samedocument") {
			return
		}
		onMain(e.FrameID, func(state *State) {
			p.nav = navigation{loader: string(e.LoaderID), outcome: p.nav.outcome}
			// A real window asks for confirmation itself, except for reloads sent over CDP.
			p.nav.confirms = strings.HasPrefix(string(e.NavigationType), "reload") &&
				(p.reloading.Swap(false) || !p.config.Traits.Windowed)
			state.PendingURL, state.Auth = e.URL, nil
			// If left on, accessibility would rebuild the next document's tree repeatedly while it loads.
			cdp.Send(s, accessibility.Disable, cdp.Empty{})
			// The breakpoints end with the document, and the debugger would keep V8 from using its caches for the next.
			p.disarmTimersLocked()
		})
	})
	cdp.On(s, cdppage.FrameStartedLoading, func(e cdppage.EventFrameStartedLoading) {
		onMain(e.FrameID, func(state *State) { state.Loading = true })
	})
	cdp.On(s, cdppage.FrameStoppedLoading, func(e cdppage.EventFrameStoppedLoading) {
		onMain(e.FrameID, func(state *State) {
			state.Loading, state.Parsed, state.Loaded = false, true, true
			s.Go(p.refreshHistory)
			p.Screencast.restart()
			if p.nav.failure != "" {
				p.abandonLocked(state)
			}
		})
	})
	cdp.On(s, cdppage.NavigatedWithinDocument, func(e cdppage.EventNavigatedWithinDocument) {
		onMain(e.FrameID, func(state *State) {
			state.URL = e.URL
			if state.PendingURL == "" || state.PendingURL == e.URL {
				state.PendingURL = ""
				p.nav.outcome = p.nav.outcome.next()
			}
			s.Go(p.refreshHistory)
		})
	})
	cdp.On(s, cdppage.FrameRequestedNavigation, func(e cdppage.EventFrameRequestedNavigation) {
		if e.Disposition == cdppage.ClientNavigationDispositionNewTab ||
			e.Disposition == cdppage.ClientNavigationDispositionNewWindow {
			p.askedForTab.Store(new(time.Now()))
			p.events.Emit(Event{Kind: WindowRequested, Payload: e.URL})
		} else {
			p.Effects.NavigationRequested()
		}
	})
}

// ClaimNewTab reports whether the page has just asked for a new tab, once for each time that it did.
func (p *Page) ClaimNewTab() bool {
	const recently = 2 * time.Second
	asked := p.askedForTab.Swap(nil)
	return asked != nil && time.Since(*asked) < recently
}

func (p *Page) onLifecycle(s *cdp.Session, e cdppage.EventLifecycleEvent) {
	p.update(func(state *State) {
		frame := p.frames[e.FrameID]
		if frame != nil && frame.Parent != nil {
			// An iframe's first, empty document is never announced as a navigation.
			if frame.document == nil && e.Name == "DOMContentLoaded" {
				p.newDocumentLocked(frame, s, string(e.LoaderID), "about:blank")
			}
			return
		}
		if s != p.session {
			return
		}
		state.Parsed = state.Parsed || e.Name == "DOMContentLoaded"
		state.Loaded = state.Loaded || e.Name == "load"
		// At the commit itself the browser may still return the old history, and refuse to start a screencast.
		if e.Name == "DOMContentLoaded" {
			s.Go(p.refreshHistory)
			p.Screencast.restart()
		}
	})
}

func (p *Page) committedLocked(state *State, frame *proto.Frame, restored bool) {
	*state = State{
		URL: addressOf(frame), Loading: state.Loading, Parsed: restored, Loaded: restored,
		CanGoBack: state.CanGoBack, CanGoForward: state.CanGoForward, Unready: state.Unready,
	}
	p.tab.showing(string(frame.LoaderID))
	p.Console.replayed = nil
	if kept := p.tab.pdf.Load(); kept != nil && kept.loader != string(frame.LoaderID) {
		p.tab.pdf.Store(nil)
	}
	if string(frame.LoaderID) == p.nav.loader {
		state.Status = p.nav.status
	}
	if frame.UnreachableURL != "" {
		state.LoadError = p.nav.failure
		if state.LoadError == "" {
			state.LoadError = "net::ERR_FAILED"
		}
	}
	outcome := p.nav.outcome.next()
	outcome.Arrived, outcome.Refusal = outcome.Count, p.nav.refusal
	p.nav = navigation{outcome: outcome}
	p.Screencast.restart()
}

// abandonLocked ends a navigation that left the old document in place.
func (p *Page) abandonLocked(state *State) {
	if state.PendingURL == "" {
		return
	}
	state.PendingURL, state.Auth = "", nil
	outcome := p.nav.outcome.next()
	outcome.Abandoned, outcome.Refusal = true, p.nav.refusal
	if p.nav.failure != traffic.Aborted {
		outcome.Failure = p.nav.failure
	}
	// The failure stays, because its error page may still commit.
	p.nav = navigation{failure: outcome.Failure, outcome: outcome}
}

func (p *Page) refreshHistory() {
	// The browser refuses until it has finished the commit, and a page that hangs at once sends no later event.
	_ = retry.Until(retry.Every(p.life, commitPoll), func(waited time.Duration) (bool, error) {
		history, err := cdp.Call(p.life, p.session, cdppage.GetNavigationHistory, cdp.Empty{})
		if err == nil {
			p.update(func(state *State) {
				p.lastHistory = history
				state.CanGoBack = neighbour(history, -1) != nil
				state.CanGoForward = neighbour(history, +1) != nil
			})
		}
		return !lostContext(err) || waited > stuckAfter, nil
	})
}

// neighbour returns the history entry step places away. The blank page that every tab starts on does not count, nor does a
// detour.
func neighbour(history cdppage.GetNavigationHistoryResult, step int) *cdppage.NavigationEntry {
	index := int(history.CurrentIndex) + step
	for step != 0 && index >= 0 && index < len(history.Entries) && history.Entries[index].URL == detour {
		index += step
	}
	if index < 0 || index >= len(history.Entries) || index == 0 && history.Entries[0].URL == "about:blank" {
		return nil
	}
	return history.Entries[index]
}

// Navigate starts to load url. It returns when the browser has begun; State tells the rest.
// Like Go and Stop, it may leave the page Stuck instead.
func (p *Page) Navigate(ctx context.Context, url string) error {
	if !p.awaitCommit(ctx, url) {
		return nil
	}
	if _, err := p.clearTheWay(ctx); err != nil {
		return err
	}
	return begin(ctx, p, url, cdppage.Navigate, cdppage.NavigateParams{URL: url, TransitionType: cdppage.TransitionTypeTyped})
}

// Reload starts to load the current page again, also after a crash.
func (p *Page) Reload(ctx context.Context) error {
	return p.Go(ctx, 0)
}

// Go starts to move through the history: -1 is back, +1 forward, and 0 reloads.
func (p *Page) Go(ctx context.Context, step int) error {
	history, err := p.history(ctx)
	entry, destination := neighbour(history, step), p.State().URL
	switch {
	case step == 0:
	case err != nil:
		return err
	case entry == nil:
		return fault.New(fault.NavigationFailed, "This tab's history has no page in that direction. Navigate to a url instead.")
	default:
		destination = entry.URL
	}
	if !p.awaitCommit(ctx, destination) {
		return nil
	}
	left, err := p.clearTheWay(ctx)
	if err != nil {
		return err
	}
	if step == 0 {
		p.tab.CountReload()
	}
	if step == 0 && (!left || entry == nil) {
		p.reloading.Store(true)
		return begin(ctx, p, destination, cdppage.Reload, cdppage.ReloadParams{})
	}
	return begin(ctx, p, destination, cdppage.NavigateToHistoryEntry, cdppage.NavigateToHistoryEntryParams{EntryID: entry.ID})
}

// Neighbour returns the address that Go would lead to, or "".
func (p *Page) Neighbour(ctx context.Context, step int) (string, error) {
	history, err := p.history(ctx)
	if entry := neighbour(history, step); entry != nil {
		return entry.URL, err
	}
	return "", err
}

// history falls back on the last answer while a document commits, when the browser gives none.
func (p *Page) history(ctx context.Context) (cdppage.GetNavigationHistoryResult, error) {
	history, err := cdp.Call(ctx, p.session, cdppage.GetNavigationHistory, cdp.Empty{})
	if !lostContext(err) {
		return history, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.lastHistory, nil
}

// Stop ends whatever the tab is loading.
func (p *Page) Stop(ctx context.Context) error {
	if !p.awaitCommit(ctx, p.State().URL) {
		return nil
	}
	err := cdp.Do(ctx, p.session, cdppage.StopLoading, cdp.Empty{})
	if err == nil {
		p.update(p.abandonLocked)
	}
	return err
}

// begin sends a navigation command, and waits for its reply, the start of the navigation, or a dialog.
func begin[P, R any](ctx context.Context, p *Page, destination string, command cdp.Command[P, R], params P) error {
	p.mu.Lock()
	loader := p.nav.loader
	p.began, p.leavingFor = p.nav.outcome, &destination
	p.mu.Unlock()
	defer p.session.Go(func() { p.escort(&destination) })
	p.dismissDialog(ctx) // One may have opened since the way was cleared.
	reply := cdp.Send(p.session, command, params)
	for {
		changed := p.changed.Next()
		p.mu.Lock()
		begun := p.nav.loader != loader && p.nav.loader != "" || p.state.Dialog != nil
		p.mu.Unlock()
		if begun {
			return nil
		}
		select {
		case <-reply.Done():
			_, err := reply.Wait(ctx)
			if refusal, ok := errors.AsType[*cdp.Error](err); ok {
				return fault.New(fault.NavigationFailed, "The browser refused: %s. Check the address.", refusal.Message)
			}
			return err
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
