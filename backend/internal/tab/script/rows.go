package script

import "context"

// RowField is one column of cards: what a selector matches in each, or with none the card itself.
type RowField struct {
	Selector string `json:"selector"`
	// Attribute is read in place of the text.
	Attribute string `json:"attribute"`
}

// RowSource is where rows are; lists.ts describes the fields.
type RowSource struct {
	Root        Node    `json:"root"`
	Cards       string  `json:"cards"`
	Path        string  `json:"path"`
	Size        float64 `json:"size"`
	BadSelector string  `json:"badSelector"`
}

// FindRows finds a table or list at a node, at a selector, or else anywhere. Its Root is 0 if there is none.
func (e Engine) FindRows(ctx context.Context, node Node, selector string, fields []RowField) (RowSource, error) {
	return ask[RowSource](ctx, e.world, "findRows", node, selector, fields)
}

// RowsAt returns the element at a RowSource's path, or 0.
func (e Engine) RowsAt(ctx context.Context, path string) (Node, error) {
	return ask[Node](ctx, e.world, "rowsAt", path)
}

// RowKey is a row without its cells; rows.ts describes the fields.
type RowKey struct {
	ID    int64 `json:"id"`
	Hash  int64 `json:"hash"`
	Place int   `json:"place"`
	Blank bool  `json:"blank"`
}

// Rows is what a table or list draws at one moment.
type Rows struct {
	Headings []string `json:"headings"`
	Keys     []RowKey `json:"keys"`
	// Numbered is set when the keys' places are row numbers, and not pixels.
	Numbered bool `json:"numbered"`
	// Total is how many rows a grid says that it has, or 0.
	Total int `json:"total"`
	// CellsUndrawn is set when it has columns or cells that it did not draw.
	CellsUndrawn bool `json:"cellsUndrawn"`
}

// ReadRows reads the rows that are drawn. The calls below refer to the latest read.
func (e Engine) ReadRows(ctx context.Context, root Node, cards string, fields []RowField) (Rows, error) {
	return ask[Rows](ctx, e.world, "readRows", root, cards, fields)
}

// RowCells returns the cells of the rows at these positions.
func (e Engine) RowCells(ctx context.Context, positions []int) ([][]string, error) {
	return ask[[][]string](ctx, e.world, "rowCells", positions)
}

// ScrollRows scrolls on to the row at a position, or with -1 to the top, and reports whether anything moved.
func (e Engine) ScrollRows(ctx context.Context, position int) (bool, error) {
	return ask[bool](ctx, e.world, "scrollRows", position)
}

// NextControl is a control that leads to more rows. If it is disabled, Named is still set and Control is 0.
type NextControl struct {
	Control Node `json:"control"`
	Named   bool `json:"named"`
}

// NextControl finds the control with a name, outside the rows.
func (e Engine) NextControl(ctx context.Context, name string) (NextControl, error) {
	return ask[NextControl](ctx, e.world, "nextControl", name)
}
