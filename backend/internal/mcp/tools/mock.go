package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/traffic"
)

const (
	maxMocks     = 50
	maxMockBody  = 1 << 20
	maxMockURL   = 2000
	maxMockDelay = 120_000
)

type mockArgs struct {
	Action      string         `json:"action" enum:"add,list,clear|remove|reset" doc:"Default: add"`
	URL         string         `json:"url" doc:"An address or /path; * matches anything"`
	Method      string         `json:"method"`
	Status      int            `json:"status"`
	Body        string         `json:"body" is:"mayBeJSON"`
	ContentType string         `json:"contentType"`
	Headers     map[string]any `json:"headers"`
	DelayMs     int            `json:"delayMs"`
	Fail        bool           `json:"fail" doc:"As a network error"`
	Common
}

func (a mockArgs) onlyReads() bool { return a.Action == "list" }

func (a mockArgs) plan(plan *step.Plan) {
	if plan.Subject = a.URL; a.Action == "list" || a.Action == "clear" {
		plan.Op, plan.Subject = "mock_"+a.Action, ""
	}
}

var mockTool = define("browser_mock", acts, "Answer, delay or fail the tab's matching requests, until cleared.", manageMocks)

func manageMocks(c *call, args mockArgs) (err error) {
	args.URL, _, _ = strings.Cut(strings.TrimSpace(args.URL), "#")
	args.Method = strings.TrimPrefix(strings.ToUpper(strings.TrimSpace(args.Method)), "*")
	switch args.Action {
	case "list":
		err = c.Use(control.Read)
	case "clear":
		err = clearMocks(c, args)
	default:
		err = addMock(c, args)
	}
	if err != nil {
		return err
	}
	c.reply.say(c.header())
	var rows []string
	for _, mock := range c.Tab.State.Mocks() {
		rows = append(rows, fmt.Sprintf("mock %s, used %d times", quote.Cut(mock.String(), 300), c.Tab.State.Hits(mock)))
	}
	for _, alteration := range c.Tab.Alterations() {
		if alteration.Kind == "block" {
			rows = append(rows, alteration.String())
		}
	}
	if c.reply.listWithin(rows, "mocks") == 0 {
		c.reply.say("No mocks.")
	}
	return nil
}

// mock checks the arguments and fills in what they leave out.
func (a mockArgs) mock() (mock traffic.Mock, err error) {
	answers := a.Status != 0 || a.Body != "" || a.ContentType != "" || len(a.Headers) > 0
	switch {
	case a.URL == "" || len(a.URL) > maxMockURL:
		return mock, fault.Invalid(`A mock needs a url of up to %d characters, such as "/api/orders*".`, maxMockURL)
	case strings.HasPrefix(a.URL, "ws:") || strings.HasPrefix(a.URL, "wss:"):
		return mock, fault.Invalid("The browser lets no WebSocket be mocked. " +
			"Mock an http or https request, or use browser_emulate network offline.")
	case a.Method != "" && !httpguts.ValidHeaderFieldName(a.Method):
		return mock, fault.Invalid("method cannot be %s. Give one, such as POST, or leave it out for all.", quote.Value(a.Method))
	case a.Status != 0 && (a.Status < 200 || a.Status > 599):
		return mock, fault.Invalid("status must be from 200 to 599, not %d. For a network error use fail.", a.Status)
	case a.DelayMs < 0 || a.DelayMs > maxMockDelay:
		return mock, fault.Invalid("delayMs must be from 0 to %d, not %d.", maxMockDelay, a.DelayMs)
	case len(a.Body) > maxMockBody:
		return mock, fault.Invalid("body has %d bytes, and a mock takes up to %d. Give less.", len(a.Body), maxMockBody)
	case a.Fail && answers:
		return mock, fault.Invalid("fail gives no answer, so it goes with no status, body or headers. Leave one out.")
	case !a.Fail && !answers && a.DelayMs == 0:
		return mock, fault.Invalid("Say what the mock does: give status or body, delayMs, or fail.")
	}
	mock = traffic.Mock{URL: traffic.AsSent(a.URL), Method: a.Method, Body: a.Body, DelayMs: a.DelayMs, Fail: a.Fail}
	if !answers {
		return mock, nil
	}
	mock.Status, mock.Headers = cmp.Or(a.Status, http.StatusOK), map[string]string{"Content-Type": typeOfBody(a.Body)}
	for name, value := range a.Headers {
		if _, isText := value.(string); !isText && value != nil {
			value = quote.Value(value)
		}
		mock.Headers[http.CanonicalHeaderKey(strings.TrimSpace(name))], _ = value.(string)
	}
	mock.Headers["Content-Type"] = cmp.Or(a.ContentType, mock.Headers["Content-Type"])
	for name, value := range mock.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return mock, fault.Invalid("%s: %s is no valid header. Correct it and call again.",
				quote.Value(name), quote.Value(value))
		}
	}
	return mock, nil
}

