package tools

import (
	"strings"

	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/schema"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/flows/recording"
	"pillion/backend/internal/flows/replay"
)

// saveable is implemented by the arguments of a tool that a flow's step can name.
type saveable interface {
	// flowOp is the step's op, or empty for a call that is not worth repeating.
	flowOp() string
}

// targeted is implemented by the arguments that name an element by ref.
type targeted interface{ ref() *string }

func (a *extractArgs) ref() *string    { return &a.Ref }
func (a *evalArgs) ref() *string       { return &a.Ref }
func (a *screenshotArgs) ref() *string { return &a.Ref }
func (a *snapshotArgs) ref() *string   { return &a.Scope }
func (a *waitArgs) ref() *string       { return &a.Ref }

func opIf(worthRepeating bool, op string) string {
	if !worthRepeating {
		return ""
	}
	return op
}

func (extractArgs) flowOp() string      { return "extract" }
func (evalArgs) flowOp() string         { return "eval" }
func (emulateArgs) flowOp() string      { return "emulate" }
func (cdpArgs) flowOp() string          { return "cdp" }
func (pageToolArgs) flowOp() string     { return "page_tool" }
func (a screenshotArgs) flowOp() string { return opIf(a.Path != "", "screenshot") }
func (a snapshotArgs) flowOp() string   { return opIf(a.Path != "", "snapshot") }
func (a filesArgs) flowOp() string      { return opIf(a.Action == "pdf", "files") }
func (a mockArgs) flowOp() string       { return opIf(a.Action != "list", "mock") }
func (a clipboardArgs) flowOp() string  { return opIf(a.Action != "read", "clipboard") }

// A step's expectations already cover a change of address, and what has gone cannot be described.
func (a waitArgs) flowOp() string {
	onlyForChange := a == waitArgs{URLChanged: a.URLChanged, TimeoutMs: a.TimeoutMs, Common: a.Common}
	return opIf(!onlyForChange && (a.Ref == "" || a.State != "hidden"), flow.WaitFor)
}

// drafting is implemented by the arguments whose steps a flow has in a form of its own. Err is the call's.
type drafting interface {
	drafts(c *call, err error) []flow.Draft
}

// draftsOf returns the steps that a flow would have for what a call did.
func (c *call) draftsOf(args arguments, err error) []flow.Draft {
	if c.awaitedDownload != "" {
		c.flows.NoteDownload(c.Agent, c.awaitedDownload)
	}
	if c.Tab == nil {
		return nil
	}
	c.NoteFollowed()
	if own, ok := args.(drafting); ok {
		return own.drafts(c, err)
	}
	tool, ok := args.(saveable)
	if !ok || err != nil || tool.flowOp() == "" {
		return nil
	}
	d := recording.Draft(c.Session, flow.Step{Op: tool.flowOp(), With: schema.Members(args)}, c.Last())
	for _, name := range []string{"tab", "agent", "ref", "scope", "urlChanged"} {
		delete(d.With, name)
	}
	if aimed, ok := args.(targeted); ok && step.NamesElement(*aimed.ref()) && d.Recorded == nil {
		d.Unsaveable = flow.Nameless
	}
	return []flow.Draft{d}
}

// ForFlows lets a replay use the tools' handlers.
var ForFlows replay.Tools = func(s flow.Step) (replay.Step, error) {
	t, _ := toolNamed(all(), "browser_"+strings.TrimSuffix(s.Op, "_for")) // A test holds flows' tools to this list.
	args := t.newArguments()
	if err := schema.Fill(args, s.With, "with"); err != nil {
		return replay.Step{}, err
	}
	aimed, takesTarget := args.(targeted)
	if s.Target != nil && !takesTarget {
		return replay.Step{}, fault.Invalid("%s takes no target.", s.Op)
	}
	return replay.Step{Plan: t.plan(args), Run: func(in *step.Session) (_ []string, err error) {
		if s.Target != nil {
			if *aimed.ref(), err = in.Locate(*s.Target); err != nil {
				return nil, err
			}
		}
		c := &call{Session: in, reply: &reply{limit: defaultLimit, news: func() []string { return nil }}}
		if err = t.handle(c, args); s.Op == flow.WaitFor {
			return nil, err
		}
		return c.reply.rows, err
	}}, nil
}
