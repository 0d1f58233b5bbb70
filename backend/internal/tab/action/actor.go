// Package action carries out an agent's steps: it finds the target, checks what
// real input will hit, sends it, waits for its effects and reads the result back.
package action

import (
	"context"
	"time"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/base/signin"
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
	// Aimed is called with each step's target before anything is sent, and Clicked with each press.
	Aimed   func(op Op, target snapshot.Element)
	Clicked func(page.Point)
	// Reveal returns a saved secret for a field at origin, if the secret is allowed there.
	Reveal func(ctx context.Context, saved signin.Reference, origin string) (signin.Secret, error)

	page    *page.Page
	touched []snapshot.Element
	based   bool
	// State of the running step.
	result  *Result
	effects *effects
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
	a.page, a.result, a.effects, a.toHold = a.View.Page(), &Result{}, nil, step.Modifiers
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
	if a.effects != nil {
		a.effects.stop()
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
	if err := a.baseline(ctx); err != nil {
		return err
	}
	if a.effects != nil {
		a.effects.stop()
	}
	var err error
	a.effects, err = follow(ctx, a.page, d)
	return err
}

// baseline records the page state that the reply is compared with. It does so once per call, since a later baseline
// would hide earlier steps' effects.
func (a *Actor) baseline(ctx context.Context) error {
	if a.based || a.Unread {
		return nil
	}
	var target *snapshot.Element
	if a.result.Element.Ref != "" {
		target = &a.result.Element
	}
	err := a.View.Baseline(ctx, target, a.Budget)
	a.based = err == nil
	return err
}

// settle waits for the effects of the input that has just been sent.
func (a *Actor) settle(ctx context.Context) (err error) {
	a.result.Settled, err = a.effects.settle(ctx)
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
	a.effects = listen(a.page)
	a.found(AnsweredDialog, dialog.Type)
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

// Linger gives a step that seemed to do nothing a little longer, for effects that cannot be
// followed, such as a worker's. It waits for whatever then starts.
func (a *Actor) Linger(ctx context.Context) (Settled, error) {
	const grace = 250 * time.Millisecond
	main, err := a.page.Main(ctx)
	if err != nil {
		return Settled{}, err
	}
	late, err := follow(ctx, a.page, main)
	if err != nil {
		return Settled{}, err
	}
	defer late.stop()
	late.lingering = true
	if err := late.whileInPlace(ctx, func(ctx context.Context) error {
		return main.Engine().NextEffect(ctx, grace.Milliseconds())
	}); err != nil {
		return Settled{}, err
	}
	return late.settle(ctx)
}
