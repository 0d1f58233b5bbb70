package step

import (
	"context"
	"slices"
	"time"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/effects"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/snapshot"
)

const (
	// usualStep is enough to find a target and wait for its requests.
	usualStep = 5 * time.Second
	// replyTime is kept for reading the page after the last step.
	replyTime = 2 * time.Second
	// WatchedText is how many characters of the page an action watches for changes.
	WatchedText = 9000
)

var errNoTime = fault.Advised(fault.Timeout, fault.SendTheRest,
	"The call had too little time left to finish this step, so it was not started.")

// Act is Prepare and then Run.
func (s *Session) Act(steps ...action.Step) (Look, error) {
	if look, err := s.Prepare(steps); err != nil {
		return look, err
	}
	return s.Run(steps...)
}

// Prepare checks a list of actions, applies the file rules to it, and acquires its tab. An error may come with a Look.
func (s *Session) Prepare(steps []action.Step) (Look, error) {
	for i := range steps {
		step := &steps[i]
		err := step.Check()
		step.Files = slices.Clone(step.Files)
		for at := 0; at < len(step.Files) && err == nil; at++ {
			step.Files[at], err = s.Files().ForReading(step.Files[at])
		}
		if err != nil {
			return nil, InList(i, len(steps), err)
		}
	}
	return s.BeginActing(!steps[0].AnswersDialog())
}

// InList says which step of a list is wrong, before any has run.
func InList(index, count int, err error) error {
	if count == 1 {
		return err
	}
	return fault.New(fault.CodeOf(err), "Step %d of %d: %s\nNo step ran.", index+1, count, fault.MessageOf(err))
}

// BeginActing acquires the call's tab for input or script, unless the page is no longer the one that the agent saw.
func (s *Session) BeginActing(needsPage bool) (Look, error) {
	if err := s.Use(control.Act); err != nil {
		return nil, err
	}
	if look, err := s.checkUnreloaded(); err != nil || !needsPage {
		return look, err
	}
	if err := s.Usable(); err != nil {
		return nil, err
	}
	return nil, s.AwaitDebounce()
}

// run is one list of actions in progress.
type run struct {
	*Session
	actor *action.Actor
	// result is that of the latest step.
	result action.Result
	// changed is set once a step has changed the page.
	changed bool
}

// Run carries out prepared actions until one fails or has a reason to stop, and records each. It returns the Look at their
// outcome, which may be nil, and the last step's error.
func (s *Session) Run(steps ...action.Step) (Look, error) {
	r := &run{Session: s, actor: s.actor(WatchedText)}
	longest := usualStep
	for i, step := range steps {
		record := s.start(string(step.Op), Acting)
		record.Number, record.Of, record.Tab, record.URL = i+1, len(steps), s.Tab.ID, s.Tab.Info().URL
		record.Subject = step.Target.Words()
		if deadline, has := s.Ctx.Deadline(); has && time.Until(deadline) < max(longest, step.Waits())+replyTime {
			return r.lookAfterFailure(nil), errNoTime
		}
		if r.actor.Depth = effects.ForNextStep; i+1 == len(steps) && !s.Unread {
			r.actor.Depth = effects.ForReply
		}
		if err := r.do(step, record); err != nil {
			return r.lookAfterFailure(err), err
		}
		longest = max(longest, time.Since(record.Time)-step.Waits())
		// A dialog that the next step answers is no reason to stop.
		if i+1 < len(steps) && (!steps[i+1].AnswersDialog() || s.Page.State().Dialog == nil) {
			if record.After.Stop = r.reasonToStop(); record.After.Stop != NoStop {
				break
			}
		}
	}
	return r.follow()
}

func (s *Session) actor(budget int) *action.Actor {
	tab := s.Tab
	ownClipboard := !s.Page.Traits().Windowed && tab.Kind != driver.Personal
	return &action.Actor{
		Unread: s.Unread, Brief: s.Brief, View: s.View, Redactor: s.Redactor, Budget: budget,
		MayPaste: ownClipboard || s.Settings.Get().AgentClipboard,
		Aimed:    s.aimed,
		Clicked:  func(at page.Point) { s.Control.Clicked(tab, at) },
		Reveal:   s.reveal,
	}
}

