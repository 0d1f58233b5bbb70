package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/page"
)

const maxToolName = 128

type pageToolArgs struct {
	Name  string         `json:"name" doc:"Leave out to list them"`
	Input map[string]any `json:"input"`
	Common
}

func (a pageToolArgs) onlyReads() bool { return a.Name == "" }

func (a pageToolArgs) plan(plan *step.Plan) {
	if plan.Subject = a.Name; a.Name == "" {
		plan.Op = "page_tools"
	}
}

var pageTool = define("browser_page_tool", acts, "Call a tool that the page offers through WebMCP.", usePageTool)

// offeredTools names the page's tools, in a reply that has a snapshot.
func (c *call) offeredTools() string {
	if record := c.Last(); c.Page == nil || record.Op != "snapshot" && record.After.Arrived == nil {
		return ""
	}
	if names := toolNames(c.Page.WebTools.List(), c.reply.limit/20); names != "" {
		return "The page offers tools, which browser_page_tool lists and calls: " + names
	}
	return ""
}

func toolNames(tools []page.Tool, room int) string {
	var names []string
	for i, tool := range tools {
		name := quote.Text(quote.Cut(tool.Name, maxToolName))
		if room -= quote.Length(name) + 2; room < 0 {
			names = append(names, fmt.Sprintf("%d more", len(tools)-i))
			break
		}
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}

func listPageTools(c *call) error {
	if err := c.Use(control.Read); err != nil {
		return err
	}
	if err := c.Usable(); err != nil {
		return err
	}
	c.reply.say(c.header())
	var rows []string
	tools := c.Page.WebTools.List()
	for _, tool := range tools {
		rows = append(rows, describeTool(c, tool, max(300, c.reply.limit/3/len(tools))))
	}
	if c.reply.listWithin(rows, "tools") == 0 {
		c.reply.say("The page offers no tools, or this browser has no WebMCP.")
	}
	return nil
}

func describeTool(c *call, tool page.Tool, limit int) string {
	quoted := func(text string, limit int) string { return quote.Text(quote.Cut(c.Redactor.Text(text), limit)) }
	row := quoted(tool.Name, maxToolName) + " " + quoted(tool.Description, limit)
	if tool.Schema != "" {
		row += " input=" + oneLine(quote.Cut(tool.Schema, 2*limit))
	}
	return row
}

// oneLine blanks the characters with which JSON could pose as more than one line.
func oneLine(json string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return ' '
		}
		return r
	}, json)
}

func usePageTool(c *call, args pageToolArgs) error {
	if args.Name == "" {
		return listPageTools(c)
	}
	if err := c.beginActing(); err != nil {
		return err
	}
	tools := c.Page.WebTools.List()
	at := slices.IndexFunc(tools, func(tool page.Tool) bool { return tool.Name == args.Name })
	if at < 0 {
		return fault.Invalid("The page offers no tool %s. It has: %s.",
			quote.Value(args.Name), cmp.Or(toolNames(tools, 1000), "none"))
	}
	tool, loads := tools[at], c.Page.Outcome().Count
	if missing := tool.Missing(args.Input); missing != "" {
		return fault.Invalid("input needs %s, so the tool was not called. It is: %s",
			quote.Value(missing), describeTool(c, tool, 1000))
	}
	var result page.ToolResult
	err := c.RunScript(nil, codeIn(args.Input), func(guarded context.Context) (err error) {
		ctx, cancel := context.WithTimeout(guarded, evalLimit)
		defer cancel()
		result, err = tool.Call(ctx, args.Input)
		return err
	})
	c.Last().Subject = args.Name
	secrets := c.LearnSecrets(c.Ctx, c.Page)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return step.Explained(fault.OperationUncertain, fault.NoAdvice,
			"The page's tool did not answer in %s, and was told to stop. Take a snapshot before you call it again.", evalLimit)
	case errors.Is(err, page.ErrDocumentGone):
		c.reply.say("The page navigated before its tool answered.")
	case err != nil:
		return err
	case result.Failed:
		return fault.New(fault.ScriptError,
			"The page's tool failed: %s. It may have done a part; check its input and the page.",
			quote.Text(quote.Cut(c.Redactor.Text(result.Failure), 500)))
	case tool.NeedsSubmit:
		c.reply.say("The tool filled in its form and did not submit it. Check it, then click its button.")
	default:
		c.reply.say("result: " + bodyText(c, []byte(c.MaskJSON(result.Text, secrets)), c.reply.limit/2))
	}
	return c.report(afterPageTool(c, loads))
}

// afterPageTool waits for what the tool started, and returns the Look at it.
func afterPageTool(c *call, loads int) (step.Look, error) {
	err := c.Read(func(ctx context.Context) (err error) {
		if err = action.NextChange(ctx, c.Page); err == nil {
			c.Last().After.Unsettled, err = action.AwaitLoad(ctx, c.Page)
		}
		return err
	})
	if c.Page.Outcome().Count != loads {
		return c.Snapshot, err
	}
	return c.Changes, err
}
