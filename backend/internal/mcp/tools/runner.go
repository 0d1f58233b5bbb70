package tools

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/flows/replay"
	"pillion/backend/internal/flows/scripting"
)

const (
	// callLimit keeps every answer within the 45 s that hosts wait.
	callLimit    = 42 * time.Second
	maxAgentName = 64
)

var errCallLimit = fault.New(fault.Timeout, "The call did not finish in %d s. "+
	"Take a snapshot to see where the page stands; reload or close the tab if it hangs.", int(callLimit.Seconds()))

// Runner runs tool calls.
type Runner struct {
	tools   []tool
	gate    *step.Gate
	flows   *replay.Engine
	scripts *scripting.Runner
}

// New returns a Runner.
func New(gate *step.Gate, flows *replay.Engine) *Runner {
	return &Runner{all(), gate, flows, scripting.New(gate, forScripts{flows})}
}

// Call runs one tool. Every reply, failures too, leaves through here, and so is redacted and agrees with the timeline.
func (r *Runner) Call(ctx context.Context, caller step.Caller, name string, raw []byte) *mcp.CallToolResult {
	ctx, cancel := context.WithTimeoutCause(ctx, callLimit, errCallLimit)
	defer cancel()
	c := &call{reply: &reply{limit: defaultLimit}, flows: r.flows, scripts: r.scripts, arguments: string(raw)}
	c.reply.news = c.news
	plan, options := step.Plan{Op: strings.TrimPrefix(name, "browser_")}, step.Options{}
	t, args, err := r.bind(name, raw)
	if plan.Invalid = err; err == nil {
		plan, options.TabID = t.plan(args), strings.ToLower(strings.Trim(args.common().Tab, "[] "))
		caller.Connection, caller.Agent = caller.Agent, cmp.Or(quote.Squeeze(args.common().Agent), caller.Agent)
	}
	if err == nil && quote.Length(caller.Agent) > maxAgentName {
		caller.Agent = caller.Connection
		plan.Invalid = fault.Invalid("An agent's name has at most %d characters. Choose a shorter one.", maxAgentName)
	}
	record := r.gate.Run(ctx, caller, plan, options, func(s *step.Session) error {
		c.Session = s
		return c.run(t, args)
	})
	r.sayComments(ctx, caller, c)
	return r.result(c, record)
}

func (r *Runner) bind(name string, raw []byte) (tool, arguments, error) {
	t, known := toolNamed(r.tools, name)
	if !known {
		return t, nil, fault.Invalid("There is no tool %q. List the tools to see their names.", quote.Cut(name, 60))
	}
	args := t.newArguments()
	return t, args, t.schema.Read(raw, args)
}

func (c *call) run(t tool, args arguments) error {
	c.Control.ClaimComments(false)
	earlier := c.news()
	c.reply.head = append(c.reply.head, earlier...)
	c.ShowPersonsChanges = c.sayPersonsChanges
	err := c.Explain(t.handle(c, args))
	if fault.CodeOf(err) == fault.UserHandedBack {
		c.showHandedBack(err)
	}
	if !c.reply.budgeted {
		c.reply.say(c.news()...)
	}
	c.NoteRead(c.reply.text())
	if drafts := c.draftsOf(args, err); len(drafts) > 0 {
		c.flows.Note(c.Agent, drafts...)
	}
	if _, saves := args.(drafting); saves && err != nil && !c.Last().Done() {
		c.flows.NoteFailed(c.Agent, c.Last())
	}
	return err
}

func (r *Runner) result(c *call, record *step.Record) *mcp.CallToolResult {
	if c.reply.failure = ""; record.Err != nil {
		c.reply.failure = failureText(record.Failure())
	}
	text := r.gate.Redactor.Text(visible(c.reply.text()))
	if limit := c.reply.limit + c.quoted; quote.Length(text) > limit {
		const note = "\n… cut to fit the reply's limit"
		text = quote.Head(text, limit-len(note)) + note
	}
	content := []mcp.Content{&mcp.TextContent{Text: strings.ToValidUTF8(text, "\ufffd")}}
	images := c.reply.pinned
	if c.reply.image != nil && record.Err == nil {
		images = append(images, c.reply.image)
	}
	for _, image := range images {
		content = append(content, &mcp.ImageContent{Data: image, MIMEType: "image/jpeg"})
	}
	return &mcp.CallToolResult{IsError: record.Err != nil, Content: content}
}
