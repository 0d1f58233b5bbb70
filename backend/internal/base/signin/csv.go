package signin

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"

	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/sheet"
)

// headings are the names that password managers give each column, in lower case and without punctuation.
var headings = map[string][]string{
	"title":        {"name", "title", "account"},
	"url":          {"url", "website"},
	"urls":         {"urls", "loginuri"},
	"autofillUrls": {"autofillurls"},
	"username":     {"username", "loginusername", "loginname"},
	"username2":    {"username2"},
	"username3":    {"username3"},
	"email":        {"email"},
	"password":     {"password", "loginpassword"},
	"totp":         {"logintotp", "otpauth", "totp", "onetimepassword", "otpurl", "otpsecret"},
	"archived":     {"archived"},
	"archivedDate": {"archiveddate"},
	"reprompt":     {"reprompt"},
	"group":        {"group"},
}

var punctuation = regexp.MustCompile(`[^a-z0-9]`)

// A row is one line of an export, by the keys of headings.
type row struct {
	line  int
	cells map[string]string
	// misaligned is set when it does not have the header's number of cells.
	misaligned bool
}

func (r row) trimmed(key string) string { return strings.TrimSpace(r.cells[key]) }

// readExport reads a password manager's CSV, also after a spreadsheet has saved it with another separator or rows above
// the header.
func readExport(data []byte) (rows []row, _ error) {
	table, err := sheet.Read(standardQuotes(data), func(header []string) bool { return columnsOf(header) != nil })
	if broken, isBroken := errors.AsType[sheet.BrokenLine](err); isBroken {
		return nil, phrase.New(
			"Line {line} is not valid CSV ({cause}), so nothing was imported. Export the file again.", broken.Line, broken.Cause)
	} else if errors.Is(err, sheet.ErrNotUTF8) {
		return nil, phrase.New(
			"The file is not UTF-8 text, and a guess could change a password. Export it again, or save it as CSV UTF-8.")
	} else if err != nil {
		return nil, phrase.New("No row names a url and a password column. Give the CSV file that your password manager exports.")
	}
	columns := columnsOf(table.Header)
	isKeePass1 := hasHeadings(table.Header, "account", "loginname", "website", "comments")
	for _, read := range table.Rows {
		one := row{line: read.Line, cells: map[string]string{}, misaligned: read.Overfull}
		for key, at := range columns {
			if one.cells[key] = read.Cells[at]; isKeePass1 {
				one.cells[key] = strings.ReplaceAll(read.Cells[at], `\\`, `\`)
			}
		}
		rows = append(rows, one)
	}
	return rows, nil
}

// standardQuotes rewrites KeePass 1's \" as CSV's "". Its \\ is undone in each cell, since that survives a spreadsheet.
func standardQuotes(data []byte) []byte {
	if !bytes.HasPrefix(bytes.TrimPrefix(data, []byte("\ufeff")), []byte(`"Account","Login Name",`)) {
		return data
	}
	return []byte(strings.NewReplacer(`\\`, `\\`, `\"`, `""`).Replace(string(data)))
}

// columnsOf is nil for a row that is not a header.
func columnsOf(header []string) map[string]int {
	columns := map[string]int{}
	for at, cell := range slices.Backward(header) {
		name := headingOf(cell)
		for key, names := range headings {
			if slices.Contains(names, name) {
				columns[key] = at
			}
		}
	}
	at, hasOne := columns["url"]
	_, hasList := columns["urls"]
	if _, hasPassword := columns["password"]; !hasOne && !hasList || !hasPassword {
		return nil
	}
	// Proton Pass has a list under the heading at which others have one address.
	if hasOne && hasHeadings(header, "type", "createtime", "modifytime") {
		columns["urls"] = at
		delete(columns, "url")
	}
	return columns
}

func headingOf(cell string) string { return punctuation.ReplaceAllString(strings.ToLower(cell), "") }

func hasHeadings(header []string, names ...string) bool {
	for _, name := range names {
		if !slices.ContainsFunc(header, func(cell string) bool { return headingOf(cell) == name }) {
			return false
		}
	}
	return true
}
