package quote

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestTextIsOneLineOfJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, back := rapid.String().Draw(t, "text"), ""
		require.False(t, strings.ContainsAny(Text(text), "\n\r\u2028\u0085\u202e"))
		require.NoError(t, json.Unmarshal([]byte(Text(text)), &back))
		require.Equal(t, text, back)
	})
}

func TestCutKeepsCharactersWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		limit := rapid.IntRange(1, 20).Draw(t, "limit")
		cut := Cut(rapid.String().Draw(t, "text"), limit)
		require.True(t, utf8.ValidString(cut))
		require.LessOrEqual(t, Length(cut), limit)
	})
}
