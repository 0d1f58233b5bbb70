package step

import (
	"context"
	"slices"
	"time"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/retry"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/locator"
	"pillion/backend/internal/tab/snapshot"
)

// Several matches rarely become one.
const ambiguityTimeout = 2 * time.Second

var passingFaults = []fault.Code{
	fault.TargetNotFound, fault.TargetAmbiguous, fault.TargetCovered, fault.TargetDisabled,
	fault.StaleRef, fault.DocumentChanged,
}

// whileItMayAppear calls try, and again for as long as TargetTimeout allows and nothing has been sent.
func (s *Session) whileItMayAppear(longest time.Duration, try func() (mayRetry bool, err error)) error {
	return retry.Until(s.NextChange, func(waited time.Duration) (bool, error) {
		mayRetry, err := try()
		timeout, code := max(longest, s.TargetTimeout), fault.CodeOf(err)
		if code == fault.TargetAmbiguous {
			timeout = ambiguityTimeout
		}
		if s.TargetTimeout > 0 && mayRetry && slices.Contains(passingFaults, code) && waited <= timeout {
			return false, nil
		}
		return true, err
	})
}

// NextChange waits until the page may have changed. A dialog counts, since it may be what the step waits for.
func (s *Session) NextChange() error {
	err := s.Read(func(ctx context.Context) error { return action.NextChange(ctx, s.Page) })
	if fault.CodeOf(err) == fault.DialogOpen {
		return nil
	}
	return err
}

// Locate enters the call's tab and returns the ref of an element, for a step that is not an action.
func (s *Session) Locate(wanted locator.Locator) (string, error) {
	if err := s.Use(control.Read); err != nil {
		return "", err
	}
	var element snapshot.Element
	err := s.whileItMayAppear(0, func() (bool, error) {
		return true, s.Read(func(ctx context.Context) (err error) {
			element, err = s.View.Locate(ctx, wanted)
			return err
		})
	})
	return element.Ref, err
}

// NamesElement reports whether a ref is given, and is not that of the page.
func NamesElement(ref string) bool { return ref != "" && snapshot.CleanRef(ref) != action.PageRef }

// RecordTarget describes the element of a step that is not an action, so that it can be found on a later visit.
func (s *Session) RecordTarget(ref string) {
	if s.Unread || !NamesElement(ref) {
		return
	}
	_ = s.Read(func(ctx context.Context) error { // The step itself says what is wrong with the ref.
		element, err := s.View.Resolve(ctx, ref, true)
		if err == nil {
			s.Last().Recorded = s.View.Record(ctx, element)
		}
		return err
	})
}
