// Package script calls the scripts that Pillion runs inside pages. Each export has one typed
// method here, named after it, and a test keeps the TypeScript's own types in line with them.
package script

import (
	"context"

	"pillion/backend/internal/base/picture"
	"pillion/backend/internal/chrome/cdp"
)

// Node is a DOM node. As an argument it arrives as the node itself, and 0 arrives as null.
type Node = cdp.BackendNodeID

// World runs a script's exports in one document.
type World interface {
	// Ask awaits an export and decodes its answer into result, which may be nil.
	Ask(ctx context.Context, result any, function string, args ...any) error
	// Tell calls an export without waiting, for tidying up on a page that may not answer.
	Tell(function string)
}

// Engine is frontend/page/engine in one document: it reads and checks the page for agents.
type Engine struct{ world World }

// EngineIn returns the engine that runs in world.
func EngineIn(world World) Engine { return Engine{world} }

func ask[R any](ctx context.Context, world World, function string, args ...any) (result R, err error) {
	err = world.Ask(ctx, &result, function, args...)
	return result, err
}

// spread appends a list to the arguments, as rest parameters.
func spread[T any](rest []T, args ...any) []any {
	for _, one := range rest {
		args = append(args, one)
	}
	return args
}

// Point is a position in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Rect is an axis-aligned box in CSS pixels.
type Rect struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Mark is the box as it is drawn on a picture.
func (r Rect) Mark(label string) picture.Mark {
	return picture.Mark{X: r.X, Y: r.Y, Width: r.Width, Height: r.Height, Label: label}
}
