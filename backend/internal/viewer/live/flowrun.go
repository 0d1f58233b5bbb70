package live

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/flows/recording"
	"pillion/backend/internal/flows/replay"
)

// FlowRunner replays a flow for the person.
type FlowRunner func(context.Context, replay.Job) (flow.Outcome, error)

// FlowRun is the person's latest replay.
type FlowRun struct {
	Name string `json:"name"`
	// Step is the one that is running or that it stopped at, with its values, and Number its place from 1.
	Step   FlowStep `json:"step"`
	Number int      `json:"number"`
	Of     int      `json:"of"`
	// Phase is waiting while the person can go on from a stop.
	Phase string `json:"phase" enum:"running,paused,waiting,done,stopped"`
	// Code is the error code of a stop, and Sent whether its step was sent.
	Code string `json:"code"`
	Sent bool   `json:"sent"`
	// Said is the site's own word on the run.
	Said string `json:"said"`
	// Mended is set while the steps that the person did can be saved in the flow.
	Mended bool `json:"mended"`
	// Files are those that it saved or downloaded.
	Files []string `json:"files"`
}

// watchedRun is the replay.Watcher of a run in the viewer. It is guarded by the server's lock.
type watchedRun struct {
	FlowRun
	server *Server
	// shown is the flow with the values that may be shown, and began its file at the start.
	shown, began flow.Flow
	stop         context.CancelFunc
	choices      chan replay.Choice
	// mending records the person while the run waits at a stop.
	mending *recording.Recording
	mended  flow.Flow
}

func (r *watchedRun) Starting(number int) {
	r.server.update(func() {
		r.Phase, r.Number, r.Step, r.Said = "running", number, describeStep(r.shown.Steps[number-1]), ""
	})
}

func (r *watchedRun) Paused() { r.server.update(func() { r.Phase = "paused" }) }

func (r *watchedRun) Mended(f flow.Flow) {
	r.server.update(func() { r.mended, r.FlowRun.Mended = f, true })
}

func (r *watchedRun) take(o flow.Outcome) {
	r.Code, r.Sent, r.Said, r.Files = o.Code, o.StepSent, o.Said, o.Files
	if o.NeedsSignIn {
		r.Code = "NEEDS_SIGN_IN"
	}
}

func (r *watchedRun) Stopped(ctx context.Context, o flow.Outcome, tabs []string) (choice replay.Choice) {
	s := r.server
	mending := recording.Start(s.Browsers, s.Redactor)
	defer mending.Finish()
	s.update(func() {
		r.take(o)
		r.Phase, r.mending = "waiting", mending
	})
	select {
	case choice = <-r.choices:
	case <-ctx.Done():
	}
	s.update(func() { r.mending = nil })
	if !choice.GoOn {
		return choice
	}
	choice.Drafts = flow.AskingFor(slices.DeleteFunc(mending.Drafts(ctx), func(d flow.Draft) bool {
		return !slices.Contains(tabs, d.TabID) && !slices.Contains(tabs, d.Opener)
	}))
	for _, id := range tabs {
		if tab, _ := s.Browsers.Tab(id); tab != nil && s.Control.State().Tabs[id].Held {
			s.Control.HandBack(tab, "")
		}
	}
	return choice
}

// FlowStart asks for a replay.
type FlowStart struct {
	Name   string            `json:"name"`
	Params map[string]string `json:"params"`
	Place  FlowPlace         `json:"place"`
}

// startFlow returns once the replay is under way, and has the viewer follow it.
func (v flowCommands) startFlow(_ context.Context, args FlowStart) error {
	s := v.server
	entry, err := s.Flows.Load(args.Name)
	var values flow.Values
	if err == nil {
		values, err = entry.Flow.Accept(args.Params)
	}
	if err != nil {
		return explainFlow(err)
	}
	if slices.ContainsFunc(entry.Flow.Steps, func(one flow.Step) bool { return one.Secret != "" }) {
		if err := v.checkTrusted(); err != nil {
			return err
		}
	}
	ctx, stop := context.WithCancel(s.life)
	run := &watchedRun{
		FlowRun: FlowRun{Name: entry.Name, Of: len(entry.Flow.Steps), Phase: "running"}, server: s,
		shown: entry.Flow.Filled(values), began: entry.Flow, stop: stop, choices: make(chan replay.Choice, 1),
	}
	agent := "▶ " + quote.Cut(entry.Name, 40)
	s.update(func() {
		if s.flows.run != nil && !slices.Contains([]string{"done", "stopped"}, s.flows.run.Phase) {
			err = phrase.New("Another flow is running. Wait for it, or stop it.")
			return
		}
		s.flows.run, v.following, v.chosen = run, agent, false
	})
	if err != nil {
		stop()
		return err
	}
	v.person.ForgetPress() // The view would otherwise stay with the page that they last used.
	go v.guard(func() {
		var outcome flow.Outcome
		var err error
		defer stop()
		defer s.update(func() {
			run.take(outcome)
			run.Phase, run.Code = "stopped", cmp.Or(run.Code, string(fault.CodeOf(err)))
			if outcome.Done() {
				run.Phase = "done"
			} else if ctx.Err() != nil {
				run.Code = ""
			}
		})
		outcome, err = s.RunFlow(ctx, replay.Job{
			Caller: step.Caller{Agent: agent}, Entry: entry, Values: values, Place: flow.Place(args.Place), Watcher: run,
		})
	})
	return nil
}

// FlowResume goes on from a stop. Done says that the person has done the step.
type FlowResume struct {
	Done bool `json:"done"`
}

func (v flowCommands) resumeFlow(ctx context.Context, args FlowResume) error {
	s := v.server
	if tab, err := v.seenTab(ctx); err == nil {
		s.awaitInput(ctx, tab)
	}
	s.update(func() {
		if run := s.flows.run; run != nil && run.Phase == "waiting" {
			run.Phase = "running"
			run.choices <- replay.Choice{GoOn: true, Done: args.Done}
		}
	})
	return nil
}

// saveMended stores the flow with the steps that the person did at its stops.
func (v flowCommands) saveMended(context.Context, none) error {
	s := v.server
	s.mu.Lock()
	run := s.flows.run
	mended := run != nil && run.FlowRun.Mended
	s.mu.Unlock()
	if !mended {
		return nil
	}
	entry, err := s.Flows.Load(run.Name)
	if err == nil && !bytes.Equal(entry.Flow.Encode(), run.began.Encode()) {
		return phrase.New("The flow has changed. Look at its steps again.")
	}
	if err == nil {
		_, _, err = s.Flows.Save(entry.Name, run.mended.ChangedBy(flow.ByPerson))
	}
	s.update(func() { run.FlowRun.Mended, s.flows.revision = err != nil, s.flows.revision+1 })
	return explainFlow(err)
}

// endFlow stops the replay, or dismisses the result of one that has stopped or ended.
func (v flowCommands) endFlow(context.Context, none) error {
	s := v.server
	s.update(func() {
		if run := s.flows.run; run != nil {
			if run.stop(); run.Phase != "running" && run.Phase != "paused" {
				s.flows.run = nil
			}
		}
	})
	return nil
}