// aimed is the last word on a step, once its target is known.
func (s *Session) aimed(step action.Step, target snapshot.Element) error {
	s.Control.Describe(string(step.Op), s.Redactor.Label(target.Line.Name))
	d := target.Document
	err := s.mayEnter(step, d)
	switch {
	case err != nil:
	case step.Secret.Given():
		err = s.Hub.CleanForSecret(s.Ctx, s.Tab, d)
	case d != nil && (step.Entered() != "" || step.Pastes()):
		err = s.LiftSeal(d)
	}
	if err == nil {
		s.watchStep(step.Op, d)
	}
	return err
}

func (r *run) do(step action.Step, record *Record) (err error) {
	record.Secret, r.Witness = step.Secret.String(), nil
	err = r.whileItMayAppear(step.Waits(), func() (mayRetry bool, err error) {
		if r.result, err = r.actor.Do(r.Ctx, step); r.result.Input == action.NotSent && !step.AnswersDialog() {
			r.Witness = nil
		}
		return r.result.Input == action.NotSent, err
	})
	if r.result.Input.Done() && r.reattach(err) {
		r.result.Navigated, err = true, nil
	}
	r.Target, record.Recorded, record.Dropped = r.result.Element, r.result.Recorded, r.result.Dropped
	record.Target, record.Input, record.Finding = targetOf(r.result.Element), r.result.Input, r.result.Finding
	record.Choice = r.result.Choice
	if record.OnSecret = r.result.OnSecret; err == nil {
		err = r.result.Refusal
	}
	r.changed = r.changed || r.result.Effects != nil && r.result.Effects.Changed()
	if r.NoteFollowed(); err == nil {
		r.keepEvidence(step.Op)
	}
	return r.Explain(err)
}

func (r *run) reasonToStop() Stop {
	switch {
	case r.Page.Session().Err() != nil:
		return TabClosed
	case r.Page.State().Blocked() != nil:
		return DialogOpened
	case r.result.Navigated:
		return Navigated
	case r.result.Opens || len(r.Control.Opened()) > 0:
		return TabOpened
	}
	return NoStop
}

// lookAfterFailure shows what did change, where the page can still be read at once.
func (r *run) lookAfterFailure(err error) Look {
	untouched := r.Last().Number == 1 && r.Last().Input == action.NotSent
	if code := fault.CodeOf(err); untouched || code == fault.Timeout || code == fault.BrowserUnavailable || r.Ctx.Err() != nil {
		return nil
	}
	return func(ctx context.Context, budget int) (string, error) {
		comparison, err := r.View.Compare(ctx, true, r.actor.Touched()...)
		if err != nil {
			return "", err
		}
		return comparison.Report(ctx, budget, false)
	}
}

// RunScript records a script or a raw protocol command, which the send function sends and waits for. Code is all that it
// gives the document, which is nil for the top one.
func (s *Session) RunScript(d *page.Document, code string, send func(context.Context) error) error {
	record := s.start(s.Last().Op, Scripting)
	ctx, unguard := s.Page.Guard(s.Ctx)
	defer unguard()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	watch, err := s.Control.MayRunCode(s.Tab, s.addressOf(d), code)
	if err == nil {
		err = s.admitScript(ctx, d)
	}
	if err == nil && watch {
		err = s.Page.GateAll(ctx)
	}
	if err != nil {
		return err
	}
	record.Input = action.Unknown
	if err = send(ctx); err == nil {
		record.Input = action.Confirmed
	}
	if refusal := s.Control.Stopped(); refusal != nil {
		return Explained(fault.CodeOf(refusal), fault.NoAdvice, "The script ran, but a request of it was stopped: %s",
			fault.MessageOf(refusal))
	}
	return err
}
