package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/tab/action"
)

const (
	// stepLimit bounds one step of a flow, which may be a long extraction, a download or a request to the person.
	stepLimit = 15 * time.Minute
	// patience is how long a flow waits for a target or an effect. During recording, the model's pauses
	// gave the page extra time.
	patience = 10 * time.Second
)

var errStepLimit = fault.New(fault.Timeout, "The step did not finish in %s.", stepLimit)

// Run is a replay from its start, or from a resume, to its end or its next stop. Each step passes the gate on its own,
// so that the person can step in. Only the run's goroutine writes to it, and nothing does once it has ended.
type Run struct {
	progress
	// Stop is why the run stopped, and Delivered is whether that step's input was sent. Read them once it has ended.
	Stop      *step.Failure
	Delivered bool

	// index is that of the step that is running, or at which the run stopped.
	index  atomic.Int64
	output []string
	cancel context.CancelFunc
	ended  chan struct{}
}

// progress is what a run passes on to the one that resumes it.
type progress struct {
	flow.Entry
	engine *Engine
	caller step.Caller
	values flow.Values
	began  time.Time
	// tabs are the ids of the flow's tabs.
	tabs      []string
	unclaimed unclaimed
	// files are those that it has saved or downloaded.
	files []string
	// sent is set once any step has sent what must not be repeated.
	sent    bool
	repairs []flow.Repair
	// unchecked numbers the steps that the run continued past without checking them.
	unchecked []int
}

func (e *Engine) newRun(caller step.Caller, entry flow.Entry, given flow.Values) (*Run, error) {
	values, err := entry.Flow.Accept(given)
	// With no turn id, its steps cannot end the agent's next turn.
	caller = step.Caller{Agent: caller.Agent, WorkDir: caller.WorkDir}
	now := time.Now()
	return &Run{progress: progress{
		Entry: entry, engine: e, caller: caller, values: values, began: now, unclaimed: unclaimed{since: now},
	}}, err
}

// Ended is closed at the run's end or stop.
func (r *Run) Ended() <-chan struct{} { return r.ended }

// Cancel stops the run.
func (r *Run) Cancel() { r.cancel() }

func (r *Run) going() bool {
	select {
	case <-r.ended:
		return false
	default:
		return true
	}
}

// At returns the filled step that is running or at which the run stopped, and its number from 1.
func (r *Run) At() (_ flow.Step, number int) {
	index := min(int(r.index.Load()), len(r.Flow.Steps)-1)
	return r.Flow.Steps[index].Fill(r.values), index + 1
}

// Repaired reports whether the agent has done steps of its own at a stop.
func (r *Run) Repaired() bool { return len(r.repairs) > 0 }

// play runs until the end or a stop.
func (r *Run) play(ctx context.Context, starting func(index int)) {
	for index := int(r.index.Load()); index < len(r.Flow.Steps); index = int(r.index.Add(1)) {
		starting(index)
		if r.playStep(ctx, r.Flow.Steps[index].Fill(r.values)); r.Stop != nil {
			return
		}
	}
}

func (r *Run) playStep(ctx context.Context, s flow.Step) {
	ctx, cancel := context.WithTimeoutCause(ctx, stepLimit, errStepLimit)
	defer cancel()
	options := step.Options{Unread: true, TargetTimeout: patience, NumberFiles: true}
	if s.Tab < len(r.tabs) {
		options.TabID = r.tabs[s.Tab]
	}
	typed, err := r.engine.tools.build(s, s.Tab > 0 && options.TabID == "")
	// The file was checked with its examples, and this run's values may not fit.
	typed.Op, typed.Invalid = cmp.Or(typed.Op, s.Op), err
	record := r.engine.gate.Run(ctx, r.caller, typed.Plan, options, func(in *step.Session) error {
		return r.runAndCheck(in, s, typed)
	})
	// A step that sends the page nothing has done its work if only its check failed.
	checkFailed := record.Kind == step.Other && fault.CodeOf(record.Err) == fault.FlowStopped
	delivered := s.Commits() && (record.Input != action.NotSent || checkFailed)
	if r.sent = r.sent || delivered; record.Err != nil {
		r.Stop, r.Delivered = new(record.Failure()), delivered || errors.Is(record.Err, step.ErrNote)
	}
}

