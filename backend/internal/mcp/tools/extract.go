package tools

import (
	"fmt"
	"regexp"
	"strings"

	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/base/sheet"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/script"
	"pillion/backend/internal/tab/snapshot"
)

const (
	// sampleRows are shown of what is saved; without a file, as many as fit.
	sampleRows = 3
	maxFields  = 100
)

type extractArgs struct {
	Ref      string   `json:"ref"`
	Selector string   `json:"selector" doc:"A table, a list or its items. Default: the page's main one"`
	Fields   []string `json:"fields" doc:"\"name=selector\" or \"name=selector@attribute\", within each row"`
	Next     string   `json:"next" is:"words" doc:"Name of the next-page or load-more control; \"2\" for numbered pages; or \"scroll\""`
	Key      string   `json:"key" is:"words" doc:"Column that tells rows apart"`
	MaxRows  int      `json:"maxRows"`
	Path     string   `json:"path" doc:"New .csv or .json file"`
	Common
}

var extractTool = define("browser_extract", acts,
	"Get the rows of a table, grid or list of cards, through all its pages. Says whether that is all.", extract)

// An @ within brackets or quotes belongs to the selector.
var fieldForm = regexp.MustCompile(`(?s)^([^=]+)=(.*?)(?:@([\w:-]+))?$`)

func (a extractArgs) parse() (asked step.Extraction, err error) {
	asked = step.Extraction{
		Ref: snapshot.CleanRef(a.Ref), Selector: a.Selector, Next: strings.TrimSpace(a.Next), MaxRows: max(a.MaxRows, 0),
		Key: strings.TrimSpace(a.Key), Path: strings.TrimSpace(a.Path),
	}
	if asked.Ref == action.PageRef {
		asked.Ref = ""
	}
	if strings.EqualFold(asked.Next, step.Scroll) {
		asked.Next = step.Scroll
	}
	switch {
	case asked.Ref != "" && a.Selector != "":
		return asked, fault.Invalid("Give ref or selector, and not both.")
	case a.Path != "" && !sheet.Knows(strings.TrimSpace(a.Path)):
		return asked, fault.Invalid("path must end in .csv or .json, and is %s.", quote.Value(a.Path))
	case len(a.Fields) > maxFields:
		return asked, fault.Invalid("A row has at most %d fields.", maxFields)
	}
	for _, field := range a.Fields {
		parts := fieldForm.FindStringSubmatch(strings.TrimSpace(field))
		if parts == nil {
			return asked, fault.Invalid(`The field %s has no name. Write it as "price=.amount" or "link=a@href".`,
				quote.Value(field))
		}
		asked.Names = append(asked.Names, strings.TrimSpace(parts[1]))
		asked.Fields = append(asked.Fields, script.RowField{Selector: strings.TrimSpace(parts[2]), Attribute: parts[3]})
	}
	return asked, nil
}

// collector receives an extraction's rows. It writes them to the file, and keeps the first ones for the reply.
type collector struct {
	*call
	path    string
	columns []string
	file    *sheet.File
	sample  []string
	room    int
	masked  int
	leftOut bool
}

func extract(c *call, args extractArgs) error {
	asked, err := args.parse()
	if err != nil {
		return err
	}
	if look, err := c.BeginExtracting(asked); err != nil {
		return c.report(look, err)
	}
	if c.Page.ShowsPDF() {
		return extractFromPDF(c, args.Path, asked)
	}
	c.RecordTarget(asked.Ref)
	rows := &collector{call: c, path: args.Path, columns: asked.Names, room: c.reply.limit}
	got, err := c.Extract(asked, rows.take)
	if got.Pages == 0 {
		return err
	}
	if c.Ctx.Err() == nil {
		c.reply.say(c.header())
	}
	verdict := verdictOn(got, asked, err)
	rows.report(got, asked, verdict.words)
	// A script that gives no next may be turning the pages itself.
	if verdict.lacks && (c.value == nil || got.Ended != step.OnePage) {
		c.Last().After.Missing = verdict.words
	}
	return err
}

