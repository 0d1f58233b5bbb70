package recording

import (
	"cmp"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/schema"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/locator"
	"pillion/backend/internal/tab/snapshot"
)

// Navigation returns the draft of an agent's navigation, if that worked. Err is the call's.
func Navigation(s *step.Session, n step.Navigation, err error) []flow.Draft {
	last := s.Last()
	if err != nil || last.Kind != step.Navigating || n.Action == "stop" {
		return nil
	}
	with := schema.Members(step.Navigation{Browser: n.Browser, InContext: n.InContext})
	d := Draft(s, flow.Step{Op: last.Op, With: with}, last)
	if n.URL != "" {
		d.URL, _ = s.URLs().ForAgent(n.URL) // It has already passed this check.
	}
	d.Before, d.Private = "", s.Redactor.Text(d.URL) != d.URL
	return []flow.Draft{d}
}

// Keys returns the draft of text and keys that were sent to the focus.
func Keys(s *step.Session, k step.KeysArgs) []flow.Draft {
	if last := s.Last(); last.Kind != step.Acting || !last.Done() {
		return nil
	}
	with := schema.Members(step.KeysArgs{Keys: k.Keys})
	return []flow.Draft{Draft(s, flow.Step{Op: flow.Keys, Value: &k.Text, With: with}, s.Last())}
}

// Ask returns the draft of a request that the person has answered.
func Ask(s *step.Session, answer *control.HandBack) flow.Draft {
	asked := Draft(s, flow.Step{Op: flow.Ask, Value: &answer.Request}, s.Last())
	asked.TabID = answer.AskedOn
	return asked
}

// Actions returns the drafts of those in a list of actions that were done.
func Actions(s *step.Session, given []step.ActionArgs) (drafts []flow.Draft) {
	for _, record := range s.Records {
		if record.Kind == step.Acting && record.Done() {
			drafts = append(drafts, actionDraft(s, given[record.Number-1], record))
		}
	}
	return drafts
}

func actionDraft(s *step.Session, a step.ActionArgs, record *step.Record) flow.Draft {
	d := Draft(s, flow.Step{Op: string(a.Op), Value: a.Value, Secret: a.Secret, Files: a.Files}, record)
	if d.Value != nil && *d.Value == "" && a.Op != action.SetValue {
		d.Value = nil
	}
	// A wait for text matches any element with that text, wherever it appears.
	if a.Op == action.Wait && a.Ref == "" {
		d.With, d.Recorded = schema.Members(step.ActionArgs{Described: a.Described, Text: a.Text}), nil
		return d
	}
	d.With = schema.Members(step.ActionArgs{Drop: a.Drop, Via: a.Via, Modifiers: a.Modifiers})
	given := a.Target(a.Text)
	atFocus := a.Op == action.PressKeys && (!given.Given() || given.Ref == action.PageRef)
	unrecorded := record.Target.Ref != "" && !atFocus && d.Recorded == nil
	if unrecorded && given.Ref == "" && given.Description != (snapshot.Description{}) && a.Index == nil {
		d.Target = &locator.Locator{
			Role: a.Role, Name: a.Name, Label: a.Label, Text: a.Text,
			Placeholder: a.Placeholder, TestID: a.TestID, Selector: a.Selector,
		}
	} else if unrecorded || a.Op == action.Drag && d.Dropped == nil {
		d.Unsaveable = flow.Nameless
	}
	return d
}

// Draft completes an agent's step from its record.
func Draft(s *step.Session, done flow.Step, record *step.Record) flow.Draft {
	tab, now := s.Tab, s.Redactor.Text(s.Tab.Info().URL)
	if own, _ := s.Browsers.Tab(record.Tab); own != nil {
		tab = own
	}
	d := flow.Draft{
		Step: done, Recorded: record.Recorded, Dropped: record.Dropped, Followed: record.After.Followed,
		TabID: cmp.Or(record.Tab, tab.ID), Place: flow.PlaceOf(tab),
		Before: cmp.Or(s.Redactor.Text(record.URL), now), After: now,
	}
	if tab.Opener != nil && tab.ID == d.TabID {
		d.Opener = tab.Opener.ID
	}
	if record != s.Last() {
		d.After = d.Before
	}
	d.Followed.Opened = record.After.Opened
	d.Followed.Closed = tab.ID != d.TabID || tab.Err() != nil && done.Op != flow.Close
	for _, download := range record.After.Downloads {
		d.Followed.Download = download.Name
	}
	onSecret := record.OnSecret || d.Recorded != nil && d.Recorded.Secret
	d.Private = onSecret && done.Value != nil && *done.Value != "" && !done.Is(action.PressKeys)
	return d
}
