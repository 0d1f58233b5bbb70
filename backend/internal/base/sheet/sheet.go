// Package sheet writes rows to a CSV or JSON file as they come.
package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pillion/backend/internal/base/quote"
)

// File is a file of rows. It is whole after each Add.
type File struct {
	Path string
	// Escaped counts the cells that got an apostrophe, and Fragile those that a spreadsheet would change on opening.
	Escaped, Fragile int
	Rows             int

	columns []string
	isJSON  bool
	size    int64
}

// Knows reports whether a path has the extension of a format that File writes.
func Knows(path string) bool {
	return slices.Contains([]string{".csv", ".json"}, strings.ToLower(filepath.Ext(path)))
}

// New starts an empty file that exists already.
func New(path string, columns []string) *File {
	return &File{Path: path, columns: columns, isJSON: strings.EqualFold(filepath.Ext(path), ".json")}
}

// Columns gives every column a name of its own.
func Columns(headings []string, width int) []string {
	columns := make([]string, max(width, len(headings)))
	copy(columns, headings)
	for i, name := range columns {
		if name == "" {
			name = fmt.Sprint("column ", i+1)
		}
		columns[i] = name
		for twin := 2; slices.Contains(columns[:i], columns[i]); twin++ {
			columns[i] = fmt.Sprint(name, " ", twin)
		}
	}
	return columns
}

const jsonEnd = "\n]\n"

// open refuses a file that something else has changed since the last write.
func (f *File) open() (*os.File, error) {
	file, err := os.OpenFile(f.Path, os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || info.Size() != f.size {
		return nil, errors.Join(errors.New("it has been changed by something else"), file.Close())
	}
	return file, nil
}

// Clear empties the file, to begin again.
func (f *File) Clear(columns []string) error {
	file, err := f.open()
	if err != nil {
		return err
	}
	*f = *New(f.Path, columns)
	return errors.Join(file.Truncate(0), file.Close())
}

// Add appends rows.
func (f *File) Add(rows [][]string) error {
	file, err := f.open()
	if err != nil {
		return err
	}
	at, text := f.size, f.csv
	if f.isJSON {
		at, text = max(f.size-int64(len(jsonEnd)), 0), f.json
	}
	written, err := file.WriteAt(text(rows), at)
	if err = errors.Join(err, file.Close()); err == nil {
		f.size, f.Rows = at+int64(written), f.Rows+len(rows)
	}
	return err
}

func (f *File) json(rows [][]string) []byte {
	var text bytes.Buffer
	if f.size == 0 {
		text.WriteString("[")
	}
	for i, row := range rows {
		if f.Rows+i > 0 {
			text.WriteString(",")
		}
		members := make([]string, max(len(row), len(f.columns)))
		if len(members) > len(f.columns) {
			f.columns = Columns(f.columns, len(members))
		}
		for column, name := range f.columns {
			members[column] = quote.Text(name) + ":" + quote.Text(cellOf(row, column))
		}
		text.WriteString("\n{" + strings.Join(members, ",") + "}")
	}
	return append(text.Bytes(), jsonEnd...)
}

func cellOf(row []string, column int) string {
	if column < len(row) {
		return row[column]
	}
	return ""
}

func (f *File) csv(rows [][]string) []byte {
	var text bytes.Buffer
	if f.size == 0 {
		// Without this mark, Excel reads the file in the system's old code page.
		text.WriteString("\ufeff")
		rows = slices.Concat([][]string{f.columns}, rows)
	}
	lines := csv.NewWriter(&text)
	lines.UseCRLF = true
	for _, row := range rows {
		cells := make([]string, max(len(row), len(f.columns)))
		for column, cell := range row {
			cells[column] = f.harmless(cell)
		}
		_ = lines.Write(cells) // Writing to a buffer cannot fail.
	}
	lines.Flush()
	return text.Bytes()
}

var (
	signedNumber = regexp.MustCompile(`^[-+]\p{Sc}?(\d[\d,.]*|[.,]\d+)([eE][-+]?\d+)? ?[%\p{Sc}]?$`)
	// A spreadsheet keeps 15 digits of a number, and no leading zeros.
	fragileNumber = regexp.MustCompile(`^(0\d+|\d{16,})$`)
)

// harmless keeps a spreadsheet from running a cell as a formula.
func (f *File) harmless(cell string) string {
	if fragileNumber.MatchString(cell) {
		f.Fragile++
	}
	if start := strings.TrimLeft(cell, " \t\r\n"); len(start) < 2 || !strings.ContainsAny(start[:1], "=+-@") ||
		signedNumber.MatchString(start) {
		return cell
	}
	f.Escaped++
	return "'" + cell
}
