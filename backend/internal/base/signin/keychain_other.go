//go:build !linux

package signin

import "context"

// Present is always true on macOS and Windows.
func (*System) Present(context.Context) bool { return true }
