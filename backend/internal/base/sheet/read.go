package sheet

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The reasons why a file cannot be read at all.
var (
	ErrNotUTF8  = errors.New("the file is not UTF-8 text, and a guess could change its values. Save it as CSV UTF-8")
	ErrNoHeader = errors.New("no row is the header")
)

// Table is a CSV file's header, and the rows below it that are not empty.
type Table struct {
	Header []string
	Rows   []Row
}

// Row has as many cells as the header.
type Row struct {
	Line  int
	Cells []string
	// Overfull is set when it had more, as when a separator has split a value, and Short when it had fewer.
	Overfull, Short bool
}

// BrokenLine is a line that is not valid CSV.
type BrokenLine struct {
	Line  int
	Cause error
}

func (b BrokenLine) Error() string {
	return fmt.Sprintf("line %d is not valid CSV (%v)", b.Line, b.Cause)
}

// Read reads CSV as spreadsheets save it: with any of their separators, and perhaps with rows above the header.
func Read(data []byte, isHeader func(cells []string) bool) (Table, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(text) {
		return Table{}, ErrNotUTF8
	}
	content := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))
	offset, above := 0, 0
	for line := range strings.Lines(content) {
		for _, separator := range ",;\t|" {
			if header, err := readerOf(line, separator).Read(); err == nil && isHeader(header) {
				return readRows(readerOf(content[offset:], separator), above)
			}
		}
		offset, above = offset+len(line), above+1
	}
	return Table{}, ErrNoHeader
}

func readerOf(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord = separator, -1
	return reader
}

func readRows(reader *csv.Reader, linesAbove int) (table Table, _ error) {
	table.Header, _ = reader.Read() // It has been read once already.
	for width := len(table.Header); ; {
		cells, err := reader.Read()
		if broken, isBroken := errors.AsType[*csv.ParseError](err); isBroken {
			return table, BrokenLine{linesAbove + broken.StartLine, broken.Err}
		} else if errors.Is(err, io.EOF) {
			return table, nil
		}
		if strings.TrimSpace(strings.Join(cells, "")) == "" || slices.Equal(cells, table.Header) {
			continue
		}
		line, _ := reader.FieldPos(0)
		row := Row{
			Line: linesAbove + line, Cells: make([]string, width), Short: len(cells) < width,
			Overfull: strings.Join(cells[min(width, len(cells)):], "") != "",
		}
		copy(row.Cells, cells)
		table.Rows = append(table.Rows, row)
	}
}

// CSV is the whole of a file, as File would write it.
func CSV(columns []string, rows [][]string) []byte { return New("", columns).csv(rows) }
