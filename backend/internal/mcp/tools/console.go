package tools

import (
	"time"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/formats/stack"
	"pillion/backend/internal/tab/page"
)

const objectsTimeout = 2 * time.Second

type consoleArgs struct {
	Only string `json:"only" enum:"errors|error,|all"`
	Stretch
	Common
}

var consoleTool = define("browser_console", reads,
	"Read the console messages and uncaught errors of all frames and workers, with source-mapped stacks.", listConsole)

func listConsole(c *call, args consoleArgs) error {
	if err := useHistory(c); err != nil {
		return err
	}
	cursor := cursorOf(c, args.Since, c.Tab.State.LastConsole())
	spellOutObjects(c, cursor)
	entries, lost := c.Tab.State.Console(cursor)
	found := listing{
		Stretch: args.Stretch, what: "messages", lost: lost, next: cursor + lost + len(entries), searched: args.Only != "",
	}
	places, done := c.places()
	defer done()
	for _, entry := range entries {
		if (args.Only == "" || entry.Level == "error") && (!args.Current || c.isPresent(entry.Visit)) {
			found.rows = append(found.rows, logRow{entry.Number, entry.Visit, consoleRow(c, places, entry)})
		}
	}
	found.list(c)
	return nil
}

func consoleRow(c *call, places places, entry page.ConsoleEntry) string {
	row := entry.Level + " " + quote.Text(quote.Cut(c.Redactor.Text(entry.Text), maxEntryText))
	if entry.Worker {
		row += " in a worker"
	}
	if entry.Level != "error" && entry.Level != "warning" {
		return row
	}
	switch frames := places.sources(entry.Visit, entry.Stack); {
	case len(frames) > 0 && entry.Level == "error":
		row += " at " + places.stack(frames)
	case len(frames) > 0:
		row += " at " + places.name(stack.Own(frames))
	case entry.URL != "":
		row += " at " + places.name(stack.Frame{URL: entry.URL, Line: int(entry.Line)})
	}
	return row
}

// spellOutObjects is best-effort with a short timeout: the history must also work for a page that
// is hung or shows a dialog.
func spellOutObjects(c *call, since int) {
	ctx, done := c.briefly(objectsTimeout)
	defer done()
	c.Page.Console.SpellOutObjects(ctx, since)
}
