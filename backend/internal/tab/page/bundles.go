package page

import (
	"fmt"
	"log/slog"
	"sync"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"pillion/backend/internal/chrome/cdp"
	"pillion/frontend"
)

// ScriptError is an exception thrown inside the page.
type ScriptError struct{ Text string }

func (e *ScriptError) Error() string { return e.Text }

// Thrown turns a script's exception, if any, into a ScriptError.
func Thrown(details *runtime.ExceptionDetails) error {
	switch {
	case details == nil:
		return nil
	case details.Exception == nil:
		return &ScriptError{details.Text}
	case details.Exception.Description != "":
		return &ScriptError{details.Exception.Description}
	default:
		return &ScriptError{details.Text + " " + string(details.Exception.Value)}
	}
}

// ArgumentOf turns a value that the page returned into an argument for a call in the page.
func ArgumentOf(value *runtime.RemoteObject) *runtime.CallArgument {
	if value.Subtype == "null" {
		// An extension's messages lose every field whose value is null.
		return &runtime.CallArgument{UnserializableValue: "null"}
	}
	return &runtime.CallArgument{ObjectID: value.ObjectID, Value: value.Value, UnserializableValue: value.UnserializableValue}
}

var scripts sync.Map

// Script returns the bundle of frontend/page/NAME.
func Script(name string) (string, error) {
	if source, ok := scripts.Load(name); ok {
		return source.(string), nil
	}
	source, err := frontend.PageScript(name)
	if err == nil {
		scripts.Store(name, source)
	}
	return source, err
}

// preload runs a script in every new document of a session, before the page's own.
func preload(s *cdp.Session, name, world, call string) {
	source, err := Script(name)
	if err != nil {
		slog.Error("a page script is missing", "error", err)
		return
	}
	cdp.Send(s, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{
		Source: source + call, WorldName: world, RunImmediately: new(true),
	})
}

// preloadEngine lets the engine see a password field before the page can reveal it.
func (p *Page) preloadEngine(s *cdp.Session) {
	call := fmt.Sprintf(";pillion.watchTimers(%q)", p.timers.eventName)
	if !p.config.Traits.Windowed {
		call += ";pillion.declineAllAppLinks()"
	}
	preload(s, Engine, worldPrefix+Engine, call)
}
