package step

import (
	"cmp"
	"slices"
	"sync/atomic"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/base/stopwatch"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/evidence"
	"pillion/backend/internal/tab/page"
)

// Followed is the outcome of a step.
type Followed struct {
	Status           int
	Dialog, Download string
	// Opened is the id of a new tab.
	Opened string
	Closed bool
	// Evidence is nil for a step that sent the page no input. An answer that comes after the reply still adds to it.
	Evidence *atomic.Pointer[evidence.Evidence]
}

// Take updates the fields that can be read from the page at any time.
func (f *Followed) Take(p *page.Page) {
	state := p.State()
	if f.Status, f.Dialog = state.Status, ""; state.Dialog != nil {
		f.Dialog = cmp.Or(state.Dialog.Message, " ")
	}
}

// Keep sets the evidence.
func (f *Followed) Keep(e evidence.Evidence) {
	if f.Evidence == nil {
		f.Evidence = &atomic.Pointer[evidence.Evidence]{}
	}
	f.Evidence.Store(&e)
}

// NoteFollowed records the page's state after the latest step.
func (s *Session) NoteFollowed() {
	if s.Page != nil {
		s.Last().After.Followed.Take(s.Page)
	}
}

// watchStep starts to follow a step, just before its input.
func (s *Session) watchStep(op action.Op, target *page.Document) {
	if op.Has(action.Repeatable) || s.Witness != nil && !op.Has(action.OnDialog) {
		return
	}
	defer stopwatch.Time(s.Ctx, stopwatch.Describing)()
	if last := s.memory.witness; !op.Has(action.OnDialog) {
		s.completeEvidence()
		s.Witness = evidence.Watch(s.Ctx, s.Page, target, op.Has(action.Submits))
	} else if last.Follows(s.Page) {
		s.Witness = last.Next()
	}
	s.memory.witness, s.memory.unanswered = s.Witness, nil
}

// keepEvidence records what the latest step has brought about. Whoever replays a step reads that for itself.
func (s *Session) keepEvidence(op action.Op) {
	if !s.Witness.Follows(s.Page) || s.Unread || !op.Has(action.Submits) && !s.Witness.Wrote() {
		return
	}
	defer stopwatch.Time(s.Ctx, stopwatch.Describing)()
	followed, now := &s.Last().After.Followed, s.Witness.Read(s.Ctx)
	if followed.Keep(now); slices.ContainsFunc(now.Writes, func(w evidence.Write) bool { return w.Open }) {
		s.memory.unanswered = followed.Evidence
	}
}

// completeEvidence adds what has come of a step whose writes were still open at its reply.
func (s *Session) completeEvidence() {
	if kept := s.memory.unanswered; kept != nil && s.memory.witness.Follows(s.Page) {
		kept.Store(new(s.memory.witness.Read(s.Ctx)))
	}
	s.memory.unanswered = nil
}

// AwaitEvidence waits for the answers to the agent's last step, so that a flow that is saved next has their effects.
func (s *Session) AwaitEvidence() {
	if s.Control.Current() == nil || s.Use(control.Read) != nil || s.memory.unanswered == nil {
		return
	}
	if answered, err := s.AwaitWrites(s.Control.LastActed()); answered && err == nil && s.Settle() == nil {
		s.completeEvidence()
	}
}
