package flow

import (
	"bytes"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/base/sheet"
)

// The columns of the results that stand before and after the parameters'.
var (
	firstColumns = []string{"key", "line", "result", "message"}
	lastColumns  = []string{"site said", "ended at"}
	rowKey       = regexp.MustCompile(`^r[0-9a-f]{12}-\d+$`)
)

func writeResults(path string, shown []string, entries []RowEntry) error {
	header := slices.Concat(firstColumns, shown, lastColumns)
	return settings.WriteWhole(path, sheet.CSV(header, mapEach(entries, func(e RowEntry) []string {
		values := mapEach(shown, func(name string) string { return e.Values[name] })
		return slices.Concat([]string{e.Key, strconv.Itoa(e.Line), string(e.Result), e.Message}, values, []string{e.Said, e.URL})
	})))
}

// readResults finds the header wherever a sort has left it. Whole is false for a file that was cut short.
func readResults(path string) (entries []RowEntry, whole bool, err error) {
	saved, err := os.ReadFile(path)
	if err != nil {
		return nil, false, err
	}
	isHeader := func(cells []string) bool {
		return slices.Equal(cells[:min(len(cells), len(firstColumns))], firstColumns)
	}
	table, err := sheet.Read(saved, func(cells []string) bool {
		return isHeader(cells) || len(cells) >= len(firstColumns) && rowKey.MatchString(cells[0])
	})
	lines, header := [][]string{table.Header}, []string(nil)
	whole = bytes.HasSuffix(bytes.TrimRight(saved, "\x00"), []byte("\n")) || len(table.Rows) == 0 ||
		!table.Rows[len(table.Rows)-1].Short
	for _, row := range table.Rows {
		lines = append(lines, row.Cells)
	}
	if at := slices.IndexFunc(lines, isHeader); at >= 0 {
		header = lines[at]
	}
	for _, cells := range lines {
		if len(cells) < len(firstColumns) || !rowKey.MatchString(cells[0]) {
			continue
		}
		result := Result(strings.ToLower(strings.TrimSpace(cells[2])))
		entry := RowEntry{Key: cells[0], Result: result, Message: cells[3], Values: Values{}}
		entry.Line, _ = strconv.Atoi(cells[1]) // It is only shown.
		for i := len(firstColumns); i < min(len(header), len(cells)); i++ {
			entry.Values[header[i]] = cells[i]
		}
		entry.Said, entry.URL = entry.Values[lastColumns[0]], entry.Values[lastColumns[1]]
		entries = append(entries, entry)
	}
	return entries, whole, err
}
