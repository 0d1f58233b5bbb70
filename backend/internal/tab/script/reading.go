package script

import "context"

// Overview is what a read needs to know before it starts.
type Overview struct {
	Title    string `json:"title"`
	Elements int    `json:"elements"`
	// Start lists the nodes at the top of the viewport; it is empty at the top of the page.
	Start    []Node `json:"start"`
	Sequence int    `json:"sequence"`
	Redraws  int    `json:"redraws"`
	// Modal is the layer that blocks the page, if there is one.
	Modal Node `json:"modal"`
}

// Overview measures the document.
func (e Engine) Overview(ctx context.Context) (Overview, error) {
	return ask[Overview](ctx, e.world, "overview")
}

// Layout is where the viewport is on the page, and how large the page is.
type Layout struct {
	View   Rect    `json:"view"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Layout measures the document.
func (e Engine) Layout(ctx context.Context) (Layout, error) {
	return ask[Layout](ctx, e.world, "layout")
}

// Hint is what the DOM adds to a node of the accessibility tree; survey.ts describes the fields.
type Hint struct {
	Node      Node       `json:"node"`
	Name      string     `json:"name"`
	Pointer   bool       `json:"pointer"`
	Draggable bool       `json:"draggable"`
	Container bool       `json:"container"`
	Wordless  bool       `json:"wordless"`
	Unspoken  bool       `json:"unspoken"`
	Surface   Node       `json:"surface"`
	Painted   bool       `json:"painted"`
	Guess     string     `json:"guess"`
	Texts     []Node     `json:"texts"`
	Parents   []Node     `json:"parents"`
	Following []Node     `json:"following"`
	Captions  []Node     `json:"captions"`
	Decoy     bool       `json:"decoy"`
	Unseen    bool       `json:"unseen"`
	Card      bool       `json:"card"`
	Modal     bool       `json:"modal"`
	Looks     string     `json:"looks"`
	Meaning   string     `json:"meaning"`
	Shown     int        `json:"shown"`
	Apart     bool       `json:"apart"`
	Partial   bool       `json:"partial"`
	Column    int        `json:"column"`
	Scroll    string     `json:"scroll"`
	Text      string     `json:"text"`
	Field     *FieldHint `json:"field"`
	Label     string     `json:"label"`
	Checked   bool       `json:"checked"`
	Disabled  bool       `json:"disabled"`
}

// FieldHint is the part of a Hint that only fields have.
type FieldHint struct {
	Secrecy
	Type        string   `json:"type"`
	Value       string   `json:"value"`
	Placeholder string   `json:"placeholder"`
	Options     []string `json:"options"`
	OptionCount int      `json:"optionCount"`
	Untried     bool     `json:"untried"`
}

// Survey is the DOM's data about a range of the document.
type Survey struct {
	// Still is set for a frame that will report any change.
	Still  bool   `json:"still"`
	Hints  []Hint `json:"hints"`
	Number int    `json:"number"`
	// Unchanged are the outermost elements in which nothing has changed since the given survey.
	Unchanged []Node `json:"unchanged"`
	// Small are the outermost elements that were surveyed to their end.
	Small []Node `json:"small"`
}

// Survey covers the nodes' subtrees or, if onwards is set, everything from the first node to the document's end. If
// since is negative, the result has only Hints.
func (e Engine) Survey(ctx context.Context, characters int, onwards bool, since int, nodes ...Node) (Survey, error) {
	return ask[Survey](ctx, e.world, "survey", spread(nodes, characters, onwards, since)...)
}

// Inspect returns the hints of single nodes.
func (e Engine) Inspect(ctx context.Context, nodes ...Node) ([]Hint, error) {
	return ask[[]Hint](ctx, e.world, "inspect", spread(nodes)...)
}

// Semantics stands in for a node of the accessibility tree.
type Semantics struct {
	Node       Node              `json:"node"`
	Role       string            `json:"role"`
	Name       string            `json:"name"`
	Value      string            `json:"value"`
	Properties map[string]string `json:"properties"`
	Children   []Node            `json:"children"`
	Parent     Node              `json:"parent"`
}

// DomSemantics describes nodes, or with none the document, from the DOM alone.
func (e Engine) DomSemantics(ctx context.Context, nodes ...Node) ([]Semantics, error) {
	return ask[[]Semantics](ctx, e.world, "domSemantics", spread(nodes)...)
}

// Written is a document as Markdown. Each part mark in Text stands for the next of Parts.
type Written struct {
	Text  string `json:"text"`
	Parts []Part `json:"parts"`
	// LeftOut is set if there was text that nobody can see.
	LeftOut bool `json:"leftOut"`
}

// Part is a frame or a field's value, which only Go may write.
type Part struct {
	Frame Node `json:"frame"`
	Field struct {
		Secrecy
		Value string `json:"value"`
	} `json:"field"`
}

// Markdown writes the nodes, or with none the document.
func (e Engine) Markdown(ctx context.Context, nodes ...Node) (Written, error) {
	return ask[Written](ctx, e.world, "markdown", spread(nodes)...)
}

// Overlays returns the banners and pop-ups that stay in view.
func (e Engine) Overlays(ctx context.Context) ([]Node, error) {
	return ask[[]Node](ctx, e.world, "overlays")
}

// OffsetOf counts the nodes before this one.
func (e Engine) OffsetOf(ctx context.Context, node Node) (int, error) {
	return ask[int](ctx, e.world, "offsetOf", node)
}

// NodesAt returns the first few drawn nodes from an offset on.
func (e Engine) NodesAt(ctx context.Context, offset int) ([]Node, error) {
	return ask[[]Node](ctx, e.world, "nodesAt", offset)
}

// ChildrenOf returns a node's children as they are drawn, through shadow roots and slots.
func (e Engine) ChildrenOf(ctx context.Context, node Node) ([]Node, error) {
	return ask[[]Node](ctx, e.world, "childrenOf", node)
}

// IsRepeated reports whether an element is one of a list's similar items.
func (e Engine) IsRepeated(ctx context.Context, element Node) (bool, error) {
	return ask[bool](ctx, e.world, "isRepeated", element)
}

// Sketch generates a short description of an element that has no line in a snapshot.
func (e Engine) Sketch(ctx context.Context, node Node) (string, error) {
	return ask[string](ctx, e.world, "sketch", node)
}

// RootElement returns the document's html element.
func (e Engine) RootElement(ctx context.Context) (Node, error) {
	return ask[Node](ctx, e.world, "rootElement")
}

// CountForSearch is how many nodes the protocol's search for "<" finds if no closed shadow root is unknown.
// Unless thorough it is quick, and may count too few.
func (e Engine) CountForSearch(ctx context.Context, thorough bool) (int, error) {
	return ask[int](ctx, e.world, "countForSearch", thorough)
}

// LearnRoots gives the script access to the closed shadow roots that contain these nodes.
func (e Engine) LearnRoots(ctx context.Context, nodes ...Node) error {
	return e.world.Ask(ctx, nil, "learnRoots", spread(nodes)...)
}
