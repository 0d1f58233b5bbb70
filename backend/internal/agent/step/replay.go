package step

import (
	"context"
	"slices"
	"time"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/snapshot"
)

const (
	// replayTimeout is how long a flow waits for a target or an effect. During recording, the model's pauses
	// gave the page extra time.
	replayTimeout = 10 * time.Second
	// Several matches rarely become one.
	ambiguityTimeout = 2 * time.Second
)

// whileItMayAppear calls try once. In a replay it retries as long as the target is missing and nothing has been sent.
func (s *Session) whileItMayAppear(longest time.Duration, try func() (mayRetry bool, err error)) error {
	for began := time.Now(); ; {
		mayRetry, err := try()
		timeout, code := max(longest, replayTimeout), fault.CodeOf(err)
		if code == fault.TargetAmbiguous {
			timeout = ambiguityTimeout
		}
		passing := slices.Contains([]fault.Code{fault.TargetNotFound, fault.TargetAmbiguous, fault.TargetCovered, fault.TargetDisabled, fault.StaleRef, fault.DocumentChanged}, code)
		if !s.Replaying || !mayRetry || !passing || time.Since(began) > timeout {
			return err
		}
		if err := s.nextChange(); err != nil {
			return err
		}
	}
}

// nextChange counts a dialog as a change, since the dialog may be what the step waits for.
func (s *Session) nextChange() error {
	if err := s.Read(func(ctx context.Context) error { return action.NextChange(ctx, s.Page) }); fault.CodeOf(err) != fault.DialogOpen {
		return err
	}
	return nil
}

// Locate returns the ref of a flow's target, for a step that is not an action.
func (s *Session) Locate(target flow.Target) (string, error) {
	var element snapshot.Element
	err := s.whileItMayAppear(0, func() (bool, error) {
		return true, s.Read(func(ctx context.Context) (err error) {
			element, err = s.View.Locate(ctx, target)
			return err
		})
	})
	return element.Ref, err
}

// Sight describes the element of a step that is not an action, so that the step can be saved in a flow.
func (s *Session) Sight(ref string) (seen *flow.Sighting) {
	_ = s.Read(func(ctx context.Context) error { // The step itself says what is wrong with the ref.
		element, err := s.View.Resolve(ctx, ref, true)
		if err == nil {
			seen = s.View.Sight(ctx, element)
		}
		return err
	})
	return seen
}
