package tools

import (
	"context"
	"time"

	"pillion/backend/internal/action"
	"pillion/backend/internal/browser"
	"pillion/backend/internal/control"
	"pillion/backend/internal/fault"
	"pillion/backend/internal/page"
	"pillion/backend/internal/snapshot"
	"pillion/backend/internal/timeline"
)

const (

	// hungAfter is how long a page may ignore a call before it is called hung.
	hungAfter = 10 * time.Second
	// closeNews is how soon a browser reports a tab closed once its session has ended.
	closeNews = time.Second
)

var errNotResponding = fault.New(fault.Timeout, "The tab is not responding; a script may be stuck in a loop. Reload it with browser_navigate, or close it.")

// session is one call: its tab, and the reply so far.
type session struct {
	*Runner
	caller Caller
	call   *control.Call
	ctx    context.Context
	verb   string
	tabID  string
	began  time.Time

	tab    *browser.Tab
	page   *page.Page
	view   *snapshot.View
	memory *tabMemory
	thaw   func()
	// probed is when the page last showed that it answers.
	probed time.Time

	// head is what happened before the call; rows follow it.
	head, rows []string
	image      []byte
	limit      int
	// budgeted is set once the rest of the limit has been given to the page's lines.
	budgeted bool
	recorded bool
	entries  []timeline.Entry
}

// hold takes the call's tab without touching its page.
func (s *session) hold(intent control.Intent) error {
	tab, err := s.call.Find(s.tabID, intent)
	if err != nil {
		return err
	}
	s.tab = tab
	return s.call.Use(tab, intent)
}

// use takes the call's tab and its page.
func (s *session) use(intent control.Intent) error {
	if err := s.hold(intent); err != nil {
		return err
	}
	return s.enter(s.tab)
}

// enter makes a tab that the call holds the one that it reads and reports on.
func (s *session) enter(tab *browser.Tab) error {
	s.leave()
	s.tab, s.page, s.probed = tab, nil, time.Time{}
	p, err := tab.Page(s.ctx)
	if err != nil {
		return err
	}
	s.page, s.memory, s.thaw = p, s.memoryOf(tab), p.Freeze()
	s.view = s.memory.refs.View(s.call.Agent(), p, s.Redactor)
	if s.memory.problemsOf != p {
		s.memory.problemsOf, s.memory.problems = p, 0
	}
	p.KeepAwake()
	if len(s.rows) == 0 {
		s.head = append(s.head, s.news()...)
	}
	return nil
}

func (s *session) leave() {
	if s.thaw != nil {
		s.thaw()
		s.thaw = nil
	}
}

// ready makes sure that the page can answer, and that it is one that agents may see.
func (s *session) ready(ctx context.Context) error {
	if err := action.AwaitDocument(ctx, s.page); err != nil {
		return err
	}
	if time.Since(s.probed) > time.Second {
		if !s.page.Responds(ctx, hungAfter) && ctx.Err() == nil && s.page.Session().Err() == nil {
			return errNotResponding
		}
		s.probed = time.Now()
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return s.call.MayRead(s.tab, s.page.State().URL)
}

// read runs a read of the page, again if the document changed under it.
func (s *session) read(do func(context.Context) error) error {
	ctx, cancel := s.page.Guard(s.ctx)
	defer cancel()
	var err error
	for range 2 {
		if err = s.ready(ctx); err == nil {
			err = do(ctx)
		}
		if !snapshot.Changing(err) {
			break
		}
		if err := action.NextChange(ctx, s.page); err != nil {
			return err
		}
	}
	return err
}

// usable is for a call that is about to act: it refuses a page that cannot, or may not, be acted on.
func (s *session) usable() error {
	if state := s.page.State(); state.BadCertificate() {
		return loadFailure(state)
	}
	return s.read(func(context.Context) error { return nil })
}
