package step

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/retry"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/effects"
	"pillion/backend/internal/tab/snapshot"
)

const (
	maxLateFailures = 100
	// writeTimeout is how long work that goes on by itself waits for a write's answer.
	writeTimeout = 20 * time.Second
	writePoll    = 20 * time.Millisecond
)

// lateFailures are the failures of what earlier replies had named as open, until each agent has been told.
type lateFailures struct {
	mu     sync.Mutex
	untold []lateFailure
}

type lateFailure struct{ agent, text string }

func (l *lateFailures) add(agent, tab string, e effects.Entry) {
	text := e.Request.Problem(MaxAddress)
	if e.Kind == effects.Message || !e.Request.Failed() {
		text = "Never answered, so it may or may not have been carried out: " + quote.Cut(e.String(), MaxAddress)
	}
	text += fmt.Sprintf(" (left open by your earlier step in %s)", tab)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.untold = append(l.untold[max(0, len(l.untold)-maxLateFailures):], lateFailure{agent, text})
}

// leaveOpen records what the call's steps have left open, and has the agent told if any of it fails.
func (s *Session) leaveOpen(going effects.Unsettled) { s.leaveOpenSince(s.Began, going) }

func (s *Session) leaveOpenSince(since time.Time, going effects.Unsettled) {
	late, agent, tab := &s.gate.late, s.Agent, s.Tab.ID
	loading := going.Open
	for _, entry := range s.Page.Effects.Leave(since, func(e effects.Entry) { late.add(agent, tab, e) }) {
		if !slices.ContainsFunc(loading, func(e effects.Entry) bool { return e.Request.Number == entry.Request.Number }) {
			going.Open = append(going.Open, entry)
		}
	}
	s.Last().After.Unsettled = going
}

// LateFailures describes what the agent's earlier steps left open and has failed since. Each is returned once.
func (s *Session) LateFailures() (failures []string) {
	late := &s.gate.late
	late.mu.Lock()
	defer late.mu.Unlock()
	late.untold = slices.DeleteFunc(late.untold, func(f lateFailure) bool {
		if f.agent == s.Agent {
			failures = append(failures, f.text)
		}
		return f.agent == s.Agent
	})
	return failures
}

// AwaitDebounce waits for what the tab's last step has put off, so that the next sees the page that it led to.
func (s *Session) AwaitDebounce() error {
	last := s.Page.Effects.Latest()
	if last == nil || !last.Pending(effects.ForNextStep) {
		return nil
	}
	return s.Settle()
}

// Settle waits again for the effects of the tab's last step, as after a late answer.
func (s *Session) Settle() error {
	last := s.Page.Effects.Latest()
	if last == nil {
		return nil
	}
	ctx, cancel := s.Page.Guard(s.Ctx)
	defer cancel()
	_, err := action.Resume(ctx, s.Page, last, effects.ForNextStep)
	if snapshot.Changing(err) {
		return nil
	}
	return err
}

// AwaitWrites waits for the answers to the writes that the tab's steps have made since a time, and reports whether all came.
func (s *Session) AwaitWrites(since time.Time) (answered bool, err error) {
	err = retry.Until(retry.Every(s.Ctx, writePoll), func(waited time.Duration) (bool, error) {
		s.leaveOpenSince(since, effects.Unsettled{})
		answered = !slices.ContainsFunc(s.Last().After.Unsettled.Open, func(e effects.Entry) bool {
			return e.Kind == effects.Request && e.Writes() && e.Request.Status == 0
		})
		return answered || waited > writeTimeout || s.Page.State().Blocked() != nil, nil
	})
	return answered, err
}
