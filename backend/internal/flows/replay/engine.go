// Package replay runs flows through the gate, and keeps what each agent could save as one.
package replay

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/tab/action"
)

const (
	maxDrafts  = 1000
	maxLeftOut = 20
)

// Engine contains the saved flows, what each agent could save, and its latest replay.
type Engine struct {
	*flow.Store
	gate  *step.Gate
	tools Tools

	mu     sync.Mutex
	agents map[string]*activity
}

type activity struct {
	drafts []flow.Draft
	// unsaved is how many of them came since the turn began or the last save.
	unsaved int
	run     *Run
	// leftOut has what was done and is no draft. Failing is set from a failed step until the next that acts.
	leftOut []leftOut
	failing bool
	// told is set once a reply has reported how the run ended.
	told bool
	// repairing is set in a turn in which the run has stopped, so that a save under its name repairs it.
	repairing bool
}

// leftOut is a failed step, or a read that was only made to find out what went wrong.
type leftOut struct {
	words string
	// later counts the drafts since.
	later int
}

// New returns the flows of the gate's home. It follows the agents for as long as their hub lasts.
func New(gate *step.Gate, tools Tools) *Engine {
	e := &Engine{Store: flow.NewStore(gate.Home, tools.Check), gate: gate, tools: tools, agents: map[string]*activity{}}
	gate.Hub.Watch(e.onControlEvent)
	return e
}

func (e *Engine) with(agent string, use func(*activity)) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.agents[agent] == nil {
		e.agents[agent] = &activity{}
	}
	use(e.agents[agent])
}

// copyOfActivity can be read without the lock, while the agent goes on recording.
func (e *Engine) copyOfActivity(agent string) (own activity) {
	e.with(agent, func(now *activity) {
		own = *now
		own.drafts, own.leftOut = slices.Clone(now.drafts), slices.Clone(now.leftOut)
	})
	return own
}

func (e *Engine) onControlEvent(event control.Event) {
	e.mu.Lock()
	defer e.mu.Unlock()
	switch own := e.agents[event.Agent]; {
	case own == nil:
	case event.Kind == control.TurnEnded:
		own.unsaved, own.repairing, own.leftOut, own.failing = 0, false, nil, false
	case event.Kind == control.AgentEnded:
		if delete(e.agents, event.Agent); own.run != nil {
			own.run.Cancel()
		}
	}
}

// Note keeps what a call did, since an agent saves a flow only afterwards.
func (e *Engine) Note(agent string, drafts ...flow.Draft) {
	e.with(agent, func(own *activity) {
		for _, d := range drafts {
			if d.OnlyLooks() && (own.failing || own.repairing && !own.run.stoppedAt(d.Op)) {
				own.leaveOut(d.Op + ", which only looked")
				continue
			}
			own.drafts = append(own.drafts[max(len(own.drafts)+1-maxDrafts, 0):], d)
			own.unsaved, own.failing = min(own.unsaved+1, len(own.drafts)), false
			for i := range own.leftOut {
				own.leftOut[i].later++
			}
		}
	})
}

// NoteFailed keeps a step that failed, so that a save can say that it is left out.
func (e *Engine) NoteFailed(agent string, record *step.Record) {
	words := fmt.Sprintf("%s %s (%s)", record.Op, quote.Text(quote.Cut(cmp.Or(record.Target.Name, record.Subject), 60)),
		fault.CodeOf(record.Err))
	if record.Input != action.NotSent {
		words += ", although it was sent"
	}
	e.with(agent, func(own *activity) {
		own.failing = true
		own.leaveOut(words)
	})
}

func (a *activity) leaveOut(words string) {
	a.leftOut = append(a.leftOut[max(len(a.leftOut)+1-maxLeftOut, 0):], leftOut{words: words})
}

func (r *Run) stoppedAt(op string) bool {
	s, _ := r.At()
	return s.Op == op
}

func (e *Engine) composer(params flow.Values) flow.Composer {
	return flow.Composer{Params: params, SignIns: e.gate.SignIns.For, Redact: e.gate.Redactor.Text}
}

// NoteDownload credits the last step with a download that began too late for it to see.
func (e *Engine) NoteDownload(agent, name string) {
	e.with(agent, func(own *activity) {
		recent := own.drafts[max(len(own.drafts)-3, 0):]
		if len(recent) > 0 && !slices.ContainsFunc(recent, func(d flow.Draft) bool { return d.Followed.Download == name }) {
			recent[len(recent)-1].Followed.Download = name
		}
	})
}

