package page

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"pillion/backend/internal/chrome/cdp"
)

// ErrDocumentGone fails a call whose document was replaced or removed.
var ErrDocumentGone = errors.New("the document was replaced")

// Frame is the main frame or an iframe. It outlives the documents shown in it.
type Frame struct {
	ID cdp.FrameID
	// Parent is nil for the main frame.
	Parent *Frame

	page     *Page
	document *Document // guarded by page.mu
	children []*Frame  // guarded by page.mu
}

// Document is one document in a frame, from its commit until it is replaced.
type Document struct {
	// Serial is unique within this run of Pillion.
	Serial int64
	// Loader is Chromium's identity for the document, which outlasts a session.
	Loader string
	Frame  *Frame
	// Session reaches the document's process.
	Session *cdp.Session
	// URL is where the document was loaded from.
	URL      string
	MimeType string

	life context.Context
	end  context.CancelCauseFunc
	// stillAsOf is the survey since which a frame has reported no change, or 0.
	stillAsOf atomic.Int64
	// actedIn is set once an agent has acted in it.
	actedIn atomic.Bool

	mu     sync.Mutex
	worlds map[string]*World
}

// sessionState is what a page keeps for each process that shows some of its frames.
type sessionState struct {
	worlds map[runtime.ExecutionContextID]*World
	// timersOf is the document that the timer breakpoints were set in.
	timersOf     *Document
	hasIntervals bool
	consoleCalls int
	replayEnded  bool
}

var documentSerials atomic.Int64

// Gone reports whether the document has been replaced, removed or detached from.
func (d *Document) Gone() bool { return d.life.Err() != nil }

// Unchanged reports whether a frame has promised at this survey to report any change, and has reported none.
func (d *Document) Unchanged(survey int) bool { return d.stillAsOf.Load() == int64(survey) }

// Page is the tab that shows the document.
func (d *Document) Page() *Page { return d.Frame.page }

// Bind returns a context that also ends when the document does, with ErrDocumentGone or the crash as its cause.
func (d *Document) Bind(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	stop := context.AfterFunc(d.life, func() { cancel(context.Cause(d.life)) })
	if d.Gone() {
		cancel(context.Cause(d.life))
	}
	return ctx, func() {
		stop()
		cancel(nil)
	}
}

// Document returns what the frame shows now, or nil between documents.
func (f *Frame) Document() *Document {
	f.page.mu.Lock()
	defer f.page.mu.Unlock()
	return f.document
}

// Frame returns the frame with this id, or nil.
func (p *Page) Frame(id cdp.FrameID) *Frame {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.frames[id]
}

// Documents lists the document of every frame, parents first.
func (p *Page) Documents() []*Document {
	p.mu.Lock()
	defer p.mu.Unlock()
	var documents []*Document
	var visit func(*Frame)
	visit = func(f *Frame) {
		if f == nil || f.document == nil {
			return
		}
		documents = append(documents, f.document)
		for _, child := range f.children {
			visit(child)
		}
	}
	visit(p.main)
	return documents
}

// Top returns the top document. It is nil while there is none, and for a nil page.
func (p *Page) Top() *Document {
	if p == nil {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.main == nil {
		return nil
	}
	return p.main.document
}

// Main returns the top document, waiting for it in a tab that is just opening.
func (p *Page) Main(ctx context.Context) (*Document, error) {
	var main *Document
	_, err := p.Await(ctx, func(State) bool {
		main = p.Top()
		return main != nil
	})
	return main, err
}

func (p *Page) watchFrames(s *cdp.Session) {
	cdp.On(s, cdppage.FrameAttached, func(e cdppage.EventFrameAttached) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.frameLocked(e.FrameID, e.ParentFrameID)
	})
	cdp.On(s, cdppage.LifecycleEvent, func(e cdppage.EventLifecycleEvent) { p.onLifecycle(s, e) })
	cdp.On(s, cdppage.FrameNavigated, func(e cdppage.EventFrameNavigated) {
		p.WebTools.drop(e.Frame.ID)
		p.enter(e.Frame)
		restored := e.Type == cdppage.NavigationTypeBackForwardCacheRestore
		p.commit(s, e.Frame, func(state *State) {
			p.tab.Trust.show(string(e.Frame.LoaderID), e.Frame.URL, restored || string(e.Frame.LoaderID) == p.nav.loader)
			p.committedLocked(state, e.Frame, restored)
		})
		if restored {
			// Frames that come back from the cache are not announced again.
			p.readFrameTree(s)
			p.WebTools.listAgain(s)
		}
	})
	cdp.On(s, cdppage.FrameDetached, func(e cdppage.EventFrameDetached) {
		p.mu.Lock()
		defer p.mu.Unlock()
		frame := p.frames[e.FrameID]
		switch {
		case frame == nil:
		case e.Reason != cdppage.FrameDetachedReasonSwap:
			p.dropFrameLocked(frame)
		case frame.document != nil && frame.document.Session == s:
			p.endDocumentLocked(frame)
		}
	})
	cdp.On(s, target.AttachedToTarget, func(e target.EventAttachedToTarget) {
		child := s.Child(e.SessionID)
		if e.TargetInfo.Type != "iframe" {
			p.adoptWorker(s, child, e.TargetInfo.Type)
			return
		}
		cdp.On(child, inspector.TargetCrashed, func(inspector.EventTargetCrashed) { p.endDocumentsOf(child) })
		p.adopt(child)
		s.Go(func() {
			<-child.Done()
			p.Requests().AbandonSession(child)
			p.endDocumentsOf(child)
			p.mu.Lock()
			defer p.mu.Unlock()
			delete(p.sessions, child)
		})
	})
}

