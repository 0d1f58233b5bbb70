package script

import (
	"context"

	"pillion/backend/internal/tab/locator"
)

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

// Rows is what a table or list draws at one moment.
type Rows struct {
	Headings []string `json:"headings"`
	// Columns are the indexes that have a heading or a cell. A grid may skip some.
	Columns []int         `json:"columns"`
	Keys    []locator.Row `json:"keys"`
	// FooterRows counts rows such as a sum, which have no keys.
	FooterRows int `json:"footerRows"`
	// Total is how many rows the page says that there are, and From which of them comes first here. Either may be 0.
	Total int `json:"total"`
	From  int `json:"from"`
	// RoomAbove and RoomBelow are set where it keeps space for rows that it has not drawn.
	RoomAbove bool `json:"roomAbove"`
	RoomBelow bool `json:"roomBelow"`
	// CellsUndrawn is set when it has columns or cells that it did not draw.
	CellsUndrawn bool `json:"cellsUndrawn"`
	// LeftOut is set when its cells have text that nobody can see.
	LeftOut bool `json:"leftOut"`
}

// ReadRows reads the rows that are drawn. The calls below refer to the latest read.
func (e Engine) ReadRows(ctx context.Context, root Node, cards string, fields []RowField) (Rows, error) {
	return ask[Rows](ctx, e.world, "readRows", root, cards, fields)
}

// RowCells returns some columns of the rows at these positions. The footer's rows come after the last.
func (e Engine) RowCells(ctx context.Context, positions, columns []int) ([][]string, error) {
	return ask[[][]string](ctx, e.world, "rowCells", positions, columns)
}

// ScrollRows scrolls to the row at a position, with -1 to the top, or else onward by half a view.
// It reports whether anything moved.
func (e Engine) ScrollRows(ctx context.Context, position int, onward bool) (bool, error) {
	return ask[bool](ctx, e.world, "scrollRows", position, onward)
}

// NextControl is a control that leads to more rows. If it is disabled, Named is still set and Control is 0.
type NextControl struct {
	Control Node   `json:"control"`
	Named   bool   `json:"named"`
	Label   string `json:"label"`
}

// NextControl finds the control with a name, outside the rows. With no name it finds one such as Next, or Previous.
func (e Engine) NextControl(ctx context.Context, name string, back bool) (NextControl, error) {
	return ask[NextControl](ctx, e.world, "nextControl", name, back)
}
