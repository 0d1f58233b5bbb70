package pins

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/formats/stack"
	"pillion/backend/internal/tab/page"
)

const (
	sourceTimeout = 3 * time.Second
	maxComponents = 3
	maxName       = 80
)

// told is the answer of frontend/page/component. The page can make it say anything.
type told struct {
	Components []string `json:"components"`
	Source     string   `json:"source"`
	Stack      string   `json:"stack"`
}

// sourceOf returns the components that drew an element, and the line that made it, as far as the page tells them.
func sourceOf(ctx context.Context, t target, allowed func(string) error) (components []string, source string) {
	ctx, cancel := context.WithTimeout(ctx, sourceTimeout)
	defer cancel()
	answer, err := askPage(ctx, t)
	if err != nil {
		return nil, ""
	}
	for _, name := range answer.Components[:min(len(answer.Components), maxComponents)] {
		components = append(components, quote.Cut(name, maxName))
	}
	// The first frame is the framework's own function that makes elements.
	if _, frames := stack.Split(answer.Stack); answer.Source == "" && len(frames) > 1 {
		made := t.document.Page().SourceMaps(ctx, allowed).Original(frames[1])
		return components, made.Place(page.OriginOf(t.document.URL))
	}
	return components, quote.Cut(answer.Source, maxFact)
}

func askPage(ctx context.Context, t target) (answer told, err error) {
	function, err := page.Script("component")
	if err != nil {
		return answer, err
	}
	d := t.document
	group, release := d.ObjectGroup()
	defer release()
	element, err := cdp.Call(ctx, d.Session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: t.node, ObjectGroup: group})
	if err != nil {
		return answer, err
	}
	called, err := cdp.Call(ctx, d.Session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: function, ObjectID: element.Object.ObjectID, ReturnByValue: new(true), Silent: new(true),
	})
	if err == nil {
		err = page.Thrown(called.ExceptionDetails)
	}
	if err == nil {
		err = cdp.Decode(called.Result.Value, &answer)
	}
	return answer, err
}
