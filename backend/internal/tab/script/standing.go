package script

import "context"

// Standing is what a document says at one moment; standing.ts describes the fields.
type Standing struct {
	Sequence int       `json:"sequence"`
	Messages []Message `json:"messages"`
	Headings []string  `json:"headings"`
	Invalid  []string  `json:"invalid"`
	Lines    []string  `json:"lines"`
}

// Message is a short text that a page marks as one, by its role or its class.
type Message struct {
	Text    string `json:"text"`
	Kind    string `json:"kind" enum:"message,alert,error"`
	Written bool   `json:"written"`
}

// Standing reads the document. Since is the sequence of an earlier one, or -1.
func (e Engine) Standing(ctx context.Context, since int, withLines bool) (Standing, error) {
	return ask[Standing](ctx, e.world, "standing", since, withLines)
}

// WatchHovers starts to note what the pointer is on when a menu appears.
func (e Engine) WatchHovers(ctx context.Context) error { return e.world.Ask(ctx, nil, "watchHovers") }

// HoversBefore returns the elements whose hover opened the menus that a node is in.
func (e Engine) HoversBefore(ctx context.Context, node Node) ([]Node, error) {
	return ask[[]Node](ctx, e.world, "hoversBefore", node)
}
