// Package page models one attached tab: its frames and documents, navigation,
// prompts, viewport and console.
package page

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/inspector"
	cdppage "github.com/chromedp/cdproto/page"

	"pillion/backend/internal/base/fanout"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/effects"
)

// Config is what a Page needs from the browser that it belongs to.
type Config struct {
	Kind   driver.Kind
	Traits driver.Traits
	// Context is the set of cookies, storage and permissions that the tab is in.
	Context driver.ContextID
	// Prepare is the driver's set-up for each new session.
	Prepare func(session *cdp.Session, languages string)
	// Gate is asked before each document request, redirects included, and after GateAll before any other. It may block.
	Gate func(context.Context, Outgoing) error
	// TabState is the tab's own, and the same for each of its sessions.
	TabState *TabState
	// Viewport is the size to start with.
	Viewport Viewport
	// URL and Title are what the browser last reported.
	URL, Title string
}

// State is what a tab shows at one moment.
type State struct {
	URL   string
	Title string
	// PendingURL is set from the start of a navigation until it commits or ends.
	PendingURL string
	// Loading is what a browser's spinner shows.
	Loading bool
	// Parsed is set once the document's DOMContentLoaded has fired, Loaded once its load has.
	Parsed, Loaded bool
	// Status is the document's HTTP status, or 0.
	Status int
	// LoadError is Chromium's name for why the error page is shown, such as net::ERR_CERT_AUTHORITY_INVALID.
	LoadError    string
	CanGoBack    bool
	CanGoForward bool
	Crashed      bool
	// Unready is why the tab's set-up is incomplete. Mend clears it.
	Unready error

	Dialog  *Dialog
	Chooser *Chooser
	Auth    *Auth
	Asked   *Asked
}

// EventKind says which fields of an Event are set.
type EventKind int

// The kinds of event.
const (
	// StateChanged carries nothing; read State.
	StateChanged EventKind = iota
	// DocumentCreated carries the Document, in any frame.
	DocumentCreated
	// WorldMessage carries the Document, World and Payload of a script's send().
	WorldMessage
	// WindowRequested says that the page asked for a new tab; Payload is the URL.
	WindowRequested
)

// Event is something that happened in a page.
type Event struct {
	Kind     EventKind
	Document *Document
	World    string
	Payload  string
}

// Page is one attached tab. It lasts as long as its session.
type Page struct {
	Screen     Screen
	Screencast Screencast
	Console    Console
	WebTools   WebTools
	Video      VideoRecorder
	Tracer     Tracer
	Effects    effects.Ledger

	permissions permissions
	interceptor interceptor

	session *cdp.Session
	config  Config
	tab     *TabState
	life    context.Context
	events  fanout.List[Event]
	changed fanout.Signal
	// reloading is set from Reload until its navigation starts.
	reloading atomic.Bool
	// resuming is the address given to Resume, until a document has arrived.
	resuming atomic.Pointer[string]
	// askedForTab is when a link last asked to open in a new tab that has not come yet.
	askedForTab atomic.Pointer[time.Time]
	attendant   atomic.Pointer[func(PermissionRequest) bool]

	mu       sync.Mutex
	state    State
	main     *Frame
	frames   map[cdp.FrameID]*Frame
	sessions map[*cdp.Session]*sessionState
	nav      navigation
	began    Outcome
	timers   timerWatch
	// leavingFor is the address of the navigation that Pillion began, until escort has seen it end.
	leavingFor  *string
	lastHistory cdppage.GetNavigationHistoryResult
	// intercepts counts the reasons to keep the native file dialog from opening.
	intercepts int
	// redo resends the set-up commands that the browser refused.
	redo []func()
}

