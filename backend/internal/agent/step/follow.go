package step

import (
	"cmp"
	"context"
	"time"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/effects"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/snapshot"
)

// popupTimeout is how long a tab that a page asked for may take to open, and then to start loading.
const popupTimeout = 2 * time.Second

// follow records what happened after the last step. It switches to a tab that the step opened, or
// back from one that closed.
func (r *run) follow() (Look, error) {
	look, err := r.followInPlace(!r.result.Verified)
	if r.reattach(err) {
		look, err = r.arrived()
	}
	if action.Detached(err) && r.Control.AwaitClosed(r.Tab, closeNews) {
		look, err = r.returnToOpener()
	}
	return look, r.orDialog(err)
}

// orDialog records an open dialog, which is reported but is not a failure.
func (s *Session) orDialog(err error) error {
	if fault.CodeOf(err) != fault.DialogOpen {
		return err
	}
	s.Last().After.Dialog = err
	return nil
}

func (r *run) followInPlace(mayLinger bool) (Look, error) {
	record := r.Last()
	if err := r.Page.Session().Err(); err != nil {
		return nil, err
	}
	if err := r.Page.State().Blocked(); err != nil {
		return nil, err
	}
	r.leaveOpen(r.result.Unsettled)
	opened := r.Control.Opened()
	if r.result.Opens && len(opened) == 0 {
		opened = r.Control.AwaitOpened(popupTimeout)
	}
	if len(opened) > 0 {
		return r.followPopup(opened[len(opened)-1], r.result.OpensBlank)
	}
	downloads := r.awaitDownloads(r.result.Downloads)
	if r.result.Navigated {
		return r.arrived()
	}
	if r.Unread {
		return nil, nil
	}
	if r.result.MovedView && r.View.Partial() {
		return r.Snapshot, nil
	}

	op := action.Op(record.Op)
	if op == action.Wait && r.View.Unseen() {
		return r.Changes, nil
	}
	compare := r.compare
	if r.Brief {
		compare = r.compareBriefly
	}
	var look Look
	var changed bool
	if err := r.Read(func(ctx context.Context) (err error) {
		look, changed, err = compare(ctx, op)
		return err
	}); err != nil {
		return nil, err
	}
	if going := r.result.Unsettled; !changed && r.result.Effects != nil {
		if r.result.Effects.NoteUnchanged(); mayLinger && !downloads && !going.Any() {
			return r.linger()
		}
		r.leaveOpen(going)
	}
	return look, nil
}

// compare returns the Look at the diff, and whether the steps have changed anything.
func (r *run) compare(ctx context.Context, op action.Op) (Look, bool, error) {
	// What a page does once its dialog is answered cannot be distinguished from what it does by itself.
	comparison, err := r.View.Compare(ctx, !op.Has(action.OnDialog), r.actor.Touched()...)
	if err != nil {
		return nil, false, err
	}
	r.leaveOutEchoes(comparison)
	return func(ctx context.Context, budget int) (string, error) {
		if target := r.result.Element; !comparison.Changed() && target.Document != nil && op.Has(action.TakesModifiers) {
			comparison.Restyled, _ = target.Document.Engine().IsRestyled(ctx, target.Node) // One that is gone is not.
		}
		comparison.Open = r.Last().After.Unsettled.Any()
		return comparison.Report(ctx, budget, op.Has(action.MovesFocus))
	}, comparison.Changed(), nil
}

// compareBriefly goes by what the page has reported, where compare reads it again.
func (r *run) compareBriefly(ctx context.Context, op action.Op) (_ Look, changed bool, err error) {
	caused := r.result.Effects
	changed = r.changed || r.result.Verified || op.Has(action.OnDialog) || caused == nil || caused.Changed()
	if !changed {
		changed, err = r.View.LooksDifferent(ctx, op.Has(action.MovesFocus))
	}
	return func(ctx context.Context, budget int) (string, error) {
		warnings, err := r.glance(ctx, budget, false)
		if !changed && warnings == "" {
			return snapshot.NoChange(r.Last().After.Unsettled.Any()), err
		}
		return warnings, err
	}, changed, err
}

