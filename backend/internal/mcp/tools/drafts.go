package tools

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/snapshot"
)

type object = map[string]any

// replayable are the tools that a flow's step may name, beside actions and navigation, each with its argument that takes a ref.
var replayable = map[string]string{
	"extract": "ref", "eval": "ref", "screenshot": "ref", "snapshot": "scope", flow.WaitFor: "ref", flow.Keys: "",
	"files": "", "emulate": "", "mock": "", "clipboard": "", "cdp": "", "page_tool": "",
}

// savedRef is the placeholder in a step's arguments for the ref that its target will have.
const savedRef = "saved"

// aim is for a tool other than an action that takes a ref. It describes that element, and in a replay finds it.
func (c *call) aim(ref string) (string, error) {
	switch {
	case c.replay != nil && c.replay.Target != nil:
		return c.Locate(*c.replay.Target)
	case ref != "" && snapshot.CleanRef(ref) != action.PageRef:
		c.Last().Sighted = c.Sight(ref)
	}
	return ref, nil
}

func without(given object, names ...string) object {
	kept := maps.Clone(given)
	maps.DeleteFunc(kept, func(name string, value any) bool {
		return slices.Contains(names, name) || value == false || value == 0.0 && name != "offset" && name != "index"
	})
	return kept
}

// draftsOf returns the steps of a call that did something. Err is the call's.
func (c *call) draftsOf(b bound, err error) []flow.Draft {
	var given object
	if c.Tab == nil || c.drafts != nil || cdp.Decode(b.tidy, &given) != nil {
		return c.drafts
	}
	c.NoteFollowed()
	given, last := without(given, "tab", "agent", "reply"), c.Last()
	op := strings.TrimPrefix(b.name, "browser_")
	switch args := b.args.(type) {
	case actArgs:
		return c.actionDrafts(args.Actions, given["actions"].([]any))
	case keysArgs:
		if last.Kind != step.Action || !wasDone(last) {
			return nil
		}
		return []flow.Draft{c.draft(flow.Step{Op: flow.Keys, Value: &args.Text, With: without(given, "text")}, last)}
	case navigateArgs, tabsArgs:
		return c.tabDrafts(given, err)
	case waitArgs:
		// A step's expectations already cover a URL change.
		if op, given = flow.WaitFor, without(given, "urlChanged"); len(without(given, "timeoutMs")) == 0 || args.Ref != "" && args.State == "hidden" {
			return nil
		}
	}
	refName, known := replayable[op]
	onlyShows := given["path"] == nil && (op == "snapshot" || op == "screenshot") || given["action"] == "read" || given["action"] == "list"
	if err != nil || !known || onlyShows || op == "files" && given["action"] != "pdf" {
		return nil
	}
	d := c.draft(flow.Step{Op: op, With: without(given, refName)}, last)
	if ref, _ := given[refName].(string); ref != "" && snapshot.CleanRef(ref) != action.PageRef && d.Sighted == nil {
		d.Unsaveable = flow.Nameless
	}
	return []flow.Draft{d}
}

func (c *call) tabDrafts(given object, err error) []flow.Draft {
	last := c.Last()
	switch {
	case err != nil:
	case given["action"] == "close":
		return []flow.Draft{c.draft(flow.Step{Op: flow.Close}, last)}
	case last.Kind == step.Navigation && last.Op != "stop":
		d := c.draft(flow.Step{Op: last.Op, With: without(given, "url", "action", "newTab", "wait")}, last)
		if address, has := given["url"].(string); has {
			d.URL, _ = c.URLs().ForAgent(address) // It has already passed this check.
		}
		d.Before, d.Private = "", c.Redactor.Text(d.URL) != d.URL
		return []flow.Draft{d}
	}
	return nil
}

