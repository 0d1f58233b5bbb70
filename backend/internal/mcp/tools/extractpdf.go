package tools

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/formats/layout"
	"pillion/backend/internal/formats/pdf"
)

// fewListed is how many other tables, lines or numbers a note names.
const fewListed = 5

var tableNumber = regexp.MustCompile(`(?i)^\s*(?:table)?\s*(\d*)\s*$`)

// pdfTables is what was found in the pages that were read of a PDF.
type pdfTables struct {
	*call
	pages  []pdf.Page
	total  int
	tables []*layout.Table
}

func extractFromPDF(c *call, path string, asked step.Extraction) (err error) {
	selector := tableNumber.FindStringSubmatch(asked.Selector)
	if selector == nil || asked.Ref != "" || len(asked.Fields) > 0 {
		return fault.Invalid(`A PDF has no elements for ref, fields or a CSS selector. Leave them out for its largest table, ` +
			`or give a table's number as selector, such as "2".`)
	}
	found := pdfTables{call: c}
	if found.pages, found.total, err = c.PDFPages(); err != nil {
		return err
	}
	var arranged []*layout.Page
	for _, page := range found.pages {
		arranged = append(arranged, page.Page)
	}
	found.tables = layout.Tables(arranged)
	table, err := found.choose(selector[1])
	if err != nil {
		return err
	}
	got := &step.Extracted{Headings: table.Headings, Rows: len(table.Rows)}
	if asked.MaxRows > 0 {
		got.Rows = min(got.Rows, asked.MaxRows)
	}
	for _, row := range table.Rows[:got.Rows] {
		pdf.MaskRow(row, c.Redactor.Text)
	}
	rows := &collector{call: c, path: path, room: c.reply.limit}
	if err := rows.take(got, table.Rows[:got.Rows]); err != nil {
		return err
	}
	c.reply.say(c.header())
	found.report(table, got.Rows)
	rows.describe(got)
	return nil
}

func (f pdfTables) choose(number string) (*layout.Table, error) {
	if len(f.tables) == 0 {
		return nil, fault.New(fault.TargetNotFound, "%s", strings.TrimSpace(
			"No text of the PDF stands in rows and columns. Read it with browser_snapshot. "+f.unread(1, f.total)))
	}
	if number == "" {
		return slices.MaxFunc(f.tables, func(a, b *layout.Table) int {
			return len(a.Rows)*len(a.Rows[0]) - len(b.Rows)*len(b.Rows[0])
		}), nil
	}
	n, _ := strconv.Atoi(number)
	if n < 1 || n > len(f.tables) {
		return nil, fault.New(fault.TargetNotFound, "The PDF has %d table(s), so none is number %s.", len(f.tables), number)
	}
	return f.tables[n-1], nil
}

// report never says "That is all": a PDF marks neither a table's cells nor its end.
func (f pdfTables) report(table *layout.Table, taken int) {
	count := fmt.Sprintf("%d rows", taken)
	if taken < len(table.Rows) {
		count = fmt.Sprintf("The first %d of %d rows", taken, len(table.Rows))
	}
	f.reply.sayf("%s from %s of %d. A PDF marks no cells, so they were told apart by where the text stands.",
		count, pagesOf(table), f.total)
	// Only a page next to the table's own could have more of it.
	if unread := f.unread(table.First-1, table.Last+1); unread != "" {
		f.Last().After.Missing = "That may not be all. " + unread
		f.reply.say(f.Last().After.Missing)
	} else {
		f.reply.say(f.unread(1, f.total))
	}
	if len(table.Guessed) > 0 {
		f.reply.sayf("Check row %s: each has a line that may be a row of its own.", someNumbers(table.Guessed))
	}
	if len(table.Crossing) > 0 {
		f.reply.sayf("Check row %s: each has text across several columns, which is in the first.", someNumbers(table.Crossing))
	}
	if len(table.Resumed) > 0 {
		f.reply.sayf("Check row %s: other text comes before it, so it may start another table with the same headings.",
			someNumbers(table.Resumed))
	}
	var strays []string
	for index := table.First - 1; index <= min(table.Last, len(f.pages)-1); index++ {
		for _, text := range f.pages[index].Strays() {
			strays = append(strays, fmt.Sprintf("page %d %s", index+1, quote.Text(f.Redactor.Label(text))))
		}
	}
	if len(strays) > 0 {
		f.reply.say("Lines with gaps that were not taken as rows: " + someOf(strays, ", "))
	}
	f.sayOthers(table)
}

// unread names the pages from first to last that gave no text.
func (f pdfTables) unread(first, last int) string {
	var notes []string
	var textless []int
	for number := max(first, 1); number <= min(last, len(f.pages)); number++ {
		if f.pages[number-1].IsEmpty() {
			textless = append(textless, number)
		}
	}
	if len(textless) > 0 {
		notes = append(notes, fmt.Sprintf("Page %s gave no text, as a scan does.", someNumbers(textless)))
	}
	if len(f.pages) < min(last, f.total) {
		notes = append(notes,
			fmt.Sprintf("The call's time ran out after page %d; call again at once to read further.", len(f.pages)))
	}
	return strings.Join(notes, " ")
}

// sayOthers lists the nearest tables first, since one of them may be a part of this one that was not recognized.
func (f pdfTables) sayOthers(table *layout.Table) {
	own := slices.Index(f.tables, table)
	var others []string
	for distance := 1; distance < len(f.tables); distance++ {
		for _, at := range []int{own - distance, own + distance} {
			if at < 0 || at >= len(f.tables) {
				continue
			}
			other := f.tables[at]
			top := other.Headings
			if top == nil {
				top = other.Rows[0]
			}
			others = append(others, fmt.Sprintf("%d: %s, %d rows, %s", at+1, pagesOf(other), len(other.Rows),
				quote.Text(f.Redactor.Label(strings.Join(top, " | ")))))
		}
	}
	if len(others) > 0 {
		f.reply.sayf("This is table %d of %d. For another, give its number as selector:", own+1, len(f.tables))
		f.reply.say(someOf(others, "\n"))
	}
}

func pagesOf(table *layout.Table) string {
	if table.First == table.Last {
		return fmt.Sprint("page ", table.First)
	}
	return fmt.Sprintf("pages %d to %d", table.First, table.Last)
}

func someNumbers(numbers []int) string {
	texts := make([]string, len(numbers))
	for i, number := range numbers {
		texts[i] = strconv.Itoa(number)
	}
	return someOf(texts, ", ")
}

func someOf(all []string, separator string) string {
	if len(all) <= fewListed {
		return strings.Join(all, separator)
	}
	return fmt.Sprintf("%s%sand %d more", strings.Join(all[:fewListed], separator), separator, len(all)-fewListed)
}
