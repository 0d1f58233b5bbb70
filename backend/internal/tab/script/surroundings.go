package script

import (
	"context"

	"pillion/backend/internal/tab/locator"
)

// Placed has the surroundings of each of some elements, and Own is the index of one among them, or -1.
type Placed struct {
	Around []locator.Surroundings `json:"around"`
	Own    int                    `json:"own"`
}

// Surroundings describes elements of one name, and looks for self, which may be 0, among them.
func (e Engine) Surroundings(ctx context.Context, self Node, nodes ...Node) (Placed, error) {
	return ask[Placed](ctx, e.world, "surroundings", spread(nodes, self)...)
}

// Looks is what the DOM alone says of an element; surroundings.ts describes the fields.
type Looks struct {
	Role  string   `json:"role"`
	Name  string   `json:"name"`
	Twins []Node   `json:"twins"`
	Field *Secrecy `json:"field"`
}

// LooksOf quickly describes an element and those like it.
func (e Engine) LooksOf(ctx context.Context, node Node) (Looks, error) {
	return ask[Looks](ctx, e.world, "looksOf", node)
}

// ResolveControl returns the control that a person means by pressing a node.
func (e Engine) ResolveControl(ctx context.Context, node Node) (Node, error) {
	return ask[Node](ctx, e.world, "resolveControl", node)
}

// AnchorOf returns the drawing or the pane that a nameless node belongs to.
func (e Engine) AnchorOf(ctx context.Context, node Node) (Node, error) {
	return ask[Node](ctx, e.world, "anchorOf", node)
}

// UniqueSelector returns a simple selector that only this node matches, or "".
func (e Engine) UniqueSelector(ctx context.Context, node Node) (string, error) {
	return ask[string](ctx, e.world, "uniqueSelector", node)
}
