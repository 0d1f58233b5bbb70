package step

import (
	"context"
	"time"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/stopwatch"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/effects"
	"pillion/backend/internal/tab/evidence"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/snapshot"
)

// hungAfter is how long a page may ignore a call before it is called hung.
const hungAfter = 10 * time.Second

// Session is one call's access to its tab.
type Session struct {
	*Deps
	Caller
	Options
	// Records has one record from the start, so that a refused call is recorded too.
	Records []*Record
	Control *control.Call
	// Ctx ends at the call's deadline, when it is cancelled, or when the person takes its tab over.
	Ctx   context.Context
	Began time.Time
	// Tab is nil until the call has one, and Page and View until it has entered that.
	Tab  *browser.Tab
	Page *page.Page
	View *snapshot.View
	// Brief leaves the page out of a reply that reports no failure.
	Brief bool
	// Target is the element of the latest action, if it had one.
	Target snapshot.Element
	// Witness follows the latest action, unless doing that twice would do no harm.
	Witness *evidence.Witness
	// Earlier lists the errors that the page had before the call entered it.
	Earlier []string
	// NewContext is set when the call has opened the first tab of a context.
	NewContext *NewContext
	// Saved are the paths of the files that the call has made.
	Saved []string
	// ShowPersonsChanges, if set, is called before the call reads a tab that the person has used since the agent saw it.
	ShowPersonsChanges func()

	gate   *Gate
	memory *memory
	watch  *stopwatch.Watch
	thaw   func()
	// unsealed are the documents whose seal the call has lifted.
	unsealed []*page.Document
	// probed is when the page last responded.
	probed time.Time
}

// Acquire acquires the call's tab without touching its page.
func (s *Session) Acquire(intent control.Intent) error {
	tab, err := s.Control.Find(s.TabID, intent)
	if err != nil {
		return err
	}
	s.Tab = tab
	return s.Control.Use(tab, intent)
}

// Use is Acquire and then Enter.
func (s *Session) Use(intent control.Intent) error {
	if err := s.Acquire(intent); err != nil {
		return err
	}
	return s.Enter(s.Tab)
}

// Enter makes an acquired tab the one that the call reads and reports on.
func (s *Session) Enter(tab *browser.Tab) error {
	first := s.memory == nil
	s.leave()
	s.Tab, s.Page, s.memory, s.probed = tab, nil, s.gate.memoryOf(tab), time.Time{}
	// Any agent may have seen a restored tab in the previous run.
	if _, known := s.memory.reloadsSeen[s.Control.Agent()]; !known && !tab.Restored {
		s.NoteSeen()
	}
	p, err := tab.Page(s.Ctx)
	if err != nil {
		return err
	}
	s.Page, s.thaw = p, p.Screen.Freeze()
	reader := s.Control.Agent()
	if s.Aside {
		reader += "\naside"
	}
	s.View = s.memory.refs.View(reader, p, s.Redactor)
	p.Screencast.KeepAwake()
	if first && !s.Passing {
		s.Earlier = s.NewProblems()
	}
	if show := s.ShowPersonsChanges; show != nil && s.Control.Unseen(tab) {
		s.ShowPersonsChanges = nil
		show()
	}
	return nil
}

func (s *Session) leave() {
	for _, d := range s.unsealed {
		d.Engine().LowerSeal()
	}
	s.unsealed = nil
	if s.thaw != nil {
		s.thaw()
		s.thaw = nil
	}
}

// Reloaded reports whether the tab has been loaded again since the agent was last shown its page.
func (s *Session) Reloaded() bool {
	return s.memory.reloadsSeen[s.Control.Agent()] != s.Tab.State.Reloads()
}

// NoteSeen records that the agent knows of every reload so far.
func (s *Session) NoteSeen() { s.memory.reloadsSeen[s.Control.Agent()] = s.Tab.State.Reloads() }

// ShownURL is the address that NoteURL last recorded for the tab.
func (s *Session) ShownURL() string { return s.memory.shownURL }

