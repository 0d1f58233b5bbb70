package reading

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func FuzzSearchAndPassage(f *testing.F) {
	f.Add("  first line\r\n合同\n编号 😀 a.b\n", "合同编号", uint16(3))
	f.Fuzz(func(t *testing.T, content, query string, offset uint16) {
		if !utf8.ValidString(content+" "+query) || strings.TrimSpace(query) == "" || len(query) > 4000 {
			return
		}
		found, err := Plain(content).Search(query, int(offset)%3, 1000)
		require.NoError(t, err)
		require.True(t, utf8.ValidString(found))
		if strings.Contains(content, query) && offset%3 == 0 {
			require.True(t, strings.HasPrefix(found, "line "), found)
		}
		passage, _ := Plain(content).Passage(int(offset), 400)
		require.True(t, utf8.ValidString(passage))
	})
}
