package signin

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/sheet"
)

// headings are the names that Chrome, Bitwarden and 1Password give each column, in lower case and letters only.
var headings = map[string][]string{
	"title":    {"name", "title"},
	"url":      {"url", "urls", "loginuri", "website"},
	"username": {"username", "loginusername"},
	"password": {"password", "loginpassword"},
	"totp":     {"logintotp", "otpauth", "totp", "onetimepassword"},
	"archived": {"archived"},
}

var notLetters = regexp.MustCompile(`[^a-z]`)

// A row is one line of an export, by the keys of headings.
type row struct {
	line  int
	cells map[string]string
	// misaligned is set when it does not have the header's number of cells.
	misaligned bool
}

// readExport reads a password manager's CSV, also after a spreadsheet has saved it with another separator or rows above
// the header.
func readExport(data []byte) (rows []row, _ error) {
	table, err := sheet.Read(data, func(header []string) bool { return columnsOf(header) != nil })
	if broken, isBroken := errors.AsType[sheet.BrokenLine](err); isBroken {
		return nil, phrase.New(
			"Line {line} is not valid CSV ({cause}), so nothing was imported. Export the file again.", broken.Line, broken.Cause)
	} else if errors.Is(err, sheet.ErrNotUTF8) {
		return nil, phrase.New(
			"The file is not UTF-8 text, and a guess could change a password. Export it again, or save it as CSV UTF-8.")
	} else if err != nil {
		return nil, phrase.New(
			"No row names a url and a password column. Give the CSV file that Chrome, Bitwarden or 1Password exports.")
	}
	columns := columnsOf(table.Header)
	for _, read := range table.Rows {
		one := row{line: read.Line, cells: map[string]string{}, misaligned: read.Overfull}
		for key, at := range columns {
			one.cells[key] = read.Cells[at]
		}
		rows = append(rows, one)
	}
	return rows, nil
}

// columnsOf is nil for a row that is not a header.
func columnsOf(header []string) map[string]int {
	columns := map[string]int{}
	for at, cell := range slices.Backward(header) {
		for key, names := range headings {
			if slices.Contains(names, notLetters.ReplaceAllString(strings.ToLower(cell), "")) {
				columns[key] = at
			}
		}
	}
	_, hasURL := columns["url"]
	if _, hasPassword := columns["password"]; !hasURL || !hasPassword {
		return nil
	}
	return columns
}
