package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/tab/action"
)

// stepLimit bounds one step of a flow, which may be a long extraction, a download or a request to the person.
const stepLimit = 15 * time.Minute

var (
	errStillAsking = fault.New(fault.Timeout, "The person has not answered.")
	errStepLimit   = fault.New(fault.Timeout, "The step did not finish in %s.", stepLimit)
	errNote        = fault.New(fault.UserHandedBack, "The person left a note.")
)

// run is one replay. Each step is a call of its own, so that every rule applies as it does to the agent's calls, and
// the person can step in. While it runs, only its goroutine writes to it.
type run struct {
	flow.Entry
	runner *Runner
	caller Caller
	values flow.Values
	began  time.Time

	// next is the index of the step that is running, or at which the run stopped.
	next atomic.Int64
	// tabs are the ids of the flow's tabs.
	tabs      []string
	unclaimed step.Unclaimed
	// output is the steps' output that has not been reported yet.
	output []string
	// files are those that it has saved or downloaded.
	files []string
	// sent is set once any step has sent what must not be repeated.
	sent bool
	// stop is why the run stopped, and delivered is whether that step's input was sent.
	stop      *failure
	delivered bool
	// untold is set until a reply has reported how the run ended.
	untold  bool
	repairs []flow.Repair
	// unchecked numbers the steps that the run continued past without checking them.
	unchecked []int

	cancel context.CancelFunc
	done   chan struct{}
}

// replayed is a filled-in step that is running as a call.
type replayed struct {
	flow.Step
	run *run
}

func (r *Runner) newRun(caller Caller, entry flow.Entry, given flow.Values) (*run, error) {
	values, err := entry.Flow.Accept(given)
	caller.TurnID = "" // Its steps must not end the agent's next turn.
	return &run{Entry: entry, runner: r, caller: caller, values: values, began: time.Now(), unclaimed: step.Unclaimed{Since: time.Now()}}, err
}

func (r *run) step(index int) flow.Step { return r.Flow.Steps[index].Fill(r.values) }

// play runs until the end or a stop.
func (r *run) play(ctx context.Context, progress func(step int)) {
	r.stop, r.delivered = nil, false
	for index := int(r.next.Load()); index < len(r.Flow.Steps); index = int(r.next.Add(1)) {
		progress(index)
		if r.playStep(ctx, r.step(index)); r.stop != nil {
			return
		}
	}
}

func (r *run) playStep(ctx context.Context, s flow.Step) {
	ctx, cancel := context.WithTimeoutCause(ctx, stepLimit, errStepLimit)
	defer cancel()
	name, args, _ := callFor(s) // The file was checked as it was read.
	if s.Tab < len(r.tabs) {
		args["tab"] = r.tabs[s.Tab]
	} else if s.Tab > 0 {
		args["newTab"] = true
	}
	for {
		c := r.runner.newCall(r.caller)
		c.replay = &replayed{s, r}
		if path, has := args["path"].(string); has {
			args["path"] = freePath(c, path)
		}
		raw, _ := json.Marshal(args) // It came from JSON.
		record := r.runner.serve(ctx, c, name, raw)
		if errors.Is(record.Err, errStillAsking) && ctx.Err() == nil {
			continue
		}
		r.delivered = s.Commits() && (record.Input != action.NotSent || record.Kind == step.Other && fault.CodeOf(record.Err) == fault.FlowStopped)
		r.sent = r.sent || r.delivered
		if _, speaks := replayable[s.Op]; speaks && s.Op != flow.Keys && s.Op != flow.WaitFor && c.Session != nil && c.Tab != nil {
			r.output = append(r.output, slices.DeleteFunc(c.reply.rows, func(row string) bool { return strings.HasPrefix(row, c.Tab.ID+" ") })...)
		}
		if record.Err != nil {
			r.stop, r.delivered = new(failureOf(record)), r.delivered || errors.Is(record.Err, errNote)
		}
		return
	}
}

// freePath numbers a file's name if an earlier run has taken it.
func freePath(c *call, path string) string {
	extension := filepath.Ext(path)
	for free, number := path, 2; ; number++ {
		if _, err := fileRules(c).ForReading(free); err != nil {
			return free
		}
		free = fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(path, extension), number, extension)
	}
}

