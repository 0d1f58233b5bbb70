package live

import (
	"cmp"
	"context"

	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/tab/browser"
)

// A place is where a tab opens: a profile (empty for the default one) and a context (empty for none).
type place struct {
	profile, context string
}

// PlacedTab opens a blank tab in an additional profile, or a private tab if none is named.
type PlacedTab struct {
	Profile string `json:"profile"`
}

func (v tabCommands) newPlacedTab(ctx context.Context, args PlacedTab) error {
	in := place{profile: args.Profile}
	if args.Profile == "" {
		in.context = flow.PrivateContext
	}
	return v.open(ctx, opening{address: browser.Blank, in: in}, false)
}

// placeFor gives a link that is opened in the background the cookies of the page that it was on.
func (v tabCommands) placeFor(ctx context.Context, args NewTab) place {
	if from, _ := v.seenTab(ctx); args.Background && from != nil && (from.Kind == driver.Own || from.ContextName != "") {
		return place{from.Browser, from.ContextName}
	}
	return place{}
}

func (s *Server) openIn(ctx context.Context, in place) (*browser.Tab, error) {
	return s.Browsers.OpenIn(ctx, cmp.Or(in.profile, s.Browsers.OwnID()), browser.Context{Name: in.context})
}
