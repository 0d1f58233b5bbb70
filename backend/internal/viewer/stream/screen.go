package stream

import (
	"math"

	"pillion/backend/internal/tab/page"
)

// The most pixels that a frame may have.
const maxFrameWidth, maxFrameHeight = 2560, 1600

// Screen is the space that a viewer has for the page.
type Screen struct {
	Width  int `json:"width"`
	Height int `json:"height"`
	// Scale is the viewer's device pixel ratio.
	Scale float64 `json:"scale"`
	Phone bool    `json:"phone"`
}

// Valid is false for a size or a scale that no screen has.
func (s Screen) Valid() bool {
	return min(s.Width, s.Height) >= 1 && max(s.Width, s.Height) <= 16384 && s.Scale >= 0.1 && s.Scale <= 16
}

// Viewport lays a page out to fill the screen at a zoom factor.
func (s Screen) Viewport(zoom float64, mobile bool) page.Viewport {
	width, height := max(math.Floor(float64(s.Width)/zoom), 1), max(math.Floor(float64(s.Height)/zoom), 1)
	return page.Viewport{
		Width: int(width), Height: int(height), Mobile: s.Phone && mobile,
		Scale: min(s.Scale*zoom, maxFrameWidth/width, maxFrameHeight/height),
	}
}
