// Package scripting runs an agent's scripts. Each request that a script makes is a typed step that passes the gate.
package scripting

import (
	"context"
	"sync"
	"time"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/tab/snapshot"
)

// timeLimit bounds a whole script, with its waits for the person.
const timeLimit = 15 * time.Minute

var errTimeLimit = fault.New(fault.Timeout, "The script did not finish in %s, which is the limit.", timeLimit)

// ToolStep is a tool's call, typed and ready for the gate.
type ToolStep struct {
	step.Plan
	// Run is given the elements of the call's locator, if it has one. Its notes are for the reply.
	Run func(in *step.Session, on *snapshot.Matched, need step.Need) (value any, notes []string, err error)
}

// Tools is what scripts need of the tools.
type Tools interface {
	Step(tool string, args map[string]any) (ToolStep, error)
	// Warnings words what a reply would warn of after a step. The Look may be nil.
	Warnings(*step.Session, step.Look) []string
	// Note keeps the steps that an agent could save as a flow.
	Note(agent string, drafts ...flow.Draft)
	NoteFailed(agent string, record *step.Record)
}

// Runner keeps each agent's script, from its start until a reply has said how it ended.
type Runner struct {
	gate  *step.Gate
	tools Tools

	mu   sync.Mutex
	runs map[string]*Run
}

// New returns a Runner that follows the agents for as long as their hub lasts.
func New(gate *step.Gate, tools Tools) *Runner {
	r := &Runner{gate: gate, tools: tools, runs: map[string]*Run{}}
	gate.Hub.Watch(r.onControlEvent)
	return r
}

func (r *Runner) onControlEvent(event control.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch run := r.runs[event.Agent]; {
	case run == nil:
	case event.Kind == control.PersonTookOver:
		run.takenOver.Store(event.Tab, true)
	case event.Kind == control.AgentEnded:
		run.Cancel()
		delete(r.runs, event.Agent)
	}
}

// Start begins a script in the background, in the session's tab if it names one. While the agent's last script has not been
// reported, the same code and input mean that one, so that a repeated call never runs a job twice.
func (r *Runner) Start(in *step.Session, code, params string) (*Run, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch last := r.runs[in.Agent]; {
	case last != nil && (code == "" || code == last.code && params == last.params):
		return last, nil
	case last != nil:
		return nil, fault.Invalid("Your last script is running or has not been reported, so this one did not start. " +
			"Call with no code for its outcome, or with stop to end it.")
	case code == "":
		return nil, fault.Invalid("Give code. You have no script running; if Pillion has restarted, " +
			"the last one ended there, so look at the page before you send it again.")
	}
	run := newRun(r, in, code, params)
	ctx, cancel := context.WithCancel(context.Background())
	run.Cancel = cancel
	if !r.gate.Life.Go(ctx, func(ctx context.Context) {
		defer close(run.ended)
		defer cancel()
		ctx, stop := context.WithTimeoutCause(ctx, timeLimit, errTimeLimit)
		defer stop()
		if err := fault.Catch(func() error { return run.play(ctx) }); err != nil {
			run.stopFor(err)
		}
	}) {
		cancel()
		return nil, step.ErrQuitting
	}
	r.runs[in.Agent] = run
	return run, nil
}

// Told notes that a reply reports how a script has ended.
func (r *Runner) Told(run *Run) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.runs[run.caller.Agent] == run {
		delete(r.runs, run.caller.Agent)
	}
}
