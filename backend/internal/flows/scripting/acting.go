package scripting

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/base/schema"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/flows/recording"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/locator"
)

// task is a request, typed and ready for the gate.
type task struct {
	step.Plan
	listing step.Listing
	run     func(*step.Session) (value any, err error)
}

func (r *Run) taskFor(q request) (task, error) {
	for _, query := range []*locator.Query{q.Query, q.To} {
		if query != nil {
			query.Used = r.usedRefs[query.Ref]
		}
	}
	acts := func(op string, run func(*step.Session, request) (any, error)) (task, error) {
		return task{Plan: step.Plan{Name: op, Op: op}, run: func(in *step.Session) (any, error) { return run(in, q) }}, nil
	}
	reads := func(run func(*step.Session, request) (any, error)) (task, error) {
		t, _ := acts("snapshot", run)
		t.OnlyReads, t.listing = true, step.ListNever
		return t, nil
	}
	switch q.Do {
	case "act":
		return r.action(q)
	case "keys":
		return r.keys(q)
	case "navigate":
		return r.navigation(q)
	case "tool":
		return r.tool(q)
	case "ask":
		return acts("ask_user", r.ask)
	case "close":
		return acts("tab_close", r.closeTab)
	case "download":
		if q.Args["path"] != nil {
			return acts("files", r.download)
		}
		return reads(r.download)
	case "read":
		return reads(r.read)
	case "page":
		return reads(standing)
	case "pause":
		return reads(pause)
	case "finish":
		return reads(r.finish)
	}
	return task{listing: step.ListNever}, fault.Invalid("A script cannot do %s.", quote.Value(q.Do))
}

func (r *Run) action(q request) (task, error) {
	var args step.ActionArgs
	if err := schema.Fill(&args, q.Args, "The action"); err != nil {
		return task{listing: step.ListNever}, err
	}
	typed, err := args.Parse()
	typed.Target.Query, typed.ToQuery = q.Query, q.To
	t := r.input(typed, func(in *step.Session) []flow.Draft { return recording.Actions(in, []step.ActionArgs{args}) })
	if answer := t.run; q.Name == "unasked" {
		t.run = func(in *step.Session) (any, error) {
			if in.Use(control.Read) == nil {
				if d := in.Page.State().Dialog; d != nil {
					r.warn(fmt.Sprintf(`The %s dialog %s was %sed, since the script has no page.on("dialog").`,
						d.Type, quote.Text(quote.Cut(d.Message, 200)), args.Op))
				}
			}
			return answer(in)
		}
	}
	return t, err
}

func (r *Run) keys(q request) (task, error) {
	var args step.KeysArgs
	err := schema.Fill(&args, q.Args, "The keys")
	typed, parseErr := args.Parse()
	return r.input(typed, func(in *step.Session) []flow.Draft { return recording.Keys(in, args) }), cmp.Or(err, parseErr)
}

func (r *Run) input(typed action.Step, drafts func(*step.Session) []flow.Draft) task {
	plan := step.Plan{Name: string(typed.Op), Op: string(typed.Op), Subject: typed.Target.Words()}
	return task{Plan: plan, run: func(in *step.Session) (any, error) {
		if r.masked && typed.Value != nil && strings.Contains(*typed.Value, redact.Mask) {
			return nil, fault.New(fault.NotAllowed, "The text has %s in place of a secret that the script read, "+
				"so it was not entered. Use fillSecret, or ask the person.", redact.Mask)
		}
		look, err := in.Act(typed)
		return nil, r.after(in, look, err, drafts)
	}}
}

// after does for a step what its own reply would: it gathers the warnings, and keeps the step for a flow.
func (r *Run) after(in *step.Session, look step.Look, err error, drafts func(*step.Session) []flow.Draft) error {
	if in.Last().Err = in.Explain(err); err != nil {
		look = nil
	}
	if in.Tab != nil {
		r.warn(r.runner.tools.Warnings(in, look)...)
		in.NoteFollowed()
		r.runner.tools.Note(in.Agent, drafts(in)...)
	}
	if !in.Last().Done() {
		r.runner.tools.NoteFailed(in.Agent, in.Last())
	}
	return in.Last().Err
}

