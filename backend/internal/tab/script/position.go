package script

import "context"

// Ahead is how many matches a search in one document would still reach.
type Ahead struct {
	Count int `json:"count"`
	// Selected is set when the search starts from a selection or a caret, and not from an end of the document.
	Selected bool `json:"selected"`
}

// MatchesAhead counts the matches before the selection for step -1, after it for 1, and from its start for 0.
func (e Engine) MatchesAhead(ctx context.Context, text string, step int) (Ahead, error) {
	return ask[Ahead](ctx, e.world, "matchesAhead", text, step)
}

// FollowScroll has the script scroll to a position, unless that is the origin, and send each position from then on.
func (e Engine) FollowScroll(ctx context.Context, from Point) error {
	return e.world.Ask(ctx, nil, "followScroll", from)
}
