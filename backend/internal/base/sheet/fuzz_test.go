package sheet

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func FuzzCells(f *testing.F) {
	f.Add("price", "=1+\"2\",\n\u2028")
	f.Fuzz(func(t *testing.T, heading, cell string) {
		if !utf8.ValidString(heading + " " + cell) {
			return
		}
		columns, rows := Columns([]string{heading, heading}, 2), [][]string{{cell, "next"}}
		var objects []map[string]string
		require.NoError(t, json.Unmarshal(New("rows.json", columns).json(rows), &objects))
		require.Equal(t, []map[string]string{{columns[0]: cell, columns[1]: "next"}}, objects)

		lines, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(New("rows.csv", columns).csv(rows), []byte("\ufeff")))).ReadAll()
		require.NoError(t, err)
		require.Len(t, lines, 2)
		require.Equal(t, "next", lines[1][1])
		require.False(t, len(lines[1][0]) > 1 && strings.ContainsAny(lines[1][0][:1], "=@"))
	})
}
