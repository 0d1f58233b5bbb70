package script

import "context"

// CountMatches counts text in the document as Chromium's find in page does.
func (e Engine) CountMatches(ctx context.Context, text string) (int, error) {
	return ask[int](ctx, e.world, "countMatches", text)
}
