// Package action carries out an agent's steps: it finds the target, checks what
// real input will hit, sends it, waits for its effects and reads the result back.
package action

import (
	"context"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/base/signin"
	"pillion/backend/internal/base/stopwatch"
	"pillion/backend/internal/tab/effects"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/snapshot"
)

// Actor runs the steps of one call on one tab.
type Actor struct {
	View     *snapshot.View
	Redactor *redact.Redactor
	// Budget is the size of the reply, which sets how much of the page is watched.
	Budget int
	// MayPaste is false when the browser shares the person's clipboard, unless the settings let agents use that.
	MayPaste bool
	// Unread is set when nobody reads the outcome, so that nothing is kept for a diff and no target is recorded.
	Unread bool
	// Brief is set when only warnings will be read.
	Brief bool
	// Depth is how much of each step's effects is waited for.
	Depth effects.Depth
	// Aimed is called with each step's target before anything is sent, and may refuse it. Clicked is called with each press.
	Aimed   func(step Step, target snapshot.Element) error
	Clicked func(page.Point)
	// Reveal returns a saved secret for a field at origin, if the secret is allowed there.
	Reveal func(ctx context.Context, saved signin.Reference, origin string) (signin.Secret, error)

	page    *page.Page
	touched []snapshot.Element
	based   bool
	// State of the running step.
	result   *Result
	follower *follower
	// toHold are the step's modifier keys, and held are those that are down now.
	toHold, held int64
}

// Touched returns the targets of the steps so far.
func (a *Actor) Touched() []snapshot.Element { return a.touched }

// Do runs one step. A step that opens a dialog or navigates has succeeded. The Result is valid even with an error.
func (a *Actor) Do(ctx context.Context, step Step) (Result, error) {
	if step.Secret.Given() {
		return a.run(ctx, step, (*Actor).fillSecret)
	}
	return a.run(ctx, step, step.Op.row().run)
}

func (a *Actor) run(parent context.Context, step Step, op operation) (Result, error) {
	a.page, a.result, a.follower, a.toHold = a.View.Page(), &Result{Choice: step.choice()}, nil, step.Modifiers
	defer stopwatch.Time(parent, stopwatch.Input)()
	ctx := parent
	if !step.AnswersDialog() {
		var cancel context.CancelFunc
		ctx, cancel = a.page.Guard(parent)
		defer cancel()
	}
	defer a.page.InterceptChooser()()
	attempt := func() error {
		return fault.Catch(func() error {
			located, err := a.locate(ctx, step)
			if err != nil {
				return err
			}
			return op(a, ctx, located)
		})
	}
	err := attempt()
	if snapshot.Changing(err) && a.result.Input == NotSent {
		// Nothing was sent, so it is safe to look for the target once more.
		if err = AwaitDocument(ctx, a.page); err == nil {
			err = attempt()
		}
	}
	if a.follower != nil {
		a.follower.stop()
	}
	if a.result.Element.Ref != "" {
		a.touched = append(a.touched, a.result.Element)
	}
	switch {
	case a.result.Input.Done() && parent.Err() == nil &&
		(fault.CodeOf(err) == fault.DialogOpen || a.page.Session().Err() != nil && Detached(err)):
		err = nil
	case a.result.Input == NotSent && snapshot.Changing(err):
		err = fault.New(fault.DocumentChanged, "The page kept changing while the target was looked for. Take a snapshot.")
	}
	return *a.result, err
}

// begin starts to follow the effects of the input that comes next.
func (a *Actor) begin(ctx context.Context, d *page.Document) error {
	return a.beginFollowing(ctx, d, true)
}

// beginPress is begin for a press on an element. Starting to follow timers can take longer than loading a page, so a
// plain link that is a document's first target goes without, and counts as having set some that are unknown.
func (a *Actor) beginPress(ctx context.Context, element snapshot.Element) (err error) {
	d, leaves := element.Document, false
	if element.Line.Role == "link" && a.toHold == 0 && d.FirstAction() {
		leaves, err = d.Engine().LeadsAway(ctx, element.Node)
	}
	if err == nil {
		err = a.beginFollowing(ctx, d, !leaves)
	}
	if err == nil && leaves {
		a.page.Effects.Timed(d.Loader, effects.Timers{Unseen: true})
	}
	return err
}

func (a *Actor) beginFollowing(ctx context.Context, d *page.Document, timers bool) error {
	if err := a.baseline(ctx); err != nil {
		return err
	}
	if a.follower != nil {
		a.follower.stop()
	}
	var err error
	if a.follower, err = watchDocuments(ctx, a.page, d, timers); err == nil {
		a.follow(a.follower)
	}
	return err
}

func (a *Actor) follow(f *follower) {
	a.result.Effects = a.page.Effects.Begin()
	a.follower = f.listen(a.result.Effects)
}

// baseline records the page state that the reply is compared with. It does so once per call, since a later baseline
// would hide earlier steps' effects.
func (a *Actor) baseline(ctx context.Context) error {
	if a.based || a.Unread {
		return nil
	}
	defer stopwatch.Time(ctx, stopwatch.Preparing)()
	var target *snapshot.Element
	if a.result.Element.Ref != "" {
		target = &a.result.Element
	}
	var err error
	if a.Brief {
		err = a.View.BeginGlance(ctx, target)
	} else {
		err = a.View.Baseline(ctx, target, a.Budget)
	}
	a.based = err == nil
	return err
}

// settle waits for the effects of the input that has just been sent.
func (a *Actor) settle(ctx context.Context) (err error) {
	a.result.Settled, err = a.follower.settle(ctx, a.Depth)
	return err
}

// leftPage reports whether the step took its target's document away, so that nothing can be read back.
func (a *Actor) leftPage() bool {
	d := a.result.Element.Document
	return a.result.Navigated || d != nil && d.Gone()
}

func (a *Actor) answer(ctx context.Context, step Step) error {
	dialog := a.page.State().Dialog
	if dialog == nil {
		return fault.New(fault.TargetNotFound, "No dialog is open on this tab; the person may have answered it. Take a snapshot.")
	}
	text := step.value()
	if text == "" {
		text = dialog.Default
	}
	if err := a.Aimed(step, snapshot.Element{}); err != nil {
		return err
	}
	a.follow(newFollower(a.page))
	a.found(AnsweredDialog, dialog.Type)
	a.result.Choice = dialog.Message
	if err := a.deliver(ctx, func() error { return a.page.AnswerDialog(ctx, dialog.ID, step.Op == Accept, text) }); err != nil {
		if fault.CodeOf(err) == fault.TargetNotFound {
			a.result.Input = NotSent // The person answered first.
		}
		return err
	}
	ctx, cancel := a.page.Guard(ctx)
	defer cancel()
	return a.settle(ctx)
}
