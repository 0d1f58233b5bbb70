package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/tab/snapshot"
)

type snapshotArgs struct {
	Mode          string `json:"mode" enum:"tree,text|markdown,diff,audit" doc:"tree (default) has refs; text is Markdown; diff is what changed since you looked; audit lists accessibility faults"`
	Scope         string `json:"scope" doc:"Ref to read within; an editor's gives its whole text"`
	Selector      string `json:"selector" doc:"CSS selector to read within"`
	Query         string `json:"query" is:"words" doc:"Text to find anywhere on the page"`
	Offset        *int   `json:"offset" doc:"0 is the top; continue with the offset that a reply gives. Default: what is in view"`
	MaxChars      int    `json:"maxChars" doc:"Default 10000, at most 48000"`
	IncludeFrames *bool  `json:"includeFrames" doc:"Default true"`
	Path          string `json:"path" doc:"Save the whole read to this new file instead"`
	Common
}

var snapshotTool = define("browser_snapshot", reads,
	`Read the page as lines of [ref] role "name" = "value" states, across frames and shadow roots. Long pages come in parts.`,
	takeSnapshot)

func takeSnapshot(c *call, args snapshotArgs) error {
	if args.Mode == "text" {
		c.reply.limit = textLimit
	}
	if args.MaxChars > 0 {
		c.reply.limit = min(max(args.MaxChars, minLimit), maxLimit)
	}
	if args.Offset != nil && *args.Offset < 0 {
		args.Offset = nil
	}
	if snapshot.CleanRef(args.Scope) == "page" {
		args.Scope = ""
	}
	args.Query = strings.TrimSpace(args.Query)
	if args.Path != "" && (args.Mode == "diff" || args.Mode == "audit" || args.Query != "") {
		return fault.Invalid("path saves a whole tree or text, so it goes with no query, diff or audit. Leave one out.")
	}
	if args.Mode == "diff" && args.Query+args.Scope+args.Selector != "" {
		return fault.Invalid("A diff covers what you last saw, so it takes no query, scope or selector. " +
			"Leave them out, or use mode tree.")
	}
	if args.Mode == "diff" && c.ShowPersonsChanges != nil {
		c.ShowPersonsChanges = c.showsPersonsChanges
	}
	if err := c.Use(control.Read); err != nil {
		return err
	}
	if state := c.Page.State(); state.LoadError != "" && state.PendingURL == "" {
		return step.LoadFailure(state)
	}
	if state := c.Page.State(); !state.Parsed || state.PendingURL != "" {
		c.reply.say("Still loading.")
	}
	if err := c.AwaitDebounce(); err != nil {
		return err
	}
	if args.Mode == "diff" {
		return c.show(c.Changes)
	}
	if args.Mode == "audit" {
		return c.show(func(ctx context.Context, budget int) (string, error) {
			if c.Page.ShowsPDF() {
				return "", fault.Invalid("An audit checks HTML, and this tab shows a PDF. Read it with mode text.")
			}
			return c.View.Audit(ctx, args.Query, args.options(budget))
		})
	}
	if args.Path != "" {
		c.RecordTarget(args.Scope)
	}
	look, err := args.lookAtDocument(c)
	switch {
	case err != nil:
		return err
	case args.Path != "":
		return saveRead(c, args, look)
	case look != nil:
		return c.show(look)
	}
	return c.show(func(ctx context.Context, budget int) (string, error) {
		switch options := args.options(budget); {
		case args.Query != "":
			return c.View.Query(ctx, args.Query, options)
		case args.Mode == "text":
			return c.View.Text(ctx, options)
		default:
			return c.View.Snapshot(ctx, options)
		}
	})
}

func (a snapshotArgs) options(budget int) snapshot.Options {
	return snapshot.Options{
		Scope: a.Scope, Selector: a.Selector, Offset: a.Offset, Budget: budget,
		SkipFrames: a.IncludeFrames != nil && !*a.IncludeFrames,
	}
}

// lookAtDocument is the Look at a PDF or at an editor's whole text, which the DOM does not contain.
// For anything else it is nil.
func (a snapshotArgs) lookAtDocument(c *call) (step.Look, error) {
	part := step.Part{Query: a.Query, Whole: a.Path != ""}
	if a.Offset != nil {
		part.Offset = *a.Offset
	}
	if err := c.Usable(); err != nil {
		return nil, err
	}
	if c.Page.ShowsPDF() {
		return c.PDF(part), nil
	}
	if a.Scope == "" || a.Selector != "" || c.Settings.Get().Approval == settings.ApprovalReadOnly {
		return nil, nil
	}
	text, known, err := c.EditorText(a.Scope)
	if err != nil || !known {
		return nil, err
	}
	return func(_ context.Context, budget int) (string, error) { return c.ReadText(text, part, budget) }, nil
}

func saveRead(c *call, args snapshotArgs, document step.Look) error {
	var text string
	var notes []string
	if err := c.Read(func(ctx context.Context) (err error) {
		switch {
		case document != nil:
			text, err = document(ctx, 0)
		case args.Mode == "text":
			text, notes, err = c.View.WholeText(ctx, args.options(0))
		default:
			text, notes, err = c.View.WholeTree(ctx, args.options(0))
		}
		return err
	}); err != nil {
		return err
	}
	text, leftOut := quote.Visible(text)
	if text = c.Redactor.Text(text); leftOut && !slices.Contains(notes, snapshot.LeftOutNote) {
		notes = append(notes, snapshot.LeftOutNote)
	}
	path, err := c.Save(args.Path, []byte(text))
	if err != nil {
		return err
	}
	c.reply.say(c.header(), fmt.Sprintf("Saved %d characters to %s", quote.Length(text), path),
		maskedNote(strings.Count(text, redact.Mask)))
	c.reply.say(notes...)
	return nil
}