// New sets a tab's session up and lets it run. It does not wait, so an event handler may call it.
func New(session *cdp.Session, config Config) *Page {
	life, end := context.WithCancelCause(context.Background())
	p := &Page{
		session:  session,
		config:   config,
		life:     life,
		state:    State{URL: config.URL, Title: config.Title},
		frames:   map[cdp.FrameID]*Frame{},
		sessions: map[*cdp.Session]*sessionState{},
		tab:      config.TabState,
		Screen:   Screen{viewer: config.Viewport},
		timers:   timerWatch{eventName: rand.Text()},
	}
	p.Screen.page, p.Screencast.page, p.Console.page, p.WebTools.page = p, p, p, p
	p.Video.page, p.Tracer.page, p.permissions.page, p.interceptor.page = p, p, p, p
	if !config.Traits.Windowed {
		p.intercepts = 1
	}
	session.Go(func() {
		<-session.Done()
		end(session.Err())
		p.Requests().AbandonSession(session)
		p.Effects.Wake()
		p.mu.Lock()
		defer p.mu.Unlock()
		p.dropFrameLocked(p.main)
	})

	cdp.On(session, inspector.TargetCrashed, func(inspector.EventTargetCrashed) { p.onCrashed() })
	p.tab.mu.Lock()
	p.tab.onPrivate = p.onPrivate
	p.tab.mu.Unlock()
	p.watchNavigation()
	p.watchDialogs()
	cdp.Send(session, inspector.Enable, cdp.Empty{})
	// An activated prerender would replace the target that this session is attached to.
	cdp.Send(session, cdppage.SetPrerenderingAllowed, cdppage.SetPrerenderingAllowedParams{IsAllowed: false})
	cdp.Send(session, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	p.Console.expectReplay()
	p.adopt(session)
	return p
}

// Session is the tab's own session, which takes input and screenshots.
func (p *Page) Session() *cdp.Session { return p.session }

// TabState is what outlives this page's session.
func (p *Page) TabState() *TabState { return p.tab }

// Kind says whose browser the tab is in.
func (p *Page) Kind() driver.Kind { return p.config.Kind }

// Traits describes the browser that the tab is in.
func (p *Page) Traits() driver.Traits { return p.config.Traits }

// Watch calls watch for each event, on the protocol reader: it must not wait for the browser.
func (p *Page) Watch(watch func(Event)) (stop func()) { return p.events.Add(watch) }

// State returns what the tab shows now.
func (p *Page) State() State {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.state
}

// SetTitle records the document's title.
func (p *Page) SetTitle(title string) {
	p.update(func(s *State) { s.Title = quote.Cut(title, maxPromptText) })
}

// update changes the page under its lock and tells watchers if the state differs.
func (p *Page) update(change func(*State)) {
	differs := func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		before := p.state
		change(&p.state)
		return p.state != before
	}()
	p.changed.Raise()
	p.Effects.Wake()
	if differs {
		p.events.Emit(Event{Kind: StateChanged})
	}
}

// Await returns once met is true of the state.
func (p *Page) Await(ctx context.Context, met func(State) bool) (State, error) {
	for {
		changed := p.changed.Next()
		state := p.State()
		if met(state) {
			return state, nil
		}
		select {
		case <-changed:
		case <-p.session.Done():
			return state, p.session.Err()
		case <-ctx.Done():
			return state, context.Cause(ctx)
		}
	}
}

// Blocked returns the reason why the page cannot answer now, or nil.
func (s State) Blocked() error {
	switch {
	case s.Crashed:
		return fault.Advised(fault.PageCrashed, fault.ReloadTab, "The tab's renderer crashed.")
	case s.Dialog != nil:
		return fault.Advised(fault.DialogOpen, fault.AnswerDialog, "%s.", s.Dialog)
	case s.Auth != nil:
		return fault.Advised(fault.DialogOpen, fault.AskForSignIn, "%s.", s.Auth)
	}
	return s.Unready
}

// Guard returns a context that ends, with the reason as its cause, as soon as the
// page cannot answer. Calls made under it therefore never hang on a dialog.
func (p *Page) Guard(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	check := func(event Event) {
		if event.Kind != StateChanged {
			return
		}
		if err := p.State().Blocked(); err != nil {
			cancel(err)
		}
	}
	stopWatching := p.Watch(check)
	stopFollowing := context.AfterFunc(p.life, func() { cancel(context.Cause(p.life)) })
	check(Event{Kind: StateChanged})
	return ctx, func() {
		stopWatching()
		stopFollowing()
		cancel(nil)
	}
}

func (p *Page) onPrivate(private bool) {
	if private {
		p.Tracer.dropForTakeOver()
	}
	p.Video.sync()
}

func (p *Page) onCrashed() {
	p.update(func(s *State) {
		*s = State{
			URL: s.URL, Title: s.Title, CanGoBack: s.CanGoBack, CanGoForward: s.CanGoForward, Crashed: true, Unready: s.Unready,
		}
		if p.main != nil {
			p.endDocumentLocked(p.main)
		}
	})
}

// IsRefusal reports whether the browser answered a command with an error of its own.
func IsRefusal(err error) bool {
	_, refused := errors.AsType[*cdp.Error](err)
	return refused
}
