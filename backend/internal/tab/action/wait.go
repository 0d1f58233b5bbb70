package action

import (
	"cmp"
	"context"
	"time"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/retry"
	"pillion/backend/internal/tab/snapshot"
)

func (a *Actor) wait(ctx context.Context, step Step) error {
	if err := a.baseline(ctx); err != nil {
		return err
	}
	a.result.Verified = true
	if !step.Target.Given() {
		if err := a.Aimed(step, snapshot.Element{}); err != nil {
			return err
		}
		return retry.Sleep(ctx, step.Waits())
	}
	changes := func() error { return cmp.Or(AwaitDocument(ctx, a.page), NextChange(ctx, a.page)) }
	return retry.Until(changes, func(waited time.Duration) (bool, error) {
		element, err := a.visibleNow(ctx, step.Target)
		switch {
		case err != nil && !snapshot.Changing(err):
			return true, err
		case element.Ref != "":
			a.result.Element, a.result.Recorded = element, a.record(ctx, element, nil, false)
			a.verified(IsVisible, "")
			return true, nil
		case waited > step.Waits():
			return true, fault.New(fault.Timeout, "After %s, %s is not visible. Take a snapshot, or wait again.",
				step.Waits(), cmp.Or(step.Target.Ref, step.Target.Description.String()))
		}
		return false, nil
	})
}

// visibleNow returns a visible match of a target; its Ref is empty when there is none.
func (a *Actor) visibleNow(ctx context.Context, target Target) (snapshot.Element, error) {
	if target.Ref != "" {
		element, err := a.View.Resolve(ctx, target.Ref, true)
		if err != nil {
			return snapshot.Element{}, err
		}
		if state, err := StateOf(ctx, element); err != nil || !state.Visible {
			return snapshot.Element{}, err
		}
		return element, nil
	}
	matches, err := a.View.Find(ctx, target.Description)
	if shown := visible(matches); err == nil && target.index() < len(shown) {
		return a.View.Describe(ctx, shown[target.index()].Document, shown[target.index()].Node)
	}
	return snapshot.Element{}, err
}
