package input

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAPageIsNoIcon(t *testing.T) {
	assert.Empty(t, imageType([]byte("<!doctype html><html><svg></svg>Not found")))
	inline, err := decodeInline("image/svg+xml,%3Csvg width='100%25'/%3E")
	require.NoError(t, err)
	assert.Equal(t, "image/svg+xml", imageType(inline))
}
