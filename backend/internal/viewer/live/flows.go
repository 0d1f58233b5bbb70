package live

import (
	"cmp"
	"context"
	"strings"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/flows/recording"
)

// FlowRunner replays a flow as the named agent, and calls progress with the index of each step.
type FlowRunner func(ctx context.Context, agent, name string, values flow.Values, progress func(int)) (flow.Outcome, error)

// flowState is guarded by the server's lock. It is shared, so that a viewer which is reloaded loses nothing.
type flowState struct {
	recording *recording.Recording
	// drafts are those of a recording that waits for a name.
	drafts   []flow.Draft
	run      *FlowRun
	stopRun  context.CancelFunc
	revision int64
}

// Flows is what every viewer knows of flows.
type Flows struct {
	Recording *Recorded `json:"recording"`
	Run       *FlowRun  `json:"run"`
	// Revision changes whenever a viewer changes the list.
	Revision int64 `json:"revision"`
}

func (Flows) eventName() string { return "flows" }

// FlowRun is the person's latest replay.
type FlowRun struct {
	Name string `json:"name"`
	// Step is the one that is running or that it stopped at, and Number its place from 1.
	Step   FlowStep `json:"step"`
	Number int      `json:"number"`
	Of     int      `json:"of"`
	Phase  string   `json:"phase" enum:"running,done,stopped"`
	// Code is the error code of a stop.
	Code string `json:"code"`
	// Files are those that it saved or downloaded.
	Files []string `json:"files"`
}

func (s *Server) describeFlows() Flows {
	s.mu.Lock()
	defer s.mu.Unlock()
	described := Flows{Revision: s.flows.revision}
	if s.flows.run != nil {
		described.Run = new(*s.flows.run)
	}
	if s.flows.recording != nil {
		described.Recording = &Recorded{Steps: s.flows.recording.Steps()}
	} else if s.flows.drafts != nil {
		described.Recording = &Recorded{Steps: len(s.flows.drafts), Stopped: true}
	}
	return described
}

// SavedFlow is a flow as the viewer lists it. Problem names the line of a broken one.
type SavedFlow struct {
	Name    string            `json:"name"`
	Params  map[string]string `json:"params"`
	Steps   []FlowStep        `json:"steps"`
	Problem string            `json:"problem"`
}

// FlowStep is what the viewer needs to put a step in words. A parameter appears as {{name}}.
type FlowStep struct {
	Op string `json:"op"`
	// Object is the element's name or role, or an address.
	Object string `json:"object"`
	Value  string `json:"value"`
	Row    string `json:"row"`
	// Markable are the texts that could become a parameter.
	Markable []string `json:"markable"`
}

func describeStep(s flow.Step) FlowStep {
	described := FlowStep{Op: s.Op, Object: pattern.Plain(s.URL), Value: s.Secret, Markable: s.Markable()}
	if s.Target != nil {
		described.Object, described.Row = pattern.Plain(cmp.Or(s.Target.Words(), s.Target.Role)), pattern.Plain(s.Target.Row)
	}
	if s.Value != nil {
		described.Value = pattern.Plain(*s.Value)
	}
	for _, name := range []string{"text", "keys", "path"} {
		text, _ := s.With[name].(string)
		described.Value = cmp.Or(described.Value, pattern.Plain(text))
	}
	described.Value = cmp.Or(described.Value, pattern.Plain(strings.Join(s.Files, ", ")))
	return described
}

// FlowList lists every saved flow.
type FlowList struct {
	All []SavedFlow `json:"all"`
}

func (v flowCommands) listFlows(context.Context, none) (list FlowList, _ error) {
	for _, entry := range v.server.Flows.List() {
		saved := SavedFlow{Name: entry.Name, Params: entry.Flow.Params}
		if entry.Problem != nil {
			saved.Problem = fault.MessageOf(entry.Problem)
		} else {
			for _, s := range entry.Flow.Steps {
				saved.Steps = append(saved.Steps, describeStep(s))
			}
		}
		list.All = append(list.All, saved)
	}
	return list, nil
}

// FlowName names a flow.
type FlowName struct {
	Name string `json:"name"`
}

// FlowEdit is one change of a flow.
type FlowEdit struct {
	Name   string `json:"name"`
	Change string `json:"change" enum:"rename,delete,drop,mark"`
	// To is the flow's new name or the parameter's, and Value the text that becomes the parameter.
	To    string `json:"to"`
	Value string `json:"value"`
	// Step numbers the step to drop, of a flow that the person saw with Of steps.
	Step int `json:"step"`
	Of   int `json:"of"`
}

func (v flowCommands) editFlow(_ context.Context, edit FlowEdit) (err error) {
	s := v.server
	defer s.update(func() { s.flows.revision++ })
	switch edit.Change {
	case "rename":
		return explainFlow(s.Flows.Rename(edit.Name, edit.To))
	case "delete":
		_, err = s.Flows.Delete(edit.Name)
		return explainFlow(err)
	}
	entry, err := s.Flows.Load(edit.Name)
	switch {
	case err != nil:
	case edit.Change == "mark":
		entry.Flow, err = entry.Flow.WithParam(strings.TrimSpace(edit.To), edit.Value)
	case edit.Of != len(entry.Flow.Steps):
		return phrase.New("The flow has changed. Look at its steps again.")
	default:
		entry.Flow, err = entry.Flow.WithoutStep(edit.Step)
	}
	if err == nil {
		_, _, err = s.Flows.Save(entry.Name, entry.Flow)
	}
	return explainFlow(err)
}

// explainFlow passes on a refusal that has no phrase of its own, since it names a step or a line that the person needs.
func explainFlow(err error) error {
	if err == nil || phrase.Of(err) != nil {
		return err
	}
	return phrase.New("That did not work: {cause}", fault.MessageOf(err))
}

// FlowStart asks for a replay.
type FlowStart struct {
	Name   string            `json:"name"`
	Params map[string]string `json:"params"`
}

// startFlow returns once the replay is under way, and has the viewer follow it.
func (v flowCommands) startFlow(_ context.Context, args FlowStart) error {
	s := v.server
	entry, err := s.Flows.Load(args.Name)
	if err == nil {
		_, err = entry.Flow.Accept(args.Params)
	}
	if err != nil {
		return explainFlow(err)
	}
	ctx, stop := context.WithCancel(s.life)
	run, agent := &FlowRun{Name: entry.Name, Of: len(entry.Flow.Steps), Phase: "running"}, "▶ "+quote.Cut(entry.Name, 40)
	s.update(func() {
		if s.flows.run != nil && s.flows.run.Phase == "running" {
			err = phrase.New("Another flow is running. Wait for it, or stop it.")
			return
		}
		s.flows.run, s.flows.stopRun, v.following, v.chosen = run, stop, agent, false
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
			run.Phase, run.Code, run.Files = "stopped", cmp.Or(outcome.Code, string(fault.CodeOf(err))), outcome.Files
			if outcome.Done() {
				run.Phase = "done"
			} else if ctx.Err() != nil {
				run.Code = ""
			}
		})
		outcome, err = s.RunFlow(ctx, agent, entry.Name, args.Params, func(index int) {
			s.update(func() { run.Number, run.Step = index+1, describeStep(entry.Flow.Steps[index]) })
		})
	})
	return nil
}

// endFlow stops the replay, or dismisses the result of one that has ended.
func (v flowCommands) endFlow(context.Context, none) error {
	s := v.server
	s.update(func() {
		if s.flows.run != nil && s.flows.run.Phase == "running" {
			s.flows.stopRun()
		} else {
			s.flows.run = nil
		}
	})
	return nil
}
