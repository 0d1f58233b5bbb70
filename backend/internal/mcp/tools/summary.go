package tools

import (
	"fmt"
	"strings"

	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/effects"
	"pillion/backend/internal/tab/snapshot"
)

// findings has the wording for each kind of finding; a * stands for its value.
var findings = [action.FindingKinds]string{
	action.Now:           "now *",
	action.Already:       "it was already *",
	action.Reformatted:   "the page wrote it as *",
	action.Document:      "its whole text was read back and matches: *",
	action.FilledSecret:  "filled",
	action.RepeatedCode:  "filled; this code was given before, so if the site refuses it, fill the next one in *",
	action.PastedAtCaret: "the editor took the text at its caret; its whole text is unchecked",
	action.TypedInTerminal: "the terminal got the keys; " +
		"what its program made of them is unchecked (to read it, give it as scope)",
	action.Selected:       "selected *",
	action.IsVisible:      "it is visible",
	action.Unchecked:      "the result is unchecked",
	action.Replaced:       "it then left the page, so its new state could not be verified",
	action.Redrawn:        "the page drew it anew, and it now holds *",
	action.FocusMovedOn:   "the focus moved on while typing; this field holds *",
	action.Consumed:       "the page took the text out of the field, which now holds *",
	action.HasFocus:       "it has the focus",
	action.NoFieldFocused: "no text field has the focus, so the text went to the page as key presses",
	action.AsksForFiles:   "it asks for files, so use op upload on it",
	action.ReceivedFiles:  "the page received *",
	action.ClickedOption:  "clicked *; what it holds now is unchecked",
	action.Dropped:        "dropped *",
	action.AnsweredDialog: "* dialog",
	action.InView:         "it is in view",
	action.ScrolledTo:     "now at *",
	action.AtScrollEnd:    "did not move, it is already at that end: *",
	action.TurnedWheel:    "nothing scrolls that way here, so the wheel was turned over it",
}

var stops = map[step.Stop]string{
	step.TabClosed: "the tab closed", step.DialogOpened: "a dialog opened", step.Navigated: "the page navigated",
	step.TabOpened: "a new tab opened",
}

// summaries gives a line for each action that was done.
func summaries(records []*step.Record) (rows []string) {
	for _, r := range records {
		if r.Kind == step.Acting && r.Done() {
			rows = append(rows, summary(r))
		}
	}
	return rows
}

func summary(r *step.Record) string {
	text := r.Op
	if target := r.Target; target.Ref != "" {
		text += " " + snapshot.Element{Ref: target.Ref, Line: snapshot.Line{Role: target.Role, Name: target.Name}}.String()
	}
	if r.Secret != "" {
		text += " with " + r.Secret
	}
	if r.Finding.Kind != action.NoFinding {
		text += ": " + strings.Replace(findings[r.Finding.Kind], "*", r.Finding.Value, 1)
	}
	return text
}

// aftermath says what followed the last step.
func aftermath(r *step.Record) (rows []string) {
	after := r.After
	add := func(happened bool, format string, args ...any) {
		if happened {
			rows = append(rows, fmt.Sprintf(format, args...))
		}
	}
	add(after.Stop != step.NoStop, "Stopped after step %d of %d because %s; the rest did not run.",
		r.Number, r.Of, stops[after.Stop])
	add(after.Opened != "", "New tab %s opened from %s, and is your current tab.", after.Opened, r.Tab)
	add(after.Closed != "", "Tab %s closed itself.", after.Closed)
	for _, download := range after.Downloads {
		if download.Running() {
			add(true, "Still %s. Wait for it with browser_files action wait_download.", downloadRow(download))
			break
		}
	}
	if r.Err != nil {
		return rows
	}
	if after.Arrived != nil {
		add(after.Arrived.Status != 0, "HTTP %d", after.Arrived.Status)
	}
	going := after.Unsettled
	rows = append(rows, openEntries(going.Open)...)
	add(going.Loading, "Still loading.")
	add(going.Changing, "The page is still changing.")
	add(going.Undrawn,
		"The tab is in the background or busy and drew no frame, so what it draws in animation frames may be missing.")
	return rows
}

// openEntries names the requests, and of each other kind the entry that began last.
func openEntries(open []effects.Entry) (rows []string) {
	const listed = 3
	var requests []string
	var timer, message string
	for _, e := range open {
		switch e.Kind {
		case effects.Request:
			requests = append(requests, strings.ToLower(string(e.Request.Type))+" "+quote.Cut(e.Request.URL, 120))
		case effects.Timer:
			timer = fmt.Sprintf("The page set %s, which has not fired.", e)
		case effects.Message:
			message = fmt.Sprintf("The page sent %s, which is unanswered.", quote.Cut(e.String(), 140))
		}
	}
	if more := len(requests) - listed; more > 0 {
		requests = append(requests[:listed], fmt.Sprintf("%d more", more))
	}
	if len(requests) > 0 {
		rows = append(rows, "Still loading: "+strings.Join(requests, ", "))
	}
	return append(rows, message, timer)
}
