package sheet

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func written(t *testing.T, name string, batches ...[][]string) (*File, []byte) {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, nil, 0o600))
	file := New(path, Columns([]string{"名称", "", "名称"}, 0))
	for _, rows := range batches {
		require.NoError(t, file.Add(rows))
	}
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return file, text
}

func TestACSVRunsNoFormulaAndKeepsNumbers(t *testing.T) {
	file, text := written(t, "a.CSV", [][]string{{"=1+1", "-1,234.50", "+5%"}, {"@x", "-", "-2+3"}}, [][]string{{"a \"b\"\nc", "007"}})
	require.Equal(t, "\ufeff名称,column 2,名称 2\r\n'=1+1,\"-1,234.50\",+5%\r\n'@x,-,'-2+3\r\n\"a \"\"b\"\"\r\nc\",007,\r\n", string(text))
	require.Equal(t, []int{3, 3, 1}, []int{file.Rows, file.Escaped, file.Fragile})
}

func TestAJSONFileIsWholeAfterEachBatch(t *testing.T) {
	file, text := written(t, "a.json", nil, [][]string{{"=1"}}, [][]string{{"a", "b\u2028\x00", "c", "d"}})
	var rows []map[string]string
	require.NoError(t, json.Unmarshal(text, &rows))
	require.Equal(t, []map[string]string{
		{"名称": "=1", "column 2": "", "名称 2": ""}, {"名称": "a", "column 2": "b\u2028\x00", "名称 2": "c", "column 4": "d"},
	}, rows)
	require.NoError(t, os.WriteFile(file.Path, []byte("mine"), 0o600))
	require.ErrorContains(t, file.Add(nil), "changed by something else")
}
