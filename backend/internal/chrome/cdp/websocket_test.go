package cdp

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestADialledMessageCanBeCutAnywhere(t *testing.T) {
	escaped := inASCII([]byte(`"a\\中😀\n"`))
	require.Equal(t, -1, strings.IndexFunc(string(escaped), func(r rune) bool { return r > '~' }))
	var text string
	require.NoError(t, Decode(escaped, &text))
	require.Equal(t, "a\\中😀\n", text)
}