func (c *call) actionDrafts(actions []Step, given []any) (drafts []flow.Draft) {
	for _, record := range c.Records {
		if record.Kind != step.Action || !wasDone(record) {
			continue
		}
		a := actions[record.Number-1]
		d := c.draft(flow.Step{Op: a.Op, Value: a.Value, Secret: a.Secret, Files: a.Files, With: object{}}, record)
		kept := []string{"drop", "via", "modifiers"}
		// A wait for text matches any element with that text, wherever it appears.
		waitsForWords := a.Op == "wait" && a.Ref == ""
		if waitsForWords {
			kept, d.Sighted = []string{"role", "name", "label", "text", "placeholder", "testId", "selector", "index"}, nil
		}
		for _, name := range kept {
			if value := given[record.Number-1].(object)[name]; value != nil {
				d.With[name] = value
			}
		}
		if d.Value != nil && *d.Value == "" && d.Op != "set_value" {
			d.Value = nil
		}
		aimed := record.Target.Ref != "" && !waitsForWords && (a.Op != "press" || a.target(a.Text).Given() && snapshot.CleanRef(a.Ref) != action.PageRef)
		if described := a.target(a.Text); aimed && d.Sighted == nil && described.Ref == "" && described.Description != (snapshot.Description{}) && a.Index == nil {
			d.Target = &flow.Target{Role: a.Role, Name: a.Name, Label: a.Label, Text: a.Text, Placeholder: a.Placeholder, TestID: a.TestID, Selector: a.Selector}
		} else if aimed && d.Sighted == nil || a.Op == "drag" && d.Dropped == nil {
			d.Unsaveable = flow.Nameless
		}
		drafts = append(drafts, d)
	}
	return drafts
}

// draft completes a step from its record.
func (c *call) draft(s flow.Step, record *step.Record) flow.Draft {
	tab, now := c.Tab, c.Redactor.Text(c.Tab.Info().URL)
	if own, _ := c.Browsers.Tab(record.Tab); own != nil {
		tab = own
	}
	d := flow.Draft{
		Step: s, Sighted: record.Sighted, Dropped: record.Dropped, Followed: record.After.Followed,
		TabID: cmp.Or(record.Tab, tab.ID), Before: cmp.Or(c.Redactor.Text(record.URL), now), After: now,
	}
	if tab.Opener != nil && tab.ID == d.TabID {
		d.Opener = tab.Opener.ID
	}
	if record != c.Last() {
		d.After = d.Before
	}
	d.Followed.Opened, d.Followed.Closed = record.After.Opened, tab.ID != d.TabID || tab.Err() != nil && s.Op != flow.Close
	for _, download := range record.After.Downloads {
		d.Followed.Download = download.Name
	}
	secretField := d.Sighted != nil && d.Sighted.Secret || strings.Contains(record.Finding.Value, redact.Mask)
	d.Private = secretField && s.Value != nil && *s.Value != "" && s.Op != "press"
	return d
}

// callFor is the tool call that runs a filled-in step.
func callFor(s flow.Step) (tool string, args object, err error) {
	s = s.Plain()
	args = object{}
	maps.Copy(args, s.With)
	for _, name := range []string{"tab", "agent", "ref", "scope", "to"} {
		if args[name] != nil {
			return "", nil, invalid("with cannot have %s, which changes from run to run.", name)
		}
	}
	set := func(name string, value any, given bool) {
		if given {
			args[name] = value
		}
	}
	refName, isTool := replayable[s.Op]
	switch {
	case s.Navigates() && (s.URL == "") == (s.Op == flow.Navigate):
		return "", nil, invalid("navigate needs a url, and no other op takes one.")
	case s.Target != nil && (s.Navigates() || s.Op == flow.Ask || s.Op == flow.Close || isTool && refName == ""):
		return "", nil, invalid("%s takes no target.", s.Op)
	case s.Navigates():
		set("url", s.URL, s.Op == flow.Navigate)
		set("action", s.Op, s.Op != flow.Navigate)
		return "browser_navigate", args, nil
	case s.Op == flow.Ask && s.Value == nil:
		return "", nil, invalid("ask needs a value: what the person should do.")
	case s.Op == flow.Ask:
		return "browser_ask_user", object{"message": *s.Value}, nil
	case s.Op == flow.Close:
		return "browser_tabs", object{"action": "close"}, nil
	case isTool:
		set(refName, savedRef, s.Target != nil)
		set("text", s.Value, s.Op == flow.Keys)
		return "browser_" + strings.TrimSuffix(s.Op, "_for"), args, nil
	}
	args["op"], args["value"], args["secret"], args["files"] = s.Op, s.Value, s.Secret, s.Files
	set("ref", savedRef, s.Target != nil)
	set("to", savedRef, s.To != nil)
	return "browser_act", object{"actions": []any{args}}, nil
}

// CheckStep says what is wrong with a filled step of a flow, as its tool would.
func CheckStep(s flow.Step) error {
	name, args, err := callFor(s)
	if err != nil {
		return err
	}
	raw, _ := json.Marshal(args) // It came from JSON.
	b, err := bind(all(), name, raw)
	if args, isAction := b.args.(actArgs); isAction && err == nil {
		step, err := args.Actions[0].parse()
		return cmp.Or(err, step.Check())
	}
	return err
}
