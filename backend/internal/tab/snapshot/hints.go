package snapshot

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/runtime"

	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
)

// hint is what the DOM adds to a node.
type hint struct {
	script.Hint
	// inspected is set when the node was queried individually, which gives more detail than a survey.
	inspected bool
}

const labelNamesControl = "names"

type hints struct {
	byNode map[page.Node]*hint
	// byText maps a text node to its clickable element, for elements that the tree omits.
	byText map[page.Node]*hint
	// captions marks the texts that a shape's line already shows.
	captions map[page.Node]bool
	// surfaces marks the drawings in which something can be clicked or dragged.
	surfaces map[page.Node]bool
	// columns gives the column of each cell that follows a merged one.
	columns map[page.Node]int
	// listens marks the nodes that have a click listener.
	listens map[page.Node]bool
	// listensKnown is set once that covers the whole document.
	listensKnown bool
}

func newHints() hints {
	return hints{
		byNode: map[page.Node]*hint{}, byText: map[page.Node]*hint{}, captions: map[page.Node]bool{},
		surfaces: map[page.Node]bool{}, columns: map[page.Node]int{}, listens: map[page.Node]bool{},
	}
}

func (h hints) add(found []script.Hint, inspected bool) {
	for _, given := range found {
		one := &hint{given, inspected}
		if given.Column > 0 {
			h.columns[given.Node] = given.Column
		}
		known := h.byNode[one.Node]
		if known != nil && (known.inspected || !one.inspected) {
			continue
		}
		if known == nil {
			h.byNode[one.Node] = one
		} else {
			*known, one = *one, known
		}
		for _, text := range one.Captions {
			h.captions[text] = true
		}
		if one.Pointer || one.Draggable && !one.Container {
			for _, text := range one.Texts {
				h.byText[text] = one
			}
		}
	}
}

// survey covers a part of a document, and compares it with the survey numbered since.
func survey(ctx context.Context, d *page.Document, part reach, since int) (script.Survey, error) {
	if !part.ofWindow {
		since = -1
	}
	found, err := d.Engine().Survey(ctx, part.characters, part.onwards, since, part.nodes...)
	if errors.Is(err, page.ErrNodeGone) {
		return script.Survey{}, nil
	}
	return found, err
}

func (t *tree) inspect(ctx context.Context, ids []page.Node) error {
	found, err := t.document.Engine().Inspect(ctx, ids...)
	if err != nil {
		return err
	}
	for _, id := range ids {
		found = append(found, script.Hint{Node: id, Container: true})
	}
	t.add(found, true)
	return nil
}

// findListeners adds the nodes within some roots that have a listener for a press, in closed shadow roots too.
func (t *tree) findListeners(ctx context.Context, roots ...page.Node) error {
	d := t.document
	var resolving []cdp.Reply[dom.ResolveNodeResult]
	for _, root := range roots {
		// With an object group, Chromium would also send each handler's source.
		resolving = append(resolving, cdp.Send(d.Session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: root}))
	}
	var listing []cdp.Reply[listeners]
	for _, reply := range resolving {
		if resolved, err := reply.Wait(ctx); err == nil {
			listing = append(listing, cdp.Send(d.Session, getListeners, domdebugger.GetEventListenersParams{
				ObjectID: resolved.Object.ObjectID, Depth: new(int64(-1)), Pierce: new(true),
			}))
			cdp.Send(d.Session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: resolved.Object.ObjectID})
		}
	}
	for _, reply := range listing {
		found, err := reply.Wait(ctx)
		if err = d.Explain(err); err != nil && !page.IsRefusal(err) {
			return err
		}
		for _, listener := range found.Listeners {
			if among(listener.Type, "click dblclick mousedown mouseup pointerdown pointerup") && listener.Node != t.root {
				t.listens[listener.Node] = true
			}
		}
	}
	return context.Cause(ctx)
}

type listeners struct {
	Listeners []struct {
		Type string    `json:"type"`
		Node page.Node `json:"backendNodeId"`
	} `json:"listeners"`
}

var getListeners = cdp.Command[domdebugger.GetEventListenersParams, listeners]{Method: domdebugger.CommandGetEventListeners}

func (h hints) isCard(id page.Node) bool { return h.byNode[id] != nil && h.byNode[id].Card }

// withLooks adds the state that only a class or an icon shows, unless the name has it.
func (h *hint) withLooks(states []string, name string) []string {
	if h.Looks == "" || slices.Contains(strings.Fields(strings.ToLower(name)), h.Looks) {
		return states
	}
	return append(states, "looks="+h.Looks)
}

// gestures returns the states that say what a pointer can do with the element.
func (h *hint) gestures(clickable bool) (states []string) {
	if clickable {
		states = append(states, stateClickable)
	}
	if h.Draggable {
		states = append(states, stateDraggable)
	}
	return states
}
