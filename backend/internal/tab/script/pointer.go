package script

import "context"

// HitTest is where the pointer reaches an element, or why it cannot.
type HitTest struct {
	// Problem is empty when Point is free.
	Problem string `json:"problem" enum:"gone,hidden,disabled,covered,outside"`
	Point   Point  `json:"point"`
	// Cover lists what is in the way, innermost first.
	Cover []Node `json:"cover"`
	// Holder is what a person sees around an element that is out of sight. Hovering over it may show the element.
	Holder Node `json:"holder"`
}

// Aim scrolls a target into view and looks for a free point on it. An alignment of 0 or more forces one way of scrolling.
func (e Engine) Aim(ctx context.Context, target Node, mustBeEnabled bool, alignment int) (HitTest, error) {
	return ask[HitTest](ctx, e.world, "aim", target, mustBeEnabled, alignment)
}

// FrameCover checks that a point reaches an iframe element.
func (e Engine) FrameCover(ctx context.Context, frame Node, point Point) (HitTest, error) {
	return ask[HitTest](ctx, e.world, "frameCover", frame, point)
}

// FaceOf returns the visible part of a widget that hides its real field.
func (e Engine) FaceOf(ctx context.Context, field Node) (Node, error) {
	return ask[Node](ctx, e.world, "faceOf", field)
}

// IsInSight reports whether the pointer reaches a node's middle without scrolling.
func (e Engine) IsInSight(ctx context.Context, node Node) (bool, error) {
	return ask[bool](ctx, e.world, "isInSight", node)
}

// FlowsAcross reports whether a node and its neighbours are side by side.
func (e Engine) FlowsAcross(ctx context.Context, node Node) (bool, error) {
	return ask[bool](ctx, e.world, "flowsAcross", node)
}

// ControlAt returns what is at a point, or 0 outside the viewport.
func (e Engine) ControlAt(ctx context.Context, point Point) (Node, error) {
	return ask[Node](ctx, e.world, "controlAt", point)
}

// State is whether an element can be used.
type State struct {
	Connected bool `json:"connected"`
	Visible   bool `json:"visible"`
	Disabled  bool `json:"disabled"`
}

// StateOf returns a node's state.
func (e Engine) StateOf(ctx context.Context, node Node) (State, error) {
	return ask[State](ctx, e.world, "stateOf", node)
}

// BoundsOf returns each node's box in its frame's viewport.
func (e Engine) BoundsOf(ctx context.Context, nodes ...Node) ([]Rect, error) {
	return ask[[]Rect](ctx, e.world, "boundsOf", spread(nodes)...)
}

// Approach notes where a target is before the pointer moves to it.
func (e Engine) Approach(ctx context.Context, target Node) error {
	return e.world.Ask(ctx, nil, "approach", target)
}

// Arm guards the next press, and answers "ready", "unguarded", "moving" or "astray".
func (e Engine) Arm(ctx context.Context, target Node, point Point, mustBeStill bool) (string, error) {
	return ask[string](ctx, e.world, "arm", target, point, mustBeStill)
}

// Disarm ends the guard.
func (e Engine) Disarm() { e.world.Tell("disarm") }

// Reveal scrolls a node into view.
func (e Engine) Reveal(ctx context.Context, node Node, alignment Alignment) error {
	return e.world.Ask(ctx, nil, "reveal", node, alignment)
}

// Alignment is where in the view Reveal puts a node.
type Alignment string

// The alignments.
const (
	Center  Alignment = "center"
	Nearest Alignment = "nearest"
)

// Axis is a direction to scroll in.
type Axis string

// The axes.
const (
	Across Axis = "x"
	Down   Axis = "y"
)

// Scrolled is the result of ScrollBy.
type Scrolled struct {
	Scrollable bool `json:"scrollable"`
	Moved      bool `json:"moved"`
	// Page is set when it was the page that scrolled, and Revealed when the node was brought into view instead.
	Page     bool   `json:"page"`
	Revealed bool   `json:"revealed"`
	Position string `json:"position"`
}

// ScrollBy scrolls a node's scroll container, or the page if node is 0.
func (e Engine) ScrollBy(ctx context.Context, node Node, axis Axis, pages, pixels float64, noDirection bool) (Scrolled, error) {
	return ask[Scrolled](ctx, e.world, "scrollBy", node, axis, pages, pixels, noDirection)
}

// LeadsAway reports whether a click on a node would load another document, unless a script takes it over.
func (e Engine) LeadsAway(ctx context.Context, node Node) (bool, error) {
	return ask[bool](ctx, e.world, "leadsAway", node)
}