// Saved is a flow that has just been stored.
type Saved struct {
	flow.Entry
	// Kept is the backup of the one that it replaces.
	Kept string
	// LeftOut describes what the agent did among its steps that is not in it.
	LeftOut []string
}

// SaveLast saves an agent's last steps, or with a count of 0 those that are unsaved, or else the repair of its run.
func (e *Engine) SaveLast(in *step.Session, name string, count int, values flow.Values) (saved Saved, err error) {
	agent := in.Agent
	own, composer := e.copyOfActivity(agent), e.composer(values)
	repairs := own.repairing && count <= 0 && strings.EqualFold(own.run.Name, strings.TrimSpace(name))
	switch count = cmp.Or(max(count, 0), own.unsaved); {
	case count > len(own.drafts):
		err = fault.Invalid("You have done only %d steps that a flow can have. Give fewer, or leave steps out.", len(own.drafts))
	case repairs && (own.run.going() || own.run.Stop != nil):
		err = fault.Invalid("%q has not run to its end. Resume it, and then save the repair; or give steps to replace it.",
			own.run.Name)
	case repairs:
		saved.Flow, err = own.run.mended(composer)
	case count == 0:
		err = fault.Invalid("You have done no step since the turn began or the last save. " +
			"Do the job first, or give steps to reach further back.")
	default:
		saved.Flow, err = composer.Compose(own.drafts[len(own.drafts)-count:])
	}
	if err == nil {
		saved.Name, saved.Kept, err = e.SaveFor(in, name, saved.Flow)
	}
	if err == nil {
		e.with(agent, func(own *activity) { own.unsaved, own.repairing, own.leftOut = 0, own.repairing && !repairs, nil })
	}
	for _, left := range own.leftOut {
		if left.later <= count || repairs {
			saved.LeftOut = append(saved.LeftOut, left.words)
		}
	}
	return saved, err
}

// mayChange asks the person before an agent changes a flow of theirs, and returns the author of what then has that name.
func (e *Engine) mayChange(in *step.Session, name string) (flow.Author, error) {
	stored, err := e.Find(name)
	if err != nil {
		return flow.ByAgent, nil // No flow has the name.
	}
	// One that cannot be read may be the person's.
	if entry, err := e.Load(stored); err == nil && entry.Flow.By == flow.ByAgent {
		return flow.ByAgent, nil
	}
	return flow.ByBoth, in.Control.MayChangeFlow(stored)
}

// SaveFor is Save for an agent.
func (e *Engine) SaveFor(in *step.Session, name string, f flow.Flow) (stored, kept string, err error) {
	if f.By, err = e.mayChange(in, name); err != nil {
		return "", "", err
	}
	return e.Save(name, f)
}

// DeleteFor is Delete for an agent.
func (e *Engine) DeleteFor(in *step.Session, name string) (kept string, err error) {
	if _, err := e.mayChange(in, name); err != nil {
		return "", err
	}
	return e.Delete(name)
}

// Start begins an agent's replay in the background, in the session's tab if it names one.
func (e *Engine) Start(in *step.Session, entry flow.Entry, values flow.Values, place flow.Place) (*Run, error) {
	r, err := e.newRun(in.Caller, entry, values, place)
	if err != nil {
		return nil, err
	}
	if in.TabID != "" {
		r.tabs = []string{in.TabID}
	}
	e.with(in.Agent, func(own *activity) {
		if own.run != nil && own.run.going() {
			err = fault.Invalid("%q is still running. Wait for it with action resume.", own.run.Name)
		} else {
			err = e.startLocked(own, r)
			own.repairing, own.leftOut = false, nil
		}
	})
	return r, err
}

func (e *Engine) startLocked(own *activity, r *Run) error {
	ctx, cancel := context.WithCancel(context.Background())
	r.cancel, r.ended = cancel, make(chan struct{})
	if !e.gate.Life.Go(ctx, func(ctx context.Context) {
		defer cancel()
		defer close(r.ended)
		r.play(ctx, nil)
	}) {
		cancel()
		return step.ErrQuitting
	}
	*own = activity{run: r, repairing: own.repairing, leftOut: own.leftOut}
	return nil
}

// Tell notes that a reply reports how a run has ended, and returns the output that none has had yet.
func (e *Engine) Tell(r *Run) (output []string) {
	e.with(r.caller.Agent, func(own *activity) {
		if own.run != r {
			return
		}
		if !own.told {
			output = r.output
		}
		own.told, own.repairing = true, r.Stop != nil || r.Repaired()
	})
	return output
}