// readFrameTree fills in the documents that loaded before Pillion was listening.
func (p *Page) readFrameTree(s *cdp.Session) {
	reply := cdp.Send(s, cdppage.GetFrameTree, cdp.Empty{})
	var visit func(*cdppage.FrameTree)
	visit = func(tree *cdppage.FrameTree) {
		p.commit(s, tree.Frame, nil)
		for _, child := range tree.ChildFrames {
			visit(child)
		}
	}
	s.Go(func() {
		if result, err := reply.Wait(p.life); err == nil {
			visit(result.FrameTree)
		} else if IsRefusal(err) {
			p.noteRefused(s, err, func() { p.readFrameTree(s) })
		}
	})
}

// commit records a frame's document. If navigated is nil, info may be older than an event already handled, so it only
// fills in a missing document.
func (p *Page) commit(s *cdp.Session, info *proto.Frame, navigated func(*State)) {
	var created *Document
	p.update(func(state *State) {
		frame := p.frameLocked(info.ID, info.ParentID)
		if frame == nil || navigated == nil && frame.document != nil && frame.document.Session == s {
			return
		}
		if navigated != nil || frame.document != nil {
			p.endDocumentLocked(frame)
		}
		created = p.newDocumentLocked(frame, s, string(info.LoaderID), info.URL)
		created.MimeType = info.MimeType
		if frame.Parent == nil && navigated == nil {
			p.tab.Trust.show(created.Loader, info.URL, false)
		}
		switch {
		case frame.Parent != nil:
		case navigated != nil:
			navigated(state)
		case info.URL != "" && info.URL != ":":
			state.URL = addressOf(info)
		}
	})
	if created == nil {
		return
	}
	if created.Frame.Parent == nil {
		s.Go(p.refreshHistory)
	}
	s.Go(created.greet)
	p.Effects.NavigationEnded()
	p.events.Emit(Event{Kind: DocumentCreated, Document: created})
}

func (p *Page) newDocumentLocked(frame *Frame, s *cdp.Session, loader, url string) *Document {
	life, end := context.WithCancelCause(p.life)
	frame.document = &Document{
		Serial: documentSerials.Add(1), Loader: loader, Frame: frame, Session: s, URL: url,
		life: life, end: end, worlds: map[string]*World{},
	}
	return frame.document
}

// frameLocked finds or adds a frame. It is nil when the parent has already gone.
func (p *Page) frameLocked(id, parentID cdp.FrameID) *Frame {
	if known := p.frames[id]; known != nil {
		return known
	}
	frame := &Frame{ID: id, Parent: p.frames[parentID], page: p}
	switch {
	case parentID == "":
		p.dropFrameLocked(p.main)
		p.main = frame
	case frame.Parent == nil:
		return nil
	default:
		frame.Parent.children = append(frame.Parent.children, frame)
	}
	p.frames[id] = frame
	return frame
}

func (p *Page) endDocumentLocked(frame *Frame) {
	for _, child := range slices.Clone(frame.children) {
		p.dropFrameLocked(child)
	}
	document := frame.document
	if document == nil {
		return
	}
	frame.document = nil
	if p.state.Crashed {
		document.end(p.state.Blocked())
	} else {
		document.end(ErrDocumentGone)
	}
	p.Requests().AbandonDocument(document.Loader)
	p.Effects.DocumentEnded(document.Loader, frame.Parent == nil)
	if state := p.sessions[document.Session]; state != nil {
		for id, world := range state.worlds {
			if world.document == document {
				delete(state.worlds, id)
			}
		}
	}
}

func (p *Page) dropFrameLocked(frame *Frame) {
	if frame == nil {
		return
	}
	p.endDocumentLocked(frame)
	delete(p.frames, frame.ID)
	if frame.Parent != nil {
		frame.Parent.children = slices.DeleteFunc(frame.Parent.children, func(f *Frame) bool { return f == frame })
	}
}

func (p *Page) endDocumentsOf(s *cdp.Session) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, frame := range p.frames {
		if frame.document != nil && frame.document.Session == s {
			p.endDocumentLocked(frame)
		}
	}
}

// addressOf is what an address bar shows for a frame, also on an error page.
func addressOf(frame *proto.Frame) string {
	if frame.UnreachableURL != "" {
		return frame.UnreachableURL
	}
	return frame.URL + frame.URLFragment
}