func (r *Run) navigation(q request) (task, error) {
	var n step.Navigation
	err := schema.Fill(&n, q.Args, "The navigation")
	return task{Plan: step.Plan{Name: n.Op(), Op: n.Op(), Subject: n.URL}, run: func(in *step.Session) (any, error) {
		if err := r.prepareToLeave(in, &n); err != nil {
			return nil, err
		}
		_, look, err := in.Navigate(n)
		drafts := func(in *step.Session) []flow.Draft { return recording.Navigation(in, n, err) }
		if err := r.after(in, look, err, drafts); err != nil {
			return nil, err
		}
		return standingOf(in), nil
	}}, err
}

// prepareToLeave completes a navigation from the tab that the script is in, and waits for that tab's writes.
func (r *Run) prepareToLeave(in *step.Session, n *step.Navigation) error {
	tab, _ := in.Control.Find(cmp.Or(in.TabID, r.Tab), control.Leave) // The navigation says what is wrong.
	if tab == nil {
		return nil
	}
	if n.NewTab {
		n.Browser, n.Context = tab.Browser, tab.ContextName
		return nil
	}
	if base, err := url.Parse(tab.Info().URL); err == nil && strings.IndexAny(n.URL, "/?#.") == 0 {
		if whole, err := base.Parse(n.URL); err == nil {
			n.URL = whole.String()
		}
	}
	if len(r.Sent) == 0 || in.Use(control.Read) != nil {
		return nil
	}
	return r.awaitWrites(in)
}

func (r *Run) awaitWrites(in *step.Session) error {
	answered, err := in.AwaitWrites(r.began)
	r.Unanswered = r.Unanswered || !answered
	return err
}

// finish waits for all that the script has left open in a tab.
func (r *Run) finish(in *step.Session, _ request) (any, error) {
	err := in.BeginReading()
	if err == nil {
		err = r.awaitWrites(in)
	}
	if err == nil {
		r.warn(r.runner.tools.Warnings(in, nil)...)
	}
	return nil, err
}

func (r *Run) ask(in *step.Session, q request) (any, error) {
	defer r.takenOver.Clear()
	answer, notes, err := in.AskAndGoOn(q.Name, timeLimit)
	if r.warn(notes...); answer != nil {
		r.runner.tools.Note(in.Agent, recording.Ask(in, answer))
	}
	return nil, err
}

func (r *Run) closeTab(in *step.Session, _ request) (_ any, err error) {
	if err = in.Use(control.Read); err == nil {
		err = r.awaitWrites(in)
	}
	if err != nil {
		return nil, err
	}
	tab := in.Tab
	in.Idle()
	if in.Tab, err = tab, in.Control.Close(tab); err == nil {
		r.runner.tools.Note(in.Agent, recording.Draft(in, flow.Step{Op: flow.Close}, in.Last()))
	}
	return nil, err
}

// download waits for a download's end, and returns its path, or that of a copy if one is asked for.
func (r *Run) download(in *step.Session, q request) (any, error) {
	var d browser.Download
	in.Control.AwaitDownloads(timeLimit, func(all []browser.Download) bool {
		if at := slices.IndexFunc(all, func(one browser.Download) bool { return one.ID == q.Name }); at >= 0 {
			d = all[at]
		}
		return !d.Running()
	})
	path, _ := q.Args["path"].(string)
	switch {
	case in.Ctx.Err() != nil:
		return nil, context.Cause(in.Ctx)
	case d.Path == "":
		return nil, fault.New(fault.NavigationFailed, "The download of %s failed, or is on another machine.",
			quote.Text(quote.Cut(d.Name, 200)))
	case path == "":
		return d.Path, nil
	}
	data, err := os.ReadFile(d.Path)
	if err != nil {
		return nil, fault.Invalid("The download cannot be read (%w).", err)
	}
	return in.Save(path, data)
}
