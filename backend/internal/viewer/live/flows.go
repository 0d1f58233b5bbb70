package live

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/flows/recording"
)

// flowState is guarded by the server's lock. It is shared, so that a viewer which is reloaded loses nothing.
type flowState struct {
	recording *recording.Recording
	// drafts are those of a recording that waits for a name.
	drafts   []flow.Draft
	run      *watchedRun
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

func (s *Server) describeFlows() Flows {
	s.mu.Lock()
	defer s.mu.Unlock()
	described := Flows{Revision: s.flows.revision}
	if s.flows.run != nil {
		described.Run = new(s.flows.run.FlowRun)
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
	Name string `json:"name"`
	// Fields are its parameters, in the order of the steps.
	Fields []FlowField `json:"fields"`
	// Place is where it was made.
	Place   FlowPlace  `json:"place"`
	Steps   []FlowStep `json:"steps"`
	Problem string     `json:"problem"`
}

// FlowField is a parameter as a form asks for it.
type FlowField struct {
	Name     string `json:"name"`
	Example  string `json:"example"`
	Kind     string `json:"kind" enum:"text,lines,secret,check,number,date"`
	Optional bool   `json:"optional"`
	// Steps numbers those that have it.
	Steps []int `json:"steps"`
}

// FlowPlace is a browser or profile, and perhaps a context in it.
type FlowPlace struct {
	Browser string `json:"browser"`
	Context string `json:"context"`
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
	// Proof is what will show that a step which writes has worked, and ProofText the text that it names.
	Proof     string `json:"proof" enum:",appears,gone,address,answer,none"`
	ProofText string `json:"proofText"`
}

func proofOf(e flow.Expect) (kind, text string) {
	switch {
	case e.Unproven:
		return "none", ""
	case e.Appears != "":
		return "appears", e.Appears
	case e.Gone != "":
		return "gone", e.Gone
	case len(e.Writes) == 0:
		return "", ""
	case e.URL != "" && strings.HasSuffix(e.Writes[0], flow.Redirected):
		return "address", e.URL
	}
	return "answer", ""
}

func describeStep(s flow.Step) FlowStep {
	described := FlowStep{Op: s.Op, Object: pattern.Plain(s.URL), Value: s.Secret, Markable: s.Markable()}
	described.Proof, described.ProofText = proofOf(s.Expect)
	if described.ProofText = pattern.Plain(described.ProofText); s.Target != nil {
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
		saved := SavedFlow{Name: entry.Name, Place: FlowPlace(entry.Flow.Place)}
		if entry.Problem != nil {
			saved.Problem = fault.MessageOf(entry.Problem)
		} else {
			f := entry.Flow
			for _, name := range f.InOrder() {
				saved.Fields = append(saved.Fields,
					FlowField{name, f.Params[name], f.KindOf(name), slices.Contains(f.Optional, name), f.StepsUsing(name)})
			}
			for _, s := range f.Steps {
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
	Change string `json:"change" enum:"rename,delete,drop,mark,unmark,optional,required"`
	// To is the flow's new name or the parameter's, and Value the text that becomes the parameter.
	To    string `json:"to"`
	Value string `json:"value"`
	// Steps numbers the steps to mark or the one to drop, of a flow that the person saw with Of steps.
	Steps []int `json:"steps"`
	Of    int   `json:"of"`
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
	case edit.Change == "unmark":
		entry.Flow, err = entry.Flow.WithoutParam(edit.To)
	case edit.Change == "optional" || edit.Change == "required":
		entry.Flow, err = entry.Flow.WithOptional(edit.To, edit.Change == "optional")
	case edit.Of != len(entry.Flow.Steps) || len(edit.Steps) == 0:
		return phrase.New("The flow has changed. Look at its steps again.")
	case edit.Change == "mark":
		entry.Flow, err = entry.Flow.WithParam(strings.TrimSpace(edit.To), edit.Value, edit.Steps...)
	default:
		entry.Flow, err = entry.Flow.WithoutStep(edit.Steps[0])
	}
	if err == nil {
		_, _, err = s.Flows.Save(entry.Name, entry.Flow.ChangedBy(flow.ByPerson))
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
