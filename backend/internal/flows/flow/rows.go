package flow

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/base/sheet"
)

const maxRowProblems = 10

var (
	totalWord = regexp.MustCompile(`(?i)^\s*((sub|grand )?totals?|sum|summe|合计|总计|小计)\s*[:：]?\s*$`)
	number    = regexp.MustCompile(`^-?\d[\d.,]*$`)
)

// Row is one run of a batch.
type Row struct {
	Line   int
	Values Values
	// Key is the same for this row after the file has been sorted or added to.
	Key string
	// cells has each column that is no secret, by the letters of its name.
	cells map[string]string
}

// Rows reads a CSV file whose header names the parameters that fixed does not give, and checks every row.
func (f Flow) Rows(data []byte, fixed Values, check Checker) (rows []Row, err error) {
	var columns map[string]int
	table, err := sheet.Read(data, func(header []string) bool {
		columns = f.columnsOf(header)
		return len(columns) > 0
	})
	switch {
	case errors.Is(err, sheet.ErrNoHeader):
		return nil, fmt.Errorf("no row names a parameter of the flow. %s", f.takes())
	case err != nil:
		return nil, err
	case len(table.Rows) == 0:
		return nil, errors.New("there is no row below the header")
	}
	shared, err := f.sharedBy(table.Header, columns, fixed)
	if err != nil {
		return nil, err
	}
	shown := map[string]int{}
	for at, header := range table.Header {
		name, isParam := f.paramLike(strings.TrimSpace(header))
		if letters := pattern.LettersOf(header); letters != "" && (!isParam || f.Params[name] != "") {
			shown[letters] = at
		}
	}
	var problems []string
	seen := map[string]int{}
	for _, read := range table.Rows {
		row := Row{Line: read.Line, Values: maps.Clone(shared)}
		for name, column := range columns {
			row.Values[name] = strings.TrimSpace(read.Cells[column])
		}
		row.cells = map[string]string{}
		for letters, at := range shown {
			row.cells[letters] = read.Cells[at]
		}
		if err := f.checkRow(read, row.Values, check); err != nil {
			problems = append(problems, fmt.Sprintf("line %d: %s", read.Line, fault.MessageOf(err)))
		}
		// Equal rows are separate jobs.
		row.Key = f.digest(row.Values)
		seen[row.Key]++
		row.Key += fmt.Sprint("-", seen[row.Key])
		rows = append(rows, row)
	}
	if more := len(problems) - maxRowProblems; more > 0 {
		problems = append(problems[:maxRowProblems], fmt.Sprintf("and %d more", more))
	}
	if problems != nil {
		return nil, fmt.Errorf("no row was run. Correct these:\n%s", strings.Join(problems, "\n"))
	}
	return rows, nil
}

func (f Flow) columnsOf(header []string) map[string]int {
	columns := map[string]int{}
	for at, cell := range header {
		// Read with the wrong separator, a header is one cell.
		if name, known := f.paramLike(strings.TrimSpace(cell)); known && !strings.ContainsAny(strings.TrimSpace(cell), ",;\t|") {
			columns[name] = at
		}
	}
	return columns
}

// sharedBy checks that each parameter comes from exactly one place, and returns the values that every row shares.
func (f Flow) sharedBy(header []string, columns map[string]int, fixed Values) (Values, error) {
	for at, cell := range header {
		if name, known := f.paramLike(strings.TrimSpace(cell)); known && columns[name] != at {
			return nil, fmt.Errorf("two columns give %q. Rename one", name)
		}
	}
	all := Values{}
	maps.Copy(all, fixed)
	for name := range fixed {
		if own, _ := f.paramLike(name); own != "" && slices.Contains(slices.Collect(maps.Keys(columns)), own) {
			return nil, fmt.Errorf("both --set and a column give %q. Leave one out", own)
		}
	}
	for name := range columns {
		all[name] = "1"
	}
	accepted, err := f.Accept(all)
	if err != nil {
		return nil, errors.New(fault.MessageOf(err) + " Give each as a column, or with --set")
	}
	return accepted, nil
}

func (f Flow) checkRow(read sheet.Row, values Values, check Checker) error {
	switch {
	case read.Overfull:
		return errors.New("It has more cells than the header. Put a value that holds the separator in quotes.")
	case read.Short:
		return errors.New("It has fewer cells than the header. Complete it, or delete it.")
	case totalWord.MatchString(cmp.Or(read.Cells...)):
		return errors.New("It looks like a total, and would be run as a job. Delete it.")
	}
	for _, name := range f.Shown() {
		if value := values[name]; number.MatchString(f.Params[name]) && value != "" &&
			!strings.ContainsFunc(value, unicode.IsDigit) {
			return fmt.Errorf("%q was a number when it was recorded, and is %q.", name, value)
		}
	}
	if _, err := f.Accept(values); err != nil {
		return err
	}
	for i, s := range f.Steps {
		if len(s.Uses()) > 0 && !s.Fill(values).EntersNothing() {
			if err := check(s.Fill(values)); err != nil {
				return fmt.Errorf("Step %d could not run: %s", i+1, fault.MessageOf(err))
			}
		}
	}
	return nil
}

// Shown lists the parameters whose values may be recorded. One without an example was typed into a secret field.
func (f Flow) Shown() []string {
	return slices.DeleteFunc(f.Params.Names(), func(name string) bool { return f.Params[name] == "" })
}

// digest starts with a letter, so that a spreadsheet leaves it alone.
func (f Flow) digest(values Values) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", mapEach(f.Shown(), func(name string) string { return values[name] })))
	return fmt.Sprintf("r%x", sum[:6])
}
