package snapshot

import (
	"context"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/tab/page"
)

// Element is something on a page that has a ref.
type Element struct {
	Ref      string
	Document *page.Document
	Node     page.Node
	// Line is how it looked when it was resolved.
	Line Line
}

// String is the element as a snapshot shows it, shortened for a message.
func (e Element) String() string {
	return "[" + e.Ref + "] " + Line{Role: e.Line.Role, Name: quote.Cut(e.Line.Name, 80)}.String()
}

// Describe gives any node a line and a ref, also one that a snapshot would not list.
func (v *View) Describe(ctx context.Context, d *page.Document, node page.Node) (Element, error) {
	if _, err := v.main(ctx); err != nil {
		return Element{}, err
	}
	passages, err := v.readAround(ctx, d, node)
	if err != nil {
		return Element{}, err
	}
	k := key{d.Loader, node}
	line := Line{Role: roleGeneric, key: k, start: &trail{key: k}}
	if index, found := keysOf(passages[0].lines)[k]; found {
		line = passages[0].lines[index]
	}
	if known := v.memory.byKey[k]; known != nil {
		line.item, line.start, line.depth = known.line.item, known.line.start, known.line.depth
	}
	if line.Name != "" {
		v.show(line) // The reply names it.
	}
	element := Element{Ref: v.know(line).ref, Document: d, Node: node, Line: line}
	if line.Name == "" && treatments[line.Role] != field {
		element.Line.Name, err = d.Engine().Sketch(ctx, node)
	}
	return element, err
}

// Controls returns the first few things that can be clicked inside an element, such as a banner's buttons.
func (v *View) Controls(ctx context.Context, within Element) ([]string, error) {
	passages, err := v.readAround(ctx, within.Document, within.Node)
	if err != nil {
		return nil, err
	}
	var controls []string
	for _, line := range passages[0].lines {
		if line.key != within.Line.key && len(controls) < 5 && (among(line.Role, "button link") || line.Has("clickable")) {
			controls = append(controls, v.show(line))
		}
	}
	return controls, nil
}

// Operable returns the elements that can be acted on, from what is in view onwards.
func (v *View) Operable(ctx context.Context, budget int) (elements []Element, err error) {
	main, err := v.main(ctx)
	if err != nil {
		return nil, err
	}
	w, err := v.readWindow(ctx, v.reader(Options{Budget: budget}), main, Options{Budget: budget})
	if err != nil {
		return nil, err
	}
	for _, line := range w.all() {
		if d := v.document(line.key.loader); line.operable() && d != nil && line.key.node > 0 {
			v.show(line)
			elements = append(elements, Element{Ref: v.know(line).ref, Document: d, Node: line.key.node, Line: line})
		}
	}
	return elements, nil
}
