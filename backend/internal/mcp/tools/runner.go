package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/agent/timeline"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/policy"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/base/signin"
	"pillion/backend/internal/tab/browser"
)

const (
	// callLimit keeps every answer within the 45 s that hosts wait.
	callLimit    = 42 * time.Second
	maxAgentName = 64
)

// Deps is what the tools work with.
type Deps struct {
	Home     settings.Home
	Settings *settings.Store
	Browsers *browser.Manager
	Hub      *control.Hub
	// URLs returns the address rules in force.
	URLs     func() policy.URLs
	Redactor *redact.Redactor
	Timeline *timeline.Log
	SignIns  *signin.Vault
}

// Caller says where a call comes from.
type Caller struct {
	// Agent is the connection's name, which the agent argument overrides.
	Agent   string
	WorkDir string
	TurnID  string
}

// Runner runs tool calls.
type Runner struct {
	Deps
	tools    []tool
	tabs     *step.Tabs
	recorder *recorder
	flows    *flows
	life     *lifetime
	stops    []func()
}

// New returns a Runner. The caller must call Close.
func New(deps Deps) (*Runner, error) {
	tabs, err := step.OpenTabs(deps.Home, deps.Settings, deps.Browsers, deps.Redactor, deps.SignIns)
	if err != nil {
		return nil, err
	}
	r := &Runner{Deps: deps, tools: all(), tabs: tabs, life: newLifetime()}
	r.recorder = newRecorder(&r.Deps)
	r.flows = openFlows(r)
	r.stops = []func(){r.life.end, deps.Browsers.Watch(r.learnEnteredSecrets), r.recorder.life.end, tabs.Close}
	return r, nil
}

// Close cancels the calls and flows under way, and returns once the timeline has their outcomes.
func (r *Runner) Close() {
	for _, stop := range r.stops {
		stop()
	}
}

var errCallLimit = fault.New(fault.Timeout, "The call did not finish in %d s. Take a snapshot to see where the page stands; reload or close the tab if it hangs.", int(callLimit.Seconds()))

// Call runs one tool. Every reply, failures too, leaves through here, and so is redacted and agrees with the timeline.
func (r *Runner) Call(ctx context.Context, caller Caller, name string, raw json.RawMessage) *mcp.CallToolResult {
	ctx, done, err := r.life.begin(ctx)
	if err != nil {
		return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: failureOf(&step.Record{Err: err}).forAgent()}}}
	}
	defer done()
	ctx, cancel := context.WithTimeoutCause(ctx, callLimit, errCallLimit)
	defer cancel()
	c := r.newCall(caller)
	err = r.serve(ctx, c, name, raw).Err

	text := r.Redactor.Text(c.reply.text())
	if limit := c.reply.limit + c.quoted; quote.Length(text) > limit {
		const note = "\n… cut to fit the reply's limit"
		text = quote.Head(text, limit-len(note)) + note
	}
	result := &mcp.CallToolResult{IsError: err != nil, Content: []mcp.Content{&mcp.TextContent{Text: strings.ToValidUTF8(text, "\ufffd")}}}
	if c.reply.image != nil && err == nil {
		result.Content = append(result.Content, &mcp.ImageContent{Data: c.reply.image, MIMEType: "image/jpeg"})
	}
	return result
}

func (r *Runner) newCall(caller Caller) *call {
	return &call{Deps: &r.Deps, caller: caller, reply: &reply{limit: defaultLimit}, flows: r.flows}
}

// serve runs an agent's call or a flow's step, puts it on the timeline, and returns its last record.
func (r *Runner) serve(ctx context.Context, c *call, name string, raw []byte) *step.Record {
	journal := step.NewJournal(strings.TrimPrefix(name, "browser_"))
	err := fault.Catch(func() error { return r.run(ctx, c, journal, name, raw) })
	last := journal.Last()
	if c.reply.failure, last.Err = "", err; err != nil {
		c.reply.failure = failureOf(last).forAgent()
	}
	// A flow's stop is on the timeline as the step that failed.
	if !c.unlisted || err != nil && fault.CodeOf(err) != fault.FlowStopped && !errors.Is(err, errStillAsking) {
		r.recorder.addCall(c, journal)
	}
	return last
}

// bound is a tool with checked arguments.
type bound struct {
	tool
	args   arguments
	tidy   []byte
	handle func(*call) error
}

func bind(tools []tool, name string, raw []byte) (b bound, err error) {
	index := slices.IndexFunc(tools, func(t tool) bool { return t.name == name })
	if index < 0 {
		return b, invalid("There is no tool %q. List the tools to see their names.", quote.Cut(name, 60))
	}
	b.tool = tools[index]
	if b.tidy, err = b.schema.tidyArguments(raw); err != nil {
		return b, err
	}
	if b.args, b.handle, err = b.bind(b.tidy); err != nil {
		return b, invalid("The arguments do not fit %s: %v. Correct them and call again.", name, err)
	}
	return b, nil
}

func (r *Runner) run(ctx context.Context, c *call, journal *step.Journal, name string, raw []byte) error {
	b, err := bind(r.tools, name, raw)
	if err != nil {
		return err
	}
	t, args := b.tool, b.args
	who := control.Identity{Agent: cmp.Or(quote.Squeeze(args.common().Agent), c.caller.Agent), Process: c.caller.Agent, Turn: c.caller.TurnID}
	if quote.Length(who.Agent) > maxAgentName {
		return invalid("An agent's name has at most %d characters. Choose a shorter one.", maxAgentName)
	}
	c.caller.Agent, c.tabID = who.Agent, strings.ToLower(strings.Trim(args.common().Tab, "[] "))
	if planned, ok := args.(planning); ok {
		planned.plan(journal.Last())
	}
	if err := r.permit(t, args); err != nil {
		return err
	}
	turn, err := r.Hub.Begin(ctx, who, journal.Last().Op)
	if err != nil && fault.CodeOf(err) == "" {
		return step.ErrCancelled
	} else if err != nil {
		return err
	}
	c.Session, c.reply.news = r.tabs.Session(turn, journal), c.news
	defer c.End()
	if c.replay != nil {
		return c.Explain(c.replayStep(b.handle))
	}
	c.reply.head = c.news()
	if err = c.Explain(b.handle(c)); fault.CodeOf(err) == fault.UserHandedBack {
		c.showHandedBack(err)
	}
	if !c.reply.budgeted {
		c.reply.say(c.news()...)
	}
	r.flows.note(c, b, err)
	return err
}

// permit applies the settings that apply to every tab.
func (r *Runner) permit(t tool, args arguments) error {
	if err := r.Settings.Problem(); err != nil {
		return err
	}
	some, _ := args.(reading)
	if r.Settings.Get().Approval == settings.ApprovalReadOnly && !t.readOnly && (some == nil || !some.onlyReads()) {
		return fault.New(fault.NotAllowed, `Agents may only read (the setting approval is "readonly"), and %s would do more. The person can change it in Pillion's settings.`, t.name)
	}
	return nil
}
