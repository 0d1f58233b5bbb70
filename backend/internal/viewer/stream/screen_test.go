package stream

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pillion/backend/internal/tab/page"
)

func TestViewportFollowsZoomAndCapsItsPixels(t *testing.T) {
	assert.Equal(t, page.Viewport{Width: 500, Height: 300, Scale: 2}, Screen{Width: 1000, Height: 600, Scale: 1}.Viewport(2, true))
	assert.Equal(t, page.Viewport{Width: 2048, Height: 1000, Scale: 1.25}, Screen{Width: 2048, Height: 1000, Scale: 2}.Viewport(1, true))
	assert.True(t, Screen{Width: 390, Height: 700, Scale: 3, Phone: true}.Viewport(1, true).Mobile)
}