func typeOfBody(body string) string {
	if json.Valid([]byte(body)) {
		return "application/json"
	}
	return http.DetectContentType([]byte(body))
}

func addMock(c *call, args mockArgs) error {
	mock, err := args.mock()
	if err != nil {
		return err
	}
	if mock.Status != 0 && !c.Settings.Get().AllowEval {
		return fault.New(fault.NotAllowed,
			"A mock's answer can be script, and running script is turned off (the setting allowEval). "+
				"Use fail or delayMs, or ask the person to turn it on.")
	}
	// An agent may want its mocks in place before the first page loads.
	if err := c.ChooseTab(step.Navigation{}); err != nil {
		return err
	}
	if err := c.Control.MayScript(c.Tab); err != nil {
		return err
	}
	if err := c.MaySendTo(args.URL, fmt.Sprint(args.Body, args.Headers)); err != nil {
		return err
	}
	if c.Tab.State.Trust.ReachesSecret() {
		return fault.New(fault.NotAllowed, "No mock can be added while %w. Navigate away or reload first.", page.ErrHasSecret)
	}
	others := func(mocks []traffic.Mock) []traffic.Mock {
		return slices.DeleteFunc(mocks, func(old traffic.Mock) bool { return old.Subject() == mock.Subject() })
	}
	if len(others(c.Tab.State.Mocks())) >= maxMocks {
		return fault.New(fault.NotAllowed, "The tab has %d mocks, which is the limit. Clear some first.", maxMocks)
	}
	return editMocks(c, func(mocks []traffic.Mock) []traffic.Mock { return append(others(mocks), mock) })
}

func clearMocks(c *call, args mockArgs) error {
	if err := c.Use(control.Leave); err != nil {
		return err
	}
	meant := func(mock traffic.Mock) bool {
		return (args.URL == "" || traffic.AsSent(args.URL) == mock.URL) && (args.Method == "" || args.Method == mock.Method)
	}
	if args.URL+args.Method == "" {
		c.Page.EndOverrides(page.BlockMethod)
	} else if !slices.ContainsFunc(c.Tab.State.Mocks(), meant) {
		return fault.Invalid("The tab has no mock for %s. List them, or leave url and method out to clear all.",
			quote.Value(strings.TrimSpace(args.Method+" "+args.URL)))
	}
	return editMocks(c, func(mocks []traffic.Mock) []traffic.Mock { return slices.DeleteFunc(mocks, meant) })
}

// editMocks does not wait long: a page that is busy or shows a dialog takes the change before its next request.
func editMocks(c *call, edit func([]traffic.Mock) []traffic.Mock) error {
	ctx, done := c.briefly(bodyTimeout)
	defer done()
	if err := c.Tab.EditMocks(edit)(ctx); err != nil && ctx.Err() == nil {
		return err
	}
	return context.Cause(c.Ctx)
}

// inForce returns a line that lists the tab's alterations, or those that wanted selects. It is empty if there are none.
func (c *call) inForce(tab *browser.Tab, wanted func(page.Alteration) bool) string {
	const listed = 10
	var all []string
	for _, alteration := range tab.Alterations() {
		if wanted == nil || wanted(alteration) {
			all = append(all, alteration.String())
		}
	}
	if len(all) == 0 {
		return ""
	}
	if more := len(all) - listed; more > 0 {
		all = append([]string{fmt.Sprintf("%d more, as browser_mock lists", more)}, all[more:]...)
	}
	return "in force: " + strings.Join(all, "; ")
}
