package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/flows/scripting"
	"pillion/backend/internal/tab/action"
)

const (
	// endPage is how much of the page a script's reply shows, and stopPage how much after a failure.
	endPage  = 2500
	stopPage = 3500
	// sentListed is how many of the last steps a failure lists.
	sentListed = 8
)

var snapshotLine = regexp.MustCompile(`\[e\d+\] \w`)

type runArgs struct {
	Code   string         `json:"code" doc:"Body of an async function with page, params and console"`
	Params map[string]any `json:"params"`
	Stop   bool           `json:"stop" doc:"End a script that is still running"`
	Brevity
	Common
}

// Each of its steps passes the gate by itself.
func (runArgs) onlyReads() bool { return true }

var runTool = define("browser_run", acts,
	`Do a whole job in one call: a script in a subset of Playwright's API, with every step checked. `+
		`Use it for loops, conditions or several pages; browser_act for a few known steps; browser_flow for a saved job. `+
		`Locators are strict, and actions wait for their effects. Also page.ref("e7"), page.snapshot({query}), `+
		`page.extract({next}), locator.fillSecret("site.password"), page.askUser(message). `+
		`Returns the result, logs, warnings and what changed. After "still running", call with no code.`,
	runScript)

func runScript(c *call, args runArgs) error {
	c.Listing, c.Brief = step.ListIfFailed, args.brief()
	if args.Stop && args.Code != "" {
		return fault.Invalid("stop ends the script that is running, so it takes no code.")
	}
	if args.Params == nil {
		args.Params = map[string]any{}
	}
	params, _ := json.Marshal(args.Params) // It came from JSON.
	run, err := c.scripts.Start(c.Session, args.Code, string(params))
	if err != nil {
		return err
	}
	if args.Stop {
		run.Cancel()
	}
	ended, err := c.awaitWork(run.Ended(), run.Cancel)
	if err != nil {
		return err
	}
	if !ended {
		c.reply.sayf("still running: the script is at line %d. "+
			"Call browser_run with no code to go on waiting, and leave its tab alone.", run.Line())
		if asks := c.Hub.State().Requests; len(asks) > 0 && !c.Hub.Attended() {
			c.reply.say("No viewer is open, so tell the person to run: pillion open")
		}
		return nil
	}
	c.scripts.Told(run)
	return c.reportScript(run.Outcome)
}

func (c *call) reportScript(o scripting.Outcome) (err error) {
	pageRoom := endPage
	switch {
	case o.Stop != nil:
		err, pageRoom = scriptFailure(o), stopPage
		if c.reply.failure, c.Last().Err = err.Error(), err; o.Listed {
			c.Listing = step.ListNever
		}
	case o.Unanswered:
		c.reply.sayf("The script ended after %s, but a write was not answered, so it may not have been carried out.",
			countSteps(len(o.Sent)))
	default:
		c.reply.sayf("The script ran to its end: %s.", countSteps(len(o.Sent)))
	}
	c.sayWithin(c.reply.limit/4, "warnings", stringsOf(o.Warnings))
	room := c.reply.limit - quote.Length(c.reply.text()) - pageRoom
	result := resultText(c.Redactor.Text(o.Result))
	c.sayWithin(max(room/3, room-quote.Length(result)), "logs", logRows(c, o.Logs))
	if room = c.reply.limit - quote.Length(c.reply.text()) - pageRoom; quote.Length(result) > room {
		result = fmt.Sprintf("%s\n… cut at %d of %d characters: return less",
			quote.Head(result, room), room, quote.Length(result))
	}
	c.reply.say(result)
	// A script that gives a snapshot has chosen what of the page to show.
	c.Brief = c.Brief || snapshotLine.MatchString(o.Result+strings.Join(o.Logs, ""))
	if len(o.Sent) > 0 || o.Stop != nil && o.Stop.Op != "" {
		c.showEnd(o.Tab, pageRoom)
	}
	return err
}

// showEnd adds the page, if it can be read. How the script went is more useful than a read error.
func (c *call) showEnd(tab string, room int) {
	if c.TabID = tab; c.Use(control.Read) != nil {
		if c.TabID = ""; c.Control.Current() == nil || c.Use(control.Read) != nil {
			return
		}
	}
	_ = c.showOrDialog(func(ctx context.Context, budget int) (string, error) { return c.Gist(ctx, min(budget, room)) })
}

// resultText writes a text of several lines, such as a snapshot, as lines that no reply's own could be taken for.
func resultText(result string) string {
	var text string
	if json.Unmarshal([]byte(result), &text) == nil && strings.Contains(strings.TrimSpace(text), "\n") {
		return "returned:\n" + quotedLines(strings.TrimRight(text, "\n"))
	} else if result == "" {
		return ""
	}
	return "returned: " + quote.OneLine(result)
}

func quotedLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = "> " + quote.OneLine(line)
	}
	return strings.Join(lines, "\n")
}

func logRows(c *call, logs []string) (rows []string) {
	for _, log := range logs {
		rows = append(rows, strings.Split(quotedLines(c.Redactor.Text(log)), "\n")...)
	}
	return rows
}

func stringsOf(warnings []scripting.Warning) (rows []string) {
	for _, warning := range warnings {
		rows = append(rows, warning.String())
	}
	return rows
}

// sayWithin adds the rows that fit in some room, and counts the rest.
func (c *call) sayWithin(room int, what string, rows []string) {
	for i, row := range rows {
		if room < min(quote.Length(row), minLimit) {
			c.reply.sayf("… and %d more lines of %s", len(rows)-i, what)
			return
		}
		c.reply.say(quote.Cut(row, room))
		room -= quote.Length(row) + 1
	}
}

func countSteps(count int) string {
	if count == 1 {
		return "1 step"
	}
	return fmt.Sprint(count, " steps")
}

// scriptFailure names the line, says what became of its step, and lists the steps that were sent before.
func scriptFailure(o scripting.Outcome) error {
	failure, sent := o.Stop.Failure(), o.Sent
	if o.Stop.Line > 0 {
		failure.What = fmt.Sprintf("Line %d: %s", o.Stop.Line, failure.What)
	}
	own := "No step was under way."
	if last := len(sent) - 1; last >= 0 && sent[last].Record == o.Stop.Record {
		if own, sent = "That step was sent.", sent[:last]; !o.Stop.Input.Done() {
			own = "That step may have been sent."
		}
	} else if o.Stop.Input != action.NotSent {
		own = "That step was sent, and is listed below."
	} else if o.Stop.Op != "" {
		own = "That step was not sent."
	}
	rows := []string{own + " None was sent before it."}
	if len(sent) > 0 {
		rows[0] = fmt.Sprintf("%s Sent before it, and not to be repeated: %s.", own, countSteps(len(sent)))
	}
	if len(sent) > sentListed {
		rows, sent = append(rows, "… the last of them:"), sent[len(sent)-sentListed:]
	}
	for _, one := range sent {
		row := quote.Cut(strings.TrimSpace(summary(one.Record)+" "+navigated(one.Record)), 200)
		if one.Err != nil {
			row += " (" + string(fault.CodeOf(one.Err)) + ")"
		}
		rows = append(rows, fmt.Sprintf("  line %d: %s", one.Line, row))
	}
	failure.Place = strings.Join(rows, "\n")
	return step.Explained(failure.Code, fault.NoAdvice, "%s", strings.TrimPrefix(failureText(failure), string(failure.Code)+": "))
}

func navigated(r *step.Record) string {
	if r.Kind != step.Navigating {
		return ""
	}
	return cmp.Or(r.URL, r.Subject)
}