func (r *Run) runAndCheck(in *step.Session, s flow.Step, typed Step) error {
	output, err := typed.Run(in)
	r.output, r.files = append(r.output, output...), append(r.files, in.Saved...)
	if s.Tab == len(r.tabs) && in.Tab != nil {
		r.tabs = append(r.tabs, in.Tab.ID)
	}
	if missing := in.Last().After.Missing; err == nil && missing != "" {
		err = unexpected("%s", missing)
	}
	if err == nil {
		err = check{in, &r.unclaimed}.await(s)
	}
	for _, d := range in.Control.Downloads() {
		if d.Path != "" && !d.Running() && d.Started.After(r.began) && !slices.Contains(r.files, d.Path) {
			r.files = append(r.files, d.Path)
		}
	}
	if opened := in.Last().After.Opened; opened != "" && s.Expect.Opens == len(r.tabs) {
		r.tabs = append(r.tabs, opened)
	}
	return err
}

// Message says how a run ended, or where it stopped and why.
func (r *Run) Message() string {
	switch {
	case r.Stop == nil && len(r.unchecked) > 0:
		return fmt.Sprintf("%q has no step left. The replay did not check step %s.", r.Name, quote.Numbers(r.unchecked))
	case r.Stop == nil:
		return fmt.Sprintf("Ran %q to its end, step %d, and what followed each step was as recorded.", r.Name, len(r.Flow.Steps))
	}
	s, number := r.At()
	cause, ran := r.Stop.What, fmt.Sprintf("Steps 1 to %d ran.", number-1)
	if r.Stop.Code != fault.FlowStopped {
		cause = r.Stop.String()
	}
	if number <= 2 {
		ran = []string{"No step before it ran.", "Step 1 ran."}[number-1]
	}
	return fmt.Sprintf("%q stopped at step %d of %d, %s. %s %s",
		r.Name, number, len(r.Flow.Steps), r.engine.gate.Redactor.Text(s.String()), cause, ran)
}

// RunToEnd replays a flow for the person, as an agent of its own. Starting is called with the index of each step.
// Unless keep is set, the tabs are closed afterwards.
func (e *Engine) RunToEnd(
	ctx context.Context, caller step.Caller, name string, given flow.Values, keep bool, starting func(int),
) (flow.Outcome, error) {
	ctx, done := e.gate.Life.Begin(ctx)
	if done == nil {
		return flow.Outcome{}, step.ErrQuitting
	}
	defer done()
	entry, err := e.Load(name)
	if err != nil {
		return flow.Outcome{}, err
	}
	r, err := e.newRun(caller, entry, given)
	if err = cmp.Or(err, e.gate.Permit(step.Plan{Name: "a flow"})); err != nil {
		return flow.Outcome{}, err
	}
	defer e.gate.Hub.Connect(caller.Agent)()
	r.play(ctx, starting)
	outcome := flow.Outcome{Ran: int(r.index.Load()), Steps: len(entry.Flow.Steps), Sent: r.sent, Files: r.files}
	if r.Stop != nil {
		outcome.Code = string(r.Stop.Code)
	}
	outcome.Message = e.gate.Redactor.Text(r.Message())
	outcome.Report = e.gate.Redactor.Text(strings.Join(slices.Concat([]string{outcome.Message}, r.output, r.news()), "\n"))
	last := leaving("close", (*control.Call).Close)
	if keep {
		last = leaving("release", (*control.Call).Release)
	}
	for _, tab := range r.tabs {
		e.gate.Run(context.WithoutCancel(ctx), r.caller, last.Plan, step.Options{TabID: tab}, func(in *step.Session) error {
			_, err := last.Run(in)
			return err
		})
	}
	return outcome, nil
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
