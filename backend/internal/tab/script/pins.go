package script

import "context"

// PinAnchor is what finds a pinned element again.
type PinAnchor struct {
	ID string `json:"id"`
	// Address is that of its document, without the fragment.
	Address  string `json:"address"`
	Selector string `json:"selector"`
	Sketch   string `json:"sketch"`
	// Area is measured from the start of the element's content. It is empty for a pin on the element itself.
	Area Rect `json:"area"`
}

// Pinned describes what has just been pinned.
type Pinned struct {
	Anchor PinAnchor `json:"anchor"`
	// Host is the selector of the element whose shadow root it is in, if any.
	Host   string `json:"host"`
	Styles string `json:"styles"`
	Box    Rect   `json:"box"`
}

// FoundPin is where a pin is now. Node is 0 if it is gone, and Box is the part that is in view.
type FoundPin struct {
	Node   Node   `json:"node"`
	Box    Rect   `json:"box"`
	Covers []Node `json:"covers"`
}

// PinTarget returns the element at a place without a width, or else the smallest one around it.
func (e Engine) PinTarget(ctx context.Context, place Rect) (Node, error) {
	return ask[Node](ctx, e.world, "pinTarget", place)
}

// Pin has the document remember PinTarget's element for a place.
func (e Engine) Pin(ctx context.Context, id string, element Node, place Rect) (Pinned, error) {
	return ask[Pinned](ctx, e.world, "pin", id, element, place)
}

// FindPins looks for each pin. If thorough, an area also names the elements that it covers.
func (e Engine) FindPins(ctx context.Context, thorough bool, anchors ...PinAnchor) ([]FoundPin, error) {
	return ask[[]FoundPin](ctx, e.world, "findPins", spread(anchors, thorough)...)
}
