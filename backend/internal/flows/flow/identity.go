package flow

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/base/quote"
)

var spareZeros = regexp.MustCompile(`^(-?)0*(\d+?)(?:[.,]0*|([.,]\d*?[1-9])0*)?$`)

// cellDigest is the same for a cell after a spreadsheet has dropped its zeros, or a person has corrected its case.
func cellDigest(cell string) string {
	if cell = strings.ToLower(quote.Squeeze(cell)); cell == "" {
		return ""
	}
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(spareZeros.ReplaceAllString(strings.TrimPrefix(cell, "'"), "$1$2$3"))))
}

// digestOf is empty if the row had no such column.
func (e RowEntry) digestOf(column string) string {
	for name, value := range e.Values {
		if e.Columns == nil && pattern.LettersOf(name) == column {
			return cellDigest(value)
		}
	}
	return e.Columns[column]
}

func (l *Ledger) entryFor(row Row) RowEntry {
	entry := RowEntry{Key: row.Key, Line: row.Line, Values: Values{}, Columns: map[string]string{}}
	var secrets []string
	for _, name := range row.Values.Names() {
		if slices.Contains(l.shown, name) {
			entry.Values[name] = row.Values[name]
		} else {
			secrets = append(secrets, row.Values[name])
		}
	}
	if secrets != nil {
		// It is enough to notice a change, and too short to single a password out of many.
		entry.Secret = fmt.Sprintf("%.3x", sha256.Sum256(fmt.Appendf(nil, "%s%q", l.stored.Salt, secrets)))
	}
	for column, cell := range row.cells {
		entry.Columns[column] = cellDigest(cell)
	}
	return entry
}

// keyColumnOf checks the column that tells rows apart. With none given it is the earlier run's, if the file still has that.
func (l *Ledger) keyColumnOf(rows []Row, given string) (string, error) {
	column := pattern.LettersOf(given)
	if given == "" {
		column = l.stored.KeyColumn
	}
	if _, has := rows[0].cells[column]; !has && given == "" {
		return "", nil
	} else if !has {
		return "", fmt.Errorf("--key must name a column that is no secret. The file has: %s",
			strings.Join(slices.Sorted(maps.Keys(rows[0].cells)), ", "))
	}
	lines := map[string]int{}
	for _, row := range rows {
		digest := cellDigest(row.cells[column])
		if digest == "" {
			return "", fmt.Errorf("line %d has nothing in the key column %q, so nothing was sent. Fill it in", row.Line, column)
		} else if other, twice := lines[digest]; twice {
			return "", fmt.Errorf("lines %d and %d are equal in the key column %q, so nothing was sent. "+
				"Correct one, or give --key another column", other, row.Line, column)
		}
		lines[digest] = row.Line
	}
	return column, nil
}
