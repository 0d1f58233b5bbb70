package script

import "context"

// Stored is an origin's localStorage.
type Stored struct {
	Origin string   `json:"origin"`
	JSON   string   `json:"json"`
	Values []string `json:"values"`
}

// StoredItems reads the document's localStorage.
func (e Engine) StoredItems(ctx context.Context) (Stored, error) {
	return ask[Stored](ctx, e.world, "storedItems")
}

// ReplaceStored makes the document's localStorage what a Stored's JSON says, or empty.
func (e Engine) ReplaceStored(ctx context.Context, json string) error {
	return e.world.Ask(ctx, nil, "replaceStored", json)
}
