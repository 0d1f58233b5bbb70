package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/chromedp/cdproto/dom"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/go-json-experiment/json"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/effects"
)

const (
	// Engine names the world that reads and checks pages for agents.
	Engine = "engine"
	// Overlay names the world that serves the viewer.
	Overlay = "overlay"

	bindingName = "pillionSend"
	worldPrefix = "pillion-"
)

// ErrNodeGone fails a call that was given a node which no longer exists.
var ErrNodeGone = errors.New("the element no longer exists")

// Node is a DOM node. As an argument of a World's call it arrives as the node itself.
type Node = cdp.BackendNodeID

// World is an isolated world in one document, which the page's own scripts cannot see.
type World struct {
	name     string
	document *Document
	ready    chan struct{}
	context  runtime.ExecutionContextID
	err      error
	// group holds the remote objects of the latest calls. It is guarded by document.mu.
	group *sharedGroup
}

// World returns the document's world that runs frontend/page/NAME, creating it on first use.
func (d *Document) World(ctx context.Context, name string) (*World, error) {
	d.mu.Lock()
	world := d.worlds[name]
	if world == nil {
		world = &World{name: name, document: d, ready: make(chan struct{})}
		d.worlds[name] = world
		go world.create()
	}
	d.mu.Unlock()
	select {
	case <-world.ready:
		return world, d.Explain(world.err)
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// create runs under the document's lifetime, so that one caller's timeout does not fail the others.
func (w *World) create() {
	defer close(w.ready)
	if w.err = fault.Catch(w.start); w.err != nil {
		w.document.mu.Lock()
		defer w.document.mu.Unlock()
		delete(w.document.worlds, w.name)
	}
}

func (w *World) start() error {
	d := w.document
	source, err := Script(w.name)
	if err != nil {
		return err
	}
	created, err := cdp.Call(d.life, d.Session, cdppage.CreateIsolatedWorld,
		cdppage.CreateIsolatedWorldParams{FrameID: d.Frame.ID, WorldName: worldPrefix + w.name})
	if err != nil {
		return err
	}
	w.context = created.ExecutionContextID
	p := d.Page()
	p.mu.Lock()
	if state := p.sessions[d.Session]; state != nil && !d.Gone() {
		state.worlds[w.context] = w
	}
	p.mu.Unlock()
	// Without the Runtime domain a binding reaches only the worlds that exist already.
	bound := cdp.Send(d.Session, runtime.AddBinding, runtime.AddBindingParams{
		Name: bindingName, ExecutionContextName: worldPrefix + w.name,
	})
	run := func(expression string) (runtime.EvaluateResult, error) {
		return cdp.Call(d.life, d.Session, runtime.Evaluate,
			runtime.EvaluateParams{Expression: expression, ContextID: w.context, Silent: new(true)})
	}
	var ran runtime.EvaluateResult
	// The engine is nearly always there from the document's start, and costs too much to send to every frame again.
	if w.name == Engine {
		ran, err = run(`Object.hasOwn(globalThis, "pillion")`)
	}
	if err == nil && (ran.Result == nil || string(ran.Result.Value) != "true") {
		ran, err = run(source)
	}
	if err != nil {
		return err
	}
	if _, err := bound.Wait(d.life); err != nil {
		return err
	}
	return Thrown(ran.ExceptionDetails)
}

func (p *Page) watchWorlds(s *cdp.Session) {
	cdp.On(s, runtime.BindingCalled, func(e runtime.EventBindingCalled) {
		var world *World
		p.mu.Lock()
		if state := p.sessions[s]; state != nil {
			world = state.worlds[e.ExecutionContextID]
		}
		p.mu.Unlock()
		if world == nil || e.Name != bindingName {
			return
		}
		var message struct {
			Title     *string         `json:"title"`
			Scrolled  *Point          `json:"scrolled"`
			Announced string          `json:"announced"`
			StillAsOf *int64          `json:"stillAsOf"`
			Timers    *effects.Timers `json:"timers"`
		}
		switch known := world.name == Engine && cdp.Decode([]byte(e.Payload), &message) == nil; {
		case known && message.Title != nil:
			p.SetTitle(*message.Title)
		case known && message.Scrolled != nil:
			p.tab.EditView(func(view *View) { view.Scroll = *message.Scrolled })
		case known && message.StillAsOf != nil:
			world.document.stillAsOf.Store(*message.StillAsOf)
		case known && message.Timers != nil:
			p.onTimers(world.document, *message.Timers)
		case known && message.Announced != "":
			p.tab.addAnnouncement(message.Announced)
		default:
			p.events.Emit(Event{Kind: WorldMessage, Document: world.document, World: world.name, Payload: e.Payload})
		}
	})
}

// greet sets up the engine's world, so that its script can report entered secrets, and the top document's title and
// scroll position.
func (d *Document) greet() {
	if d.URL == "about:blank" {
		return
	}
	if _, err := d.World(d.life, Engine); err == nil && d.Frame.Parent == nil {
		d.Engine().ReportTitle()
		d.followScroll()
	}
}

// call awaits one of the script's exports and decodes what it returns into result, which may be nil.
func (w *World) call(ctx context.Context, result any, function string, args ...any) error {
	returned, err := w.invoke(ctx, runtime.CallFunctionOnParams{ReturnByValue: new(true)}, function, args)
	if err != nil || result == nil || len(returned.Value) == 0 {
		return err
	}
	return cdp.Decode(returned.Value, result)
}

// gesture is like call, but with a user gesture, which copying needs.
func (w *World) gesture(ctx context.Context, _ any, function string, args ...any) error {
	_, err := w.invoke(ctx, runtime.CallFunctionOnParams{UserGesture: new(true)}, function, args)
	return err
}

// A string cannot imitate this, because JSON escapes the quotes inside strings.
var packedNode = regexp.MustCompile(`\{"\$node":\d+\}`)

// query is like call, for an export that returns pack(value), whose DOM nodes arrive as Node.
func (w *World) query(ctx context.Context, result any, function string, args ...any) error {
	returned, err := w.invoke(ctx, runtime.CallFunctionOnParams{
		SerializationOptions: &runtime.SerializationOptions{Serialization: "deep", MaxDepth: new(int64(2))},
	}, function, args)
	if err != nil || result == nil {
		return err
	}
	var parts []struct {
		Value cdp.Raw `json:"value"`
	}
	if returned.DeepSerializedValue == nil || cdp.Decode(returned.DeepSerializedValue.Value, &parts) != nil || len(parts) == 0 {
		return fmt.Errorf("%s returned nothing that can be read", function)
	}
	var text string
	if err := cdp.Decode(parts[0].Value, &text); err != nil {
		return err
	}
	text = packedNode.ReplaceAllStringFunc(text, func(token string) string {
		var node struct {
			ID int64 `json:"backendNodeId"`
		}
		if index, _ := strconv.Atoi(strings.Trim(token, `{"$node:}`)); index+1 < len(parts) {
			_ = cdp.Decode(parts[index+1].Value, &node) // A node that cannot be read is 0, which names none.
		}
		return strconv.FormatInt(node.ID, 10)
	})
	return cdp.Decode([]byte(text), result)
}

var objectGroups atomic.Int64

// ObjectGroup returns a name for remote objects and the function that frees them.
func (d *Document) ObjectGroup() (name string, release func()) {
	name = "pillion-" + strconv.FormatInt(objectGroups.Add(1), 10)
	return name, func() {
		cdp.Send(d.Session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: name})
	}
}

// sharedGroup is an object group that some calls use in turn, which saves each a command to release its own.
type sharedGroup struct {
	name        string
	release     func()
	lent, ended int
}

func (w *World) borrowGroup() (name string, giveBack func()) {
	const calls = 16
	d := w.document
	d.mu.Lock()
	defer d.mu.Unlock()
	if w.group == nil || w.group.lent == calls {
		w.group = &sharedGroup{}
		w.group.name, w.group.release = d.ObjectGroup()
	}
	group := w.group
	group.lent++
	return group.name, func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		if group.ended++; group.ended == calls {
			group.release()
		}
	}
}

