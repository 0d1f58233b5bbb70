package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/schema"
	"pillion/backend/internal/flows/replay"
	"pillion/backend/internal/flows/scripting"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/snapshot"
)

// warningRoom is how much of one step's alerts and invalid fields is read.
const warningRoom = 1200

// doubtful are the findings that say that a step did something else than was asked, or could not be checked.
var doubtful = []action.FindingKind{
	action.Reformatted, action.RepeatedCode, action.Unchecked, action.Replaced, action.Redrawn,
	action.FocusMovedOn,
	action.Consumed, action.NoFieldFocused, action.AsksForFiles, action.ClickedOption,
}

// forScripts lets a script use the tools' handlers and their wording.
type forScripts struct{ *replay.Engine }

func (f forScripts) quietCall(in *step.Session, limit int) *call {
	return &call{Session: in, flows: f.Engine, reply: &reply{limit: limit, news: func() []string { return nil }}}
}

func (f forScripts) Step(name string, members map[string]any) (scripting.ToolStep, error) {
	t, known := toolNamed([]tool{evalTool, extractTool, snapshotTool}, "browser_"+name)
	if !known {
		return scripting.ToolStep{}, fault.Invalid("A script cannot call that tool.")
	}
	args := t.newArguments()
	if err := schema.Fill(args, members, name); err != nil {
		return scripting.ToolStep{Plan: step.Plan{Op: name}}, err
	}
	if args.common() != (Common{}) {
		return scripting.ToolStep{Plan: step.Plan{Op: name}}, fault.Invalid("In a script, %s takes no tab or agent.", name)
	}
	run := func(in *step.Session, on *snapshot.Matched, need step.Need) (any, []string, error) {
		c := f.quietCall(in, defaultLimit)
		c.value, c.arguments = &scriptValue{}, fmt.Sprint(members)
		if on != nil && need == step.AnyNumber {
			c.value.among = on
		} else if on != nil {
			element, err := in.View.Describe(in.Ctx, on.Document, on.Nodes[0])
			if *args.(targeted).ref() = element.Ref; err != nil {
				return nil, nil, err
			}
		}
		err := in.Explain(t.handle(c, args))
		if c.value.among == nil {
			f.Note(in.Agent, c.draftsOf(args, err)...)
		}
		if missing := in.Last().After.Missing; err == nil && missing != "" {
			err = fault.New(fault.ScriptError, "%s", missing)
		}
		if name == "snapshot" {
			return in.Redactor.Text(c.reply.text()), nil, err
		}
		return c.value.data, c.value.notes, err
	}
	return scripting.ToolStep{Plan: t.plan(args), Run: run}, nil
}

// scriptValue takes a handler's result as data, for a script.
type scriptValue struct {
	// among has the elements that an expression is called with as one list.
	among *snapshot.Matched
	data  any
	notes []string
}

func (v *scriptValue) takeJSON(text string, cut bool) error {
	if cut {
		return step.Explained(fault.ScriptError, fault.NoAdvice, "The function ran, but its result is over %s. Return less.",
			resultLimits)
	}
	if text != "undefined" {
		v.data = json.RawMessage(text)
	}
	return nil
}

// takeRows keeps each row as an object, with its columns in order.
func (v *scriptValue) takeRows(columns []string, rows [][]string) {
	kept, begun := v.data.([]json.RawMessage)
	if !begun {
		kept = []json.RawMessage{} // A script gets an empty list, and not null.
	}
	for _, row := range rows {
		members := make([]string, min(len(row), len(columns)))
		for i := range members {
			pair, _ := json.Marshal(map[string]string{columns[i]: row[i]}) // It is plain data.
			members[i] = string(pair[1 : len(pair)-1])
		}
		kept = append(kept, json.RawMessage("{"+strings.Join(members, ",")+"}"))
	}
	v.data = kept
}

func (f forScripts) Warnings(in *step.Session, look step.Look) (rows []string) {
	c, last := f.quietCall(in, math.MaxInt16), in.Last()
	if last.Done() && slices.Contains(doubtful, last.Finding.Kind) {
		rows = append(rows, summary(last))
	}
	if arrived := last.After.Arrived; arrived != nil && arrived.Status >= 400 {
		rows = append(rows, fmt.Sprintf("HTTP %d", arrived.Status))
	}
	if last.Kind == step.Other {
		rows = append(rows, openEntries(last.After.Unsettled.Open)...)
	}
	var shown string
	if look != nil && last.After.Dialog == nil {
		_ = in.Read(func(ctx context.Context) (err error) { // The next step says what is wrong with the page.
			in.View.TakeTexts()
			shown, err = look(ctx, warningRoom)
			return err
		})
	}
	in.NewAnnouncements()
	if shown != "" {
		in.DropShownAnnouncements()
	}
	if unchanged := shown == snapshot.NoChange(false); unchanged && action.Op(last.Op).Has(action.Submits) {
		rows = append(rows, summary(last)+": "+shown)
	} else if !unchanged && shown != snapshot.NoChange(true) {
		rows = append(rows, shown)
	}
	for _, message := range last.After.Announcements {
		rows = append(rows, c.announcement(message))
	}
	return slices.Concat(rows, in.LateFailures(), in.NewProblems())
}
