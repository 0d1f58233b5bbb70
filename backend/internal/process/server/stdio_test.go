package server

import (
	"bufio"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAnOversizedLineIsAnsweredByItsOwnID(t *testing.T) {
	// The line is cut twice. Little is left after that, because searching it is slow under the race detector.
	params := `"params":{"id":9,"text":"` + strings.Repeat("x", 2*MaxMessage+64<<10) + `","nested":{"id":9}}`
	for line, id := range map[string]string{
		`{"jsonrpc":"2.0","id":1,` + params + `}`:      `1`,
		`{` + params + `,"id": "a-2","jsonrpc":"2.0"}`: `"a-2"`,
		`{"method":"notify",` + params + `}`:           ``,
	} {
		in := bufio.NewReader(strings.NewReader(line + "\nnext\n"))
		kept, whole, _ := readLine(in)
		require.False(t, whole)
		require.Equal(t, id, string(requestID(kept)))
		next, _, _ := readLine(in)
		require.Equal(t, "next", string(next))
	}
}

func FuzzRequestID(f *testing.F) {
	for _, seed := range []string{`{"id":1,`, `{"id":007}`, `x"id":"\"}`, "{\"id\":\"\x01\"}", ``} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		_, err := json.Marshal(requestID(line))
		require.NoError(t, err)
	})
}