// leaveOutEchoes omits from the diff the values that the steps' own lines already report.
func (r *run) leaveOutEchoes(comparison *snapshot.Comparison) {
	for _, record := range r.Records {
		comparison.Told(record.Target.Ref, func(value string) bool {
			return record.Finding.Gives(value) || record.Finding.Kind == action.Document && record == r.Last()
		})
	}
}

// linger checks once more before reporting that a step changed nothing.
func (r *run) linger() (Look, error) {
	ctx, cancel := r.Page.Guard(r.Ctx)
	defer cancel()
	late, err := action.Resume(ctx, r.Page, r.result.Effects, effects.ForAnyChange)
	if err = cmp.Or(err, late.Refusal); err != nil {
		return nil, err
	}
	r.result.Settled = late
	r.keepEvidence(action.Op(r.Last().Op))
	return r.followInPlace(false)
}

// arrived records a document that has just loaded.
func (s *Session) arrived() (Look, error) {
	state := s.Page.State()
	if state.LoadError != "" {
		return nil, LoadFailure(state)
	}
	s.Last().After.Arrived = &Arrival{URL: state.URL, Status: state.Status}
	if s.Last().Op == "reload" {
		return s.Snapshot, nil
	}
	return s.nextPage, nil
}

func (r *run) followPopup(popup *browser.Tab, blank bool) (Look, error) {
	after := &r.Last().After
	err := r.Control.Follow(popup)
	if err == nil {
		err = r.Enter(popup)
	}
	if err == nil {
		inOpener := after.Unsettled.Open
		after.Unsettled, err = r.awaitPopup(blank)
		after.Unsettled.Open = append(inOpener, after.Unsettled.Open...)
	}
	// A tab that only starts a download, or only passes a message on, closes itself.
	gone := action.Detached(err) || fault.CodeOf(err) == fault.TabClosed || err == nil && r.Page.Outcome().Abandoned
	if gone && r.Control.AwaitClosed(popup, closeNews) {
		r.awaitDownloads(true)
		r.Tab = popup
		return r.returnToOpener()
	}
	if after.Opened = popup.ID; err != nil {
		return nil, err
	}
	return r.arrived()
}

func (r *run) awaitPopup(blank bool) (effects.Unsettled, error) {
	ctx, cancel := r.Page.Guard(r.Ctx)
	defer cancel()
	timeout := popupTimeout
	if blank {
		timeout /= 8 // Its opener writes into it, or navigates it at once.
	}
	starting, stop := context.WithTimeout(ctx, timeout)
	defer stop()
	_, _ = r.Page.Await(starting, func(state page.State) bool { // A tab that never navigates is shown as it is.
		return state.PendingURL != "" || r.Page.Outcome().Count > 0 && state.URL != browser.Blank ||
			state.URL != "" && state.URL != browser.Blank && state.Parsed
	})
	return action.AwaitLoad(ctx, r.Page)
}

// returnToOpener moves on to the tab that is current now that the call's own has closed.
func (r *run) returnToOpener() (look Look, err error) {
	opener, after := r.Control.Current(), &r.Last().After
	if opener == nil || opener != r.Tab.Opener {
		after.Closed = r.Tab.ID
		return nil, nil
	}
	if err := r.Control.Use(opener, control.Read); err != nil {
		return nil, err
	}
	if err := r.Enter(opener); err != nil {
		return nil, err
	}
	if after.Unsettled, err = r.awaitLoad(); err != nil {
		return nil, err
	}
	return r.Changes, nil
}

// FollowOpened waits for the call's tab to open another, and switches to that.
func (s *Session) FollowOpened(timeout time.Duration) (opened bool, err error) {
	tabs := s.Control.AwaitOpened(timeout)
	if len(tabs) == 0 {
		return false, context.Cause(s.Ctx)
	}
	_, err = (&run{Session: s}).followPopup(tabs[len(tabs)-1], false)
	return true, s.orDialog(err)
}