// replayStep runs a step's handler, and checks its effects against the recording.
func (c *call) replayStep(handle func(*call) error) error {
	s, r := c.replay.Step, c.replay.run
	c.Replaying, c.reply.news = true, func() []string { return nil }
	err := handle(c)
	if s.Tab == len(r.tabs) && c.Tab != nil {
		r.tabs = append(r.tabs, c.Tab.ID)
	}
	if err == nil && s.Op == flow.Ask {
		err = c.hearAnswer()
	}
	if err == nil {
		err = c.Expect(s, &r.unclaimed)
	}
	for _, download := range c.Control.Downloads() {
		if download.Path != "" && !download.Running() && download.Started.After(r.began) && !slices.Contains(r.files, download.Path) {
			r.files = append(r.files, download.Path)
		}
	}
	if opened := c.Last().After.Opened; opened != "" && s.Expect.Opens == len(r.tabs) {
		r.tabs = append(r.tabs, opened)
	}
	return err
}

// hearAnswer treats a hand-back as the answer that the flow asked for. A note stops the run, so that someone reads it.
func (c *call) hearAnswer() (err error) {
	c.Control.NoteShown(c.Tab)
	c.NoteSeen()
	for _, back := range c.Control.HandBacks() {
		if back.Note != "" {
			c.replay.run.output, err = append(c.replay.run.output, handBackWords(back)), errNote
		}
	}
	return err
}

// stopWords says where a run stopped and why.
func (r *run) stopWords() string {
	index, cause := int(r.next.Load()), r.stop.what
	if r.stop.code != fault.FlowStopped {
		cause = r.stop.forPerson()
	}
	ran := fmt.Sprintf("Steps 1 to %d ran.", index)
	if index < 2 {
		ran = []string{"No step before it ran.", "Step 1 ran."}[index]
	}
	return fmt.Sprintf("%q stopped at step %d of %d, %s. %s %s", r.Name, index+1, len(r.Flow.Steps), r.runner.Redactor.Text(r.step(index).String()), cause, ran)
}

// RunFlow replays a flow to its end for the person, as an agent of its own. Progress is called with the index of each
// step. Unless keep is set, the tabs are closed afterwards.
func (r *Runner) RunFlow(ctx context.Context, caller Caller, name string, given flow.Values, keep bool, progress func(int)) (flow.Outcome, error) {
	ctx, done, err := r.life.begin(ctx)
	if err != nil {
		return flow.Outcome{}, err
	}
	defer done()
	entry, err := r.flows.Load(name)
	if err != nil {
		return flow.Outcome{}, err
	}
	replay, err := r.newRun(caller, entry, given)
	if err = cmp.Or(err, r.permit(flowTool, flowArgs{})); err != nil {
		return flow.Outcome{}, err
	}
	defer r.Hub.Connect(caller.Agent)()
	replay.play(ctx, progress)
	outcome := flow.Outcome{Ran: int(replay.next.Load()), Steps: len(entry.Flow.Steps), Sent: replay.sent, Files: replay.files, Message: replay.doneWords()}
	if replay.stop != nil {
		outcome.Code, outcome.Message = string(replay.stop.code), r.Redactor.Text(replay.stopWords())
	}
	// The last call also collects the notices, which name the downloads.
	last := r.newCall(caller)
	r.serve(r.life.ctx, last, "browser_tabs", nil)
	for _, tab := range replay.tabs {
		r.serve(r.life.ctx, r.newCall(caller), "browser_tabs", fmt.Appendf(nil, `{"tab":%q,"action":%q}`, tab, map[bool]string{true: "release", false: "close"}[keep]))
	}
	outcome.Report = r.Redactor.Text(strings.Join(slices.Concat([]string{outcome.Message}, replay.output, last.reply.head), "\n"))
	return outcome, nil
}

func (r *run) doneWords() string {
	if len(r.unchecked) > 0 {
		return fmt.Sprintf("%q has no step left. The replay did not check step %s.", r.Name, numbers(r.unchecked))
	}
	return fmt.Sprintf("Ran %q to its end, step %d, and what followed each step was as recorded.", r.Name, len(r.Flow.Steps))
}

func numbers(list []int) string {
	return strings.Trim(strings.ReplaceAll(fmt.Sprint(list), " ", ", "), "[]")
}
