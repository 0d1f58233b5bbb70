package script

import "context"

// Description finds an element without a ref. Every part that is given must match.
type Description struct {
	Role        string `json:"role,omitzero"`
	Name        string `json:"name,omitzero"`
	Label       string `json:"label,omitzero"`
	Text        string `json:"text,omitzero"`
	Placeholder string `json:"placeholder,omitzero"`
	TestID      string `json:"testId,omitzero"`
	Selector    string `json:"selector,omitzero"`
	// Near is a text of its row, which only narrows the search of a long page.
	Near string `json:"near,omitzero"`
}

// Candidate may fit a Description; search.ts describes the fields.
type Candidate struct {
	Node      Node   `json:"node"`
	Visible   bool   `json:"visible"`
	Disabled  bool   `json:"disabled"`
	Words     string `json:"words"`
	Covered   bool   `json:"covered"`
	Clickable bool   `json:"clickable"`
	Label     string `json:"label"`
	Type      string `json:"type"`
}

// Candidates is all that may fit a Description, unless there was too much and Complete is false.
type Candidates struct {
	Candidates  []Candidate `json:"candidates"`
	Complete    bool        `json:"complete"`
	BadSelector bool        `json:"badSelector"`
}

// Candidates searches the whole document.
func (e Engine) Candidates(ctx context.Context, wanted Description) (Candidates, error) {
	return ask[Candidates](ctx, e.world, "candidates", wanted)
}

// Namesakes are the elements that a snapshot may list under a name, although the tree gives them none.
type Namesakes struct {
	Operable []Node `json:"operable"`
	// Blocks are the rows and paragraphs that have the name in their text.
	Blocks []Node `json:"blocks"`
	// Covered are those of both that are beneath a modal layer.
	Covered []Node `json:"covered"`
}

// Namesakes searches the whole document.
func (e Engine) Namesakes(ctx context.Context, name string, withBlocks bool) (Namesakes, error) {
	return ask[Namesakes](ctx, e.world, "namesakes", name, withBlocks)
}

// Places are some of the places that show a text.
type Places struct {
	Places []Node `json:"places"`
	Total  int    `json:"total"`
}

// FindText returns limit places after the first skip, within the scopes if any are given.
func (e Engine) FindText(ctx context.Context, text string, skip, limit int, scopes ...Node) (Places, error) {
	return ask[Places](ctx, e.world, "findText", spread(scopes, text, skip, limit)...)
}

// ShowsText reports whether the document shows a text now.
func (e Engine) ShowsText(ctx context.Context, text string) (bool, error) {
	return ask[bool](ctx, e.world, "showsText", text)
}

// Selected are the outermost visible matches of a selector.
type Selected struct {
	Nodes       []Node `json:"nodes"`
	Total       int    `json:"total"`
	BadSelector bool   `json:"badSelector"`
}

// SelectWithin matches a selector within a scope, or with 0 anywhere.
func (e Engine) SelectWithin(ctx context.Context, selector string, scope Node, limit int) (Selected, error) {
	return ask[Selected](ctx, e.world, "selectWithin", selector, scope, limit)
}

// Matching is the steps of a script's locator within one document; matching.ts describes the fields.
type Matching struct {
	Steps     []string `json:"steps"`
	Reading   string   `json:"reading"`
	Attribute string   `json:"attribute"`
	Most      int      `json:"most"`
	Sizes     []int    `json:"sizes"`
}

// Matched is what a Matching has found and read.
type Matched struct {
	Counts  []int    `json:"counts"`
	Nodes   []Node   `json:"nodes"`
	Values  []string `json:"values"`
	Problem string   `json:"problem" enum:"selector,secret"`
}

// Matching follows the steps from an element, or with 0 from the document.
func (e Engine) Matching(ctx context.Context, asked Matching, start Node, printed ...Node) (Matched, error) {
	return ask[Matched](ctx, e.world, "matching", spread(printed, asked, start)...)
}
