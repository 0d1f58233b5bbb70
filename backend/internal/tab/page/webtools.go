package page

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/webmcp"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/chrome/cdp"
)

const maxTools = 200

// WebTools follows the tools that a tab's frames offer.
type WebTools struct {
	page *Page

	mu    sync.Mutex
	tools []Tool
}

// Tool is one that a page offers through WebMCP. All its text is the page's.
type Tool struct {
	Name, Description string
	// Schema is JSON.
	Schema string
	// NeedsSubmit is set for a form that the tool fills, and that somebody then has to submit.
	NeedsSubmit bool

	required []string
	frame    cdp.FrameID
	session  *cdp.Session
	document *Document
}

// ToolResult is how a page's tool ended.
type ToolResult struct {
	// Text is the result: a string as it is, and anything else as JSON.
	Text   string
	Failed bool
	// Failure is the page's error message.
	Failure string
}

// The generated type names a tool by an id, which older browsers do not give.
var invokeTool = cdp.Command[toolCall, webmcp.InvokeToolResult]{Method: webmcp.CommandInvokeTool}

type toolCall struct {
	Frame cdp.FrameID    `json:"frameId"`
	Name  string         `json:"toolName"`
	Input map[string]any `json:"input"`
}

// watch does nothing in a browser that has no WebMCP.
func (w *WebTools) watch(s *cdp.Session) {
	removeLocked := func(frame cdp.FrameID, name string) {
		w.tools = slices.DeleteFunc(w.tools, func(t Tool) bool { return t.frame == frame && t.Name == name })
	}
	cdp.On(s, webmcp.ToolsAdded, func(e webmcp.EventToolsAdded) {
		w.mu.Lock()
		defer w.mu.Unlock()
		for _, tool := range e.Tools {
			removeLocked(tool.FrameID, tool.Name)
			var schema struct {
				Required []string `json:"required"`
			}
			_ = cdp.Decode(tool.InputSchema, &schema) // The page may give any schema, or none.
			w.tools = append(w.tools[max(0, len(w.tools)-maxTools+1):], Tool{
				Name: tool.Name, Description: quote.Cut(tool.Description, maxConsoleText),
				Schema:      quote.Cut(string(tool.InputSchema), 4*maxConsoleText),
				NeedsSubmit: tool.BackendNodeID != 0 && (tool.Annotations == nil || !tool.Annotations.Autosubmit),
				required:    schema.Required, frame: tool.FrameID, session: s,
			})
		}
	})
	cdp.On(s, webmcp.ToolsRemoved, func(e webmcp.EventToolsRemoved) {
		w.mu.Lock()
		defer w.mu.Unlock()
		for _, tool := range e.Tools {
			removeLocked(tool.FrameID, tool.Name)
		}
	})
	cdp.Send(s, webmcp.Enable, cdp.Empty{})
}

func (w *WebTools) drop(frame cdp.FrameID) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.tools = slices.DeleteFunc(w.tools, func(t Tool) bool { return t.frame == frame })
}

// listAgain is for a page that comes back from the cache, whose tools are not announced.
func (w *WebTools) listAgain(s *cdp.Session) {
	cdp.Send(s, webmcp.Disable, cdp.Empty{})
	cdp.Send(s, webmcp.Enable, cdp.Empty{})
}

// List lists what the page's frames offer now, the top frame's first.
func (w *WebTools) List() (tools []Tool) {
	documents := w.page.Documents()
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, d := range documents {
		for _, tool := range w.tools {
			if tool.frame == d.Frame.ID && tool.session == d.Session {
				tool.document = d
				tools = append(tools, tool)
			}
		}
	}
	return tools
}

// Missing returns a field that the tool's schema requires and input lacks. The browser does not check this.
func (t Tool) Missing(input map[string]any) string {
	for _, name := range t.required {
		if _, given := input[name]; !given {
			return name
		}
	}
	return ""
}

// Call runs the tool and waits for its result. For a form that needs submitting, it waits only until the form is
// filled. If ctx ends first, the invocation is cancelled.
func (t Tool) Call(ctx context.Context, input map[string]any) (ToolResult, error) {
	ctx, unbind := t.document.Bind(ctx)
	defer unbind()
	responses := make(chan webmcp.EventToolResponded, maxTools)
	defer cdp.On(t.session, webmcp.ToolResponded, func(e webmcp.EventToolResponded) {
		select {
		case responses <- e:
		default:
		}
	})()
	started, err := cdp.Call(ctx, t.session, invokeTool, toolCall{t.frame, t.Name, input})
	if err != nil {
		return ToolResult{}, err
	}
	var filled <-chan struct{}
	if t.NeedsSubmit {
		// Its reply comes after any refusal of the input.
		filled = cdp.Send(t.session, runtime.GetIsolateID, cdp.Empty{}).Done()
	}
	for {
		select {
		case e := <-responses:
			if e.InvocationID == started.InvocationID {
				return resultOf(e), nil
			}
		case <-filled:
			if len(responses) == 0 {
				return ToolResult{}, nil
			}
		case <-ctx.Done():
			cdp.Send(t.session, webmcp.CancelInvocation, webmcp.CancelInvocationParams(started))
			return ToolResult{}, context.Cause(ctx)
		}
	}
}

func resultOf(e webmcp.EventToolResponded) ToolResult {
	result := ToolResult{
		Text: string(e.Output), Failed: e.Status != webmcp.InvocationStatusCompleted,
		Failure: cmp.Or(e.ErrorText, string(e.Status)),
	}
	var text string
	if cdp.Decode(e.Output, &text) == nil && text != "" {
		result.Text = text
	}
	if e.Exception != nil {
		result.Failure = cmp.Or(e.Exception.Description, string(e.Exception.Value), result.Failure)
	}
	return result
}
