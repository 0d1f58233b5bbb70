package driver

import (
	"context"

	"github.com/chromedp/cdproto/network"
)

// ContextMaker is a Browser that can keep further sets of cookies and storage, in memory.
type ContextMaker interface {
	// OpenContext creates a context that starts with seed. It ends with the connection at the latest.
	OpenContext(ctx context.Context, seed Seed) (ContextID, error)
	CloseContext(ctx context.Context, id ContextID) error
}

// Seed is what a new context starts with.
type Seed struct {
	Cookies []*network.CookieParam
	// LocalStorage has each origin's names and values, as JSON strings.
	LocalStorage map[string][][2]string
}
