package snapshot

import (
	"context"

	"pillion/backend/internal/tab/page"
)

// Drawn lists the documents that are rendered and responsive, the top one first.
func (v *View) Drawn(ctx context.Context) ([]*page.Document, error) {
	documents, _, err := v.searchable(ctx, false)
	return documents, err
}
