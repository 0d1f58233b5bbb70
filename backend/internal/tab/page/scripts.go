package page

import (
	"context"

	"github.com/chromedp/cdproto/runtime"
	"github.com/go-json-experiment/json"

	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/script"
)

// Engine returns the document's engine script, which starts on first use.
func (d *Document) Engine() script.Engine { return script.EngineIn(askedWorld{d, Engine}) }

// Auditor returns the document's accessibility checker, which starts on first use.
func (d *Document) Auditor() script.Auditor { return script.AuditorIn(askedWorld{d, "audit"}) }

// Overlay returns the document's overlay script, which starts on first use.
func (d *Document) Overlay() script.Overlay {
	through := func(call func(*World, context.Context, any, string, ...any) error) script.Caller {
		return func(ctx context.Context, result any, function string, args ...any) error {
			world, err := d.World(ctx, Overlay)
			if err != nil {
				return err
			}
			return call(world, ctx, result, function, args...)
		}
	}
	return script.Overlay{Call: through((*World).call), Query: through((*World).query), Gesture: through((*World).gesture)}
}

// askedWorld is a world whose script has the one export "ask".
type askedWorld struct {
	document *Document
	name     string
}

func (e askedWorld) Ask(ctx context.Context, result any, function string, args ...any) error {
	world, err := e.document.World(ctx, e.name)
	if err != nil {
		return err
	}
	return world.query(ctx, result, "ask", append([]any{function}, args...)...)
}

// Tell does nothing in a document where the script has not started, since there is nothing to tidy.
func (e askedWorld) Tell(function string) {
	d := e.document
	d.mu.Lock()
	world := d.worlds[e.name]
	d.mu.Unlock()
	if world == nil {
		return
	}
	select {
	case <-world.ready:
		name, _ := json.Marshal(function) // A string always encodes.
		cdp.Send(d.Session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			FunctionDeclaration: "pillion.ask", ExecutionContextID: world.context, Silent: new(true), ReturnByValue: new(true),
			Arguments: []*runtime.CallArgument{{Value: name}},
		})
	default:
	}
}