// NoteURL records the tab's address as given in a reply.
func (s *Session) NoteURL() {
	if s.memory != nil {
		s.memory.shownURL = s.Tab.Info().URL
	}
}

// NewProblems returns the page's errors since they were last asked for.
func (s *Session) NewProblems() (problems []string) {
	if s.Page != nil && s.Tab.Err() == nil {
		problems, s.memory.problems = s.Tab.State.Problems(s.memory.problems)
	}
	return problems
}

// Ready makes sure that the page can answer, and that it is one that agents may see.
func (s *Session) Ready(ctx context.Context) error {
	if err := action.AwaitDocument(ctx, s.Page); err != nil {
		return err
	}
	if time.Since(s.probed) > time.Second {
		if !s.Page.Responds(ctx, hungAfter) && ctx.Err() == nil && s.Page.Session().Err() == nil {
			return errNotResponding
		}
		s.probed = time.Now()
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	// A session that has just begun does not know yet what kind of document it has.
	if _, err := s.Page.Main(ctx); err != nil {
		return err
	}
	if err := s.Control.MayRead(s.Tab, s.Page.State().URL); err != nil {
		return err
	}
	return s.followSecrets(ctx)
}

// Read runs a read of the page, and retries if the document changed under it.
func (s *Session) Read(do func(context.Context) error) error {
	defer stopwatch.Time(s.Ctx, stopwatch.Reading)()
	err := s.read(do)
	for tries := 0; tries < 2 && s.reattach(err); tries++ {
		err = s.read(do)
	}
	return err
}

func (s *Session) read(do func(context.Context) error) error {
	ctx, cancel := s.Page.Guard(s.Ctx)
	defer cancel()
	var err error
	for range 2 {
		if err = s.Ready(ctx); err == nil {
			err = do(ctx)
		}
		if !snapshot.Changing(err) {
			break
		}
		if err := action.NextChange(ctx, s.Page); err != nil {
			return err
		}
	}
	return err
}

// Usable refuses a page that cannot, or may not, be acted on.
func (s *Session) Usable() error {
	if state := s.Page.State(); state.BadCertificate() {
		return LoadFailure(state)
	}
	return s.Read(func(context.Context) error { return nil })
}

// checkUnreloaded refuses to act on a page that has lost what the agent saw or entered in it, and shows the new one.
func (s *Session) checkUnreloaded() (Look, error) {
	if !s.Reloaded() {
		return nil, nil
	}
	// The refusal stands even if the new page cannot be shown.
	s.Last().After.Unsettled, _ = s.awaitLoad()
	if s.Ctx.Err() != nil {
		return nil, context.Cause(s.Ctx)
	}
	s.NoteSeen()
	return s.Snapshot, fault.New(fault.PageReloaded,
		"%s was loaded again since you saw it, so nothing ran. What was entered in it may be gone: "+
			"check the page before you act.", s.Tab.ID)
}

func (s *Session) awaitLoad() (effects.Unsettled, error) {
	ctx, cancel := s.Page.Guard(s.Ctx)
	defer cancel()
	return action.AwaitLoad(ctx, s.Page)
}

// Idle releases the call's tab, for a call that goes on to wait for other calls.
func (s *Session) Idle() {
	s.leave()
	s.Control.Idle()
	s.Tab, s.Page, s.View = nil, nil, nil
}

// reattach reports whether err is a debugger detach that it recovered from. The person's browser detaches the debugger
// when a frame loads that extensions may not access, such as its PDF viewer's, and then allows it to attach again.
func (s *Session) reattach(err error) bool {
	if fault.CodeOf(err) != fault.NotAllowed || s.Tab.Kind != driver.Personal || s.Page.Session().Err() == nil {
		return false
	}
	if _, err := s.Tab.Page(s.Ctx); err != nil {
		return false
	}
	return s.Enter(s.Tab) == nil
}