func (w *World) invoke(
	ctx context.Context, params runtime.CallFunctionOnParams, function string, args []any,
) (*runtime.RemoteObject, error) {
	d := w.document
	ctx, cancel := d.Bind(ctx)
	defer cancel()
	group, release := w.borrowGroup()
	defer release()

	arguments, err := w.arguments(ctx, group, args)
	if err != nil {
		return nil, d.Explain(err)
	}
	params.FunctionDeclaration = "pillion." + function
	params.ExecutionContextID = w.context
	params.Arguments = arguments
	params.ObjectGroup = group
	params.AwaitPromise = new(true)
	params.Silent = new(true)
	called, err := cdp.Call(ctx, d.Session, runtime.CallFunctionOn, params)
	if err != nil {
		return nil, d.Explain(err)
	}
	return called.Result, Thrown(called.ExceptionDetails)
}

func (w *World) arguments(ctx context.Context, group string, args []any) ([]*runtime.CallArgument, error) {
	arguments := make([]*runtime.CallArgument, len(args))
	resolving := map[int]cdp.Reply[dom.ResolveNodeResult]{}
	for i, arg := range args {
		if node, ok := arg.(Node); ok && node != 0 {
			resolving[i] = cdp.Send(w.document.Session, dom.ResolveNode,
				dom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: w.context, ObjectGroup: group})
			continue
		} else if ok {
			arg = nil
		}
		value, err := json.Marshal(arg)
		if err != nil {
			return nil, err
		}
		arguments[i] = &runtime.CallArgument{Value: value}
	}
	for i, reply := range resolving {
		resolved, err := reply.Wait(ctx)
		if IsRefusal(err) && !lostContext(err) || err == nil && resolved.Object.ObjectID == "" {
			return nil, ErrNodeGone
		}
		if err != nil {
			return nil, err
		}
		arguments[i] = &runtime.CallArgument{ObjectID: resolved.Object.ObjectID}
	}
	return arguments, nil
}

// Chromium can refuse a call for a lost document before it announces the new one.
var lostContextText = regexp.MustCompile(
	`(?i)context (was destroyed|with specified id)|target navigated|no frame (for|with) given id|frame with the ` +
		`given (id|frameId)|not attached to an active page`)

func lostContext(err error) bool { return IsRefusal(err) && lostContextText.MatchString(err.Error()) }

// Explain turns the many ways in which a call fails on a lost document into ErrDocumentGone.
func (d *Document) Explain(err error) error {
	if err == nil {
		return nil
	}
	if ended := d.Page().session.Err(); ended != nil {
		return ended
	}
	if lostContext(err) || errors.Is(err, cdp.ErrDetached) || d.Gone() && IsRefusal(err) {
		return cmp.Or(context.Cause(d.life), ErrDocumentGone)
	}
	return err
}
