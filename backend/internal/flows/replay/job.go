package replay

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fanout"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/flows/flow"
)

// Job is a replay for the person, which runs as an agent of its own.
type Job struct {
	Caller step.Caller
	flow.Entry
	Values flow.Values
	// Place is where it runs, if not where the flow was made.
	Place flow.Place
	// Watcher is nil if nobody watches. The job's tabs are then closed afterwards.
	Watcher Watcher
}

// Watcher is the person who watches a job.
type Watcher interface {
	// Starting is called with each step's number, from 1.
	Starting(number int)
	// Paused is called when the job begins to wait for a hand-back.
	Paused()
	// Stopped waits for what the person makes of a stop, during which they may use the job's tabs.
	Stopped(ctx context.Context, outcome flow.Outcome, tabs []string) Choice
	// Mended offers the flow with the steps that the person did.
	Mended(flow.Flow)
}

// Choice is the person's answer to a stop.
type Choice struct {
	// GoOn is false to end the job. Done says that the person has done the step.
	GoOn, Done bool
	Drafts     []flow.Draft
}

// RunToEnd replays a job, however long that takes. A take-over pauses it.
func (e *Engine) RunToEnd(ctx context.Context, job Job) (flow.Outcome, error) {
	ctx, done := e.gate.Life.Begin(ctx)
	if done == nil {
		return flow.Outcome{}, step.ErrQuitting
	}
	defer done()
	r, err := e.newRun(job.Caller, job.Entry, job.Values, job.Place)
	if err = cmp.Or(err, e.gate.Permit(step.Plan{Name: "a flow"})); err != nil {
		return flow.Outcome{}, err
	}
	defer e.gate.Hub.Connect(job.Caller.Agent)()
	var output []string
	for next := r; next != nil; {
		r = next
		r.play(ctx, job.Watcher)
		next = r.afterStop(ctx, job.Watcher)
		output = append(output, r.output...)
	}
	outcome := r.outcome()
	outcome.Report = e.gate.Redactor.Text(strings.Join(slices.Concat([]string{outcome.Message}, output, r.news()), "\n"))
	if job.Watcher != nil && r.Stop == nil && r.Repaired() {
		if mended, err := r.mended(e.composer(nil)); err == nil {
			job.Watcher.Mended(mended)
		}
	}
	r.leave(context.WithoutCancel(ctx), job.Watcher != nil)
	return outcome, nil
}

func (r *Run) outcome() flow.Outcome {
	redact := r.engine.gate.Redactor.Text
	o := flow.Outcome{
		Ran: int(r.index.Load()), Steps: len(r.Flow.Steps), Sent: r.sent, Files: r.files,
		Message: redact(r.Message()), Said: redact(r.said), URL: redact(r.address),
	}
	if r.Stop != nil {
		o.Code, o.StepSent, o.NeedsSignIn = string(r.Stop.Code), r.Delivered, r.NeedsSignIn
	}
	return o
}

// afterStop returns the run that goes on from a stop, or nil.
func (r *Run) afterStop(ctx context.Context, watcher Watcher) *Run {
	if r.Stop == nil || ctx.Err() != nil {
		return nil
	}
	next, choice := int(r.index.Load()), Choice{}
	if !r.Delivered && (r.Stop.Code == fault.UserTookOver || r.Stop.Code == fault.UserHandedBack) {
		if watcher != nil {
			watcher.Paused()
		}
		choice.GoOn = r.awaitHandBack(ctx)
	}
	if !choice.GoOn && watcher != nil && ctx.Err() == nil {
		choice = watcher.Stopped(ctx, r.outcome(), r.tabs)
		choice.GoOn = choice.GoOn && r.awaitHandBack(ctx)
	}
	if choice.Done || r.Delivered {
		next++
	}
	if !choice.GoOn {
		return nil
	}
	resumed, _ := r.resumedAt(next, choice.Drafts) // It is the earliest step that may run, or the one after.
	return resumed
}

// awaitHandBack waits until the person holds none of the run's tabs. It is false if they have left a note, which nobody
// would read if the run went on.
func (r *Run) awaitHandBack(ctx context.Context) (goOn bool) {
	ctx, cancel := context.WithTimeout(ctx, stepLimit)
	defer cancel()
	hub := r.engine.gate.Hub
	var changed fanout.Signal
	defer hub.Watch(func(control.Event) { changed.Raise() })()
	if err := changed.Until(ctx, func() bool {
		state := hub.State()
		return !state.HoldAll && !slices.ContainsFunc(r.tabs, func(id string) bool { return state.Tabs[id].Held })
	}); err != nil {
		return false
	}
	return r.inTab(ctx, looking, func(in *step.Session) error {
		if len(r.tabs) > 0 {
			if err := in.EnterHandedBack(in.TabID); err != nil {
				return err
			}
		}
		notes, err := in.TakeHandBacks()
		r.output = append(r.output, notes...)
		return err
	}) == nil
}

// leave gives the run's tabs to the person, or closes them with all that they have opened.
func (r *Run) leave(ctx context.Context, keep bool) {
	if !keep {
		r.engine.gate.Run(ctx, r.caller, looking, step.Options{Listing: step.ListNever}, func(in *step.Session) error {
			in.Control.Cleanup()
			return nil
		})
		return
	}
	last := leaving("release", (*control.Call).Release)
	for _, tab := range r.tabs {
		r.engine.gate.Run(ctx, r.caller, last.Plan, step.Options{TabID: tab}, func(in *step.Session) error {
			_, err := last.Run(in)
			return err
		})
	}
}

// news returns the hand-backs and the notices, which name the downloads.
func (r *Run) news() (news []string) {
	plan, options := step.Plan{Op: "tabs", OnlyReads: true}, step.Options{Listing: step.ListNever}
	r.engine.gate.Run(context.Background(), r.caller, plan, options, func(in *step.Session) error {
		for _, back := range in.Control.HandBacks() {
			news = append(news, back.String())
		}
		for _, notice := range in.Control.Notices() {
			news = append(news, notice.Text)
		}
		return nil
	})
	return news
}
