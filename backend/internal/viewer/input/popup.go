package input

import (
	"context"

	"pillion/backend/internal/tab/page"
)

// claim is false when one document would close the pop-up of another.
func (t *Target) claim(document *page.Document, popup *Popup) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if popup.Kind != "none" {
		t.popupIn = document
	}
	return t.popupIn == document
}

func (t *Target) popupDocument() (*page.Document, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.popupIn == nil || t.popupIn.Gone() {
		return nil, page.ErrDocumentGone
	}
	return t.popupIn, nil
}

// Edit is an item of the context menu.
type Edit struct {
	Command string `json:"command" enum:"cut,copy,selectAll"`
}

func (e Edit) apply(ctx context.Context, _ *Person, to *Target) error {
	document, err := to.popupDocument()
	if err != nil {
		return err
	}
	return document.Overlay().Edit(ctx, e.Command)
}

// Pick is what the person chose in a pop-up.
type Pick struct {
	Value string `json:"value"`
}

func (p Pick) apply(ctx context.Context, _ *Person, to *Target) error {
	document, err := to.popupDocument()
	if err != nil {
		return err
	}
	return document.Overlay().Pick(ctx, p.Value)
}