func (r *collector) take(progress *step.Extracted, rows [][]string) error {
	if r.sample == nil {
		if err := r.start(progress, rows); err != nil {
			return err
		}
	}
	for _, row := range rows {
		for i, cell := range row {
			cell, smuggled := quote.Visible(cell)
			r.leftOut = r.leftOut || smuggled
			if row[i] = r.Redactor.Cell(r.columns[min(i, len(r.columns)-1)], cell); row[i] != cell || cell == redact.Mask {
				r.masked++
			}
		}
		if r.room > 0 && (r.file == nil || len(r.sample) < sampleRows) {
			r.sample = append(r.sample, listOf(row, r.file != nil))
			r.room -= quote.Length(r.sample[len(r.sample)-1])
		}
	}
	if r.value != nil {
		r.value.takeRows(r.columns, rows)
	} else if r.file != nil {
		r.NoteRead(fmt.Sprint(rows)) // The file may be uploaded.
	}
	if r.file == nil {
		return nil
	}
	if err := r.file.Add(rows); err != nil {
		return unwritable(r.file, err)
	}
	return nil
}

func unwritable(file *sheet.File, err error) error {
	return fault.New(fault.NotAllowed, "%s could not be written (%v). Call again with another path.", file.Path, err)
}

// start names the columns, and makes the file unless it is the one that an earlier call left unfinished.
func (r *collector) start(progress *step.Extracted, rows [][]string) error {
	width := 1
	for _, row := range rows {
		width = max(width, len(row))
	}
	if r.columns == nil {
		for _, heading := range progress.Headings {
			r.columns = append(r.columns, r.Redactor.Text(heading))
		}
	}
	r.columns, r.sample = sheet.Columns(r.columns, width), []string{}
	if r.path == "" {
		return nil
	}
	// A file that has been deleted since is made again.
	if path, err := r.Files().ForReading(r.path); err == nil && progress.File != nil && progress.File.Path == path {
		if r.file = progress.File; progress.Rows == 0 {
			if err := r.file.Clear(r.columns); err != nil {
				return unwritable(r.file, err)
			}
		}
		return nil
	}
	path, err := r.Save(r.path, nil)
	if err == nil {
		r.file = sheet.New(path, r.columns)
		progress.File = r.file
	}
	return err
}

func listOf(cells []string, cut bool) string {
	quoted := make([]string, len(cells))
	for i, cell := range cells {
		if cut {
			cell = quote.Cut(cell, 80)
		}
		quoted[i] = quote.Text(cell)
	}
	return "[" + strings.Join(quoted, ",") + "]"
}

func (r *collector) report(got *step.Extracted, asked step.Extraction, verdict string) {
	count := fmt.Sprintf("%d rows", got.Rows)
	if got.Pages > 1 && asked.Next != step.Scroll {
		count += fmt.Sprintf(" from %d pages", got.Pages)
	}
	if got.Earlier > 0 {
		count += fmt.Sprintf(", %d of them in this call", got.Rows-got.Earlier)
	}
	r.reply.say(count + ". " + verdict)
	if got.Repeated > 0 {
		r.reply.sayf("%d row(s) were left out, because their key had come on an earlier page.", got.Repeated)
	}
	if got.CellsUndrawn {
		r.reply.say("The grid did not draw some of its columns or cells, and those are missing.")
	}
	if r.leftOut || got.LeftOut {
		r.reply.say(snapshot.LeftOutNote)
	}
	r.describe(got)
}

// describe says what was saved, and shows the columns and the first rows.
func (r *collector) describe(got *step.Extracted) {
	if file := r.file; file != nil {
		r.reply.sayf("Saved %d rows to %s", file.Rows, file.Path)
		r.reply.say(maskedNote(r.masked))
		if file.Escaped > 0 {
			r.reply.sayf("%d cell(s) would have been formulas, and got a leading apostrophe.", file.Escaped)
		}
		if file.Fragile > 0 {
			r.reply.sayf("%d cell(s) are numbers with a leading zero or over 15 digits. The file has them whole; "+
				"a spreadsheet keeps them only if they are imported as text.", file.Fragile)
		}
	}
	if r.value != nil {
		r.value.takeRows(nil, nil) // A resumed call may have had none.
		r.value.notes = r.reply.rows[1:]
		return
	}
	if r.sample == nil {
		return
	}
	r.reply.say("columns: " + listOf(r.columns, true))
	if left := got.Rows - got.Earlier - r.reply.listWithin(r.sample, ""); left > 0 && r.file == nil {
		r.reply.sayf("… and %d more rows, which were not kept: start from the first page again, with path", left)
	}
}
