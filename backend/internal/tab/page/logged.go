package page

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/chrome/cdp"
)

// flatObject is how the Console domain starts to write an object.
const flatObject = "[object "

// logged identifies the console call behind an entry that lacks an object's content.
type logged struct {
	session *cdp.Session
	// count is its place among all the console calls of the session.
	count int
}

// SpellOutObjects rewrites the console entries after since that say only "[object Object]", or have an Error without
// its stack, if the page still has their values. Only for those is the Runtime domain briefly enabled, which replays
// the console.
func (c *Console) SpellOutObjects(ctx context.Context, since int) {
	entries, _ := c.page.tab.Console(since)
	replays := map[*cdp.Session]map[int]runtime.EventConsoleAPICalled{}
	for _, entry := range slices.Backward(entries) {
		s := entry.flat.session
		if s == nil || ctx.Err() != nil {
			continue
		}
		if replays[s] == nil {
			replays[s] = c.replay(ctx, s)
			defer cdp.Send(s, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: "console"})
		}
		if call, held := replays[s][entry.flat.count]; held && madeAt(call, entry.Line) {
			if strings.Contains(entry.Text, flatObject) {
				entry.Text = writeLogged(ctx, s, call, entry.Text)
			}
			if at := slices.IndexFunc(call.Args, func(value *runtime.RemoteObject) bool {
				return value.Subtype == "error"
			}); at >= 0 {
				entry.takeStack(call.Args[at].Description)
			}
		}
		if ctx.Err() != nil {
			return
		}
		entry.flat = logged{}
		c.page.tab.replaceConsole(entry)
	}
}

// replay returns the latest console calls, which a process still remembers, keyed by their count.
func (c *Console) replay(ctx context.Context, s *cdp.Session) map[int]runtime.EventConsoleAPICalled {
	var calls []runtime.EventConsoleAPICalled
	last := 0
	defer cdp.On(s, runtime.ConsoleAPICalled, func(call runtime.EventConsoleAPICalled) {
		c.page.mu.Lock()
		defer c.page.mu.Unlock()
		if state := c.page.sessions[s]; state != nil {
			calls, last = append(calls, call), state.consoleCalls
		}
	})()
	cdp.Send(s, runtime.Enable, cdp.Empty{})
	_, err := cdp.Send(s, runtime.Disable, cdp.Empty{}).Wait(ctx)
	byCount := map[int]runtime.EventConsoleAPICalled{}
	if err == nil {
		for i, call := range calls {
			byCount[last-len(calls)+1+i] = call
		}
	}
	return byCount
}

func madeAt(call runtime.EventConsoleAPICalled, line int64) bool {
	return call.StackTrace != nil && len(call.StackTrace.CallFrames) > 0 && call.StackTrace.CallFrames[0].LineNumber+1 == line
}

// writeLogged returns flat when the call's values cannot be read.
func writeLogged(ctx context.Context, s *cdp.Session, call runtime.EventConsoleAPICalled, flat string) string {
	source, err := Script("logged")
	if err != nil {
		return flat
	}
	arguments := []*runtime.CallArgument{{Value: cdp.Raw(strconv.Itoa(2 * maxConsoleText))}}
	for _, value := range call.Args {
		arguments = append(arguments, ArgumentOf(value))
	}
	written, err := cdp.Call(ctx, s, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: source, ExecutionContextID: call.ExecutionContextID, Arguments: arguments,
		AwaitPromise: new(true), ReturnByValue: new(true), Silent: new(true),
	})
	var text string
	if err != nil || written.ExceptionDetails != nil || cdp.Decode(written.Result.Value, &text) != nil {
		return flat
	}
	return quote.Cut(text, maxConsoleText)
}
