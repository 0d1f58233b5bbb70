package step

import (
	"context"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/tab/locator"
	"pillion/backend/internal/tab/snapshot"
)

// Need says how many elements a query must have.
type Need string

// The needs. Only the first is waited for.
const (
	ExactlyOne Need = "one"
	AtMostOne  Need = "some"
	AnyNumber  Need = "all"
)

// BeginReading enters the call's tab for a step that goes by what it reads, so a page that has been reloaded is refused.
func (s *Session) BeginReading() error {
	if err := s.Use(control.Read); err != nil {
		return err
	}
	if _, err := s.checkUnreloaded(); err != nil || s.Page.State().Blocked() != nil {
		return err
	}
	return s.AwaitDebounce()
}

// Match finds and reads a script's locator.
func (s *Session) Match(q locator.Query, need Need, reading snapshot.Reading) (m snapshot.Matched, err error) {
	err = s.whileItMayAppear(0, func() (bool, error) {
		return need == ExactlyOne, s.Read(func(ctx context.Context) (err error) {
			switch m, err = s.View.Match(ctx, q, reading); {
			case err != nil || need == AnyNumber:
				return err
			case need == AtMostOne:
				return s.View.AtMostOne(ctx, m)
			}
			return s.View.ExactlyOne(ctx, m)
		})
	})
	return m, err
}
