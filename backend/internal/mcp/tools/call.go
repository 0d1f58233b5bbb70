package tools

import (
	"context"
	"fmt"
	"slices"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/flows/replay"
	"pillion/backend/internal/flows/scripting"
	"pillion/backend/internal/tab/browser"
)

const (
	// headerRoom is kept for the line that names the tab, whose title is only known after the read.
	headerRoom  = 60
	maxTitle    = 150
	maxProblems = 5

	reloadedNote = "The tab was loaded again since you saw it, so what was entered in it may be gone."
)

// call is what a handler gets beside its arguments: its session on the tab, and the reply to write.
type call struct {
	*step.Session
	reply *reply
	// quoted is the length of the hand-backs in the reply, which its limit must not cut.
	quoted int
	// commented are the hand-backs with comments that the reply is to have.
	commented []control.HandBack
	// awaitedDownload is the name of the download that the call has waited for.
	awaitedDownload string
	// These two are nil for the tools that a flow's step can name, which have no use for them.
	flows   *replay.Engine
	scripts *scripting.Runner
	// arguments are the call's as they came.
	arguments string
	// value is set when a script has made the call.
	value *scriptValue
}

// beginActing is BeginActing for a tool that needs a working page. It shows the page that comes with a refusal.
func (c *call) beginActing() error {
	if look, err := c.BeginActing(true); err != nil {
		return c.report(look, err)
	}
	return nil
}

// news returns what has not yet been reported to the agent: hand-backs, tabs, downloads, toasts, and the page's errors.
func (c *call) news() (news []string) {
	c.reply.head, c.Earlier = slices.Concat(c.reply.head, fewOf(c.LateFailures()), fewOf(c.Earlier)), nil
	for _, back := range c.Control.HandBacks() {
		if len(back.Comments) > 0 {
			c.commented = append(c.commented, back)
			continue
		}
		words := back.String()
		news, c.quoted = append(news, words), c.quoted+quote.Length(words)
	}
	for _, notice := range c.Control.Notices() {
		news = append(news, sentences(notice.Text, advice[notice.Next]))
	}
	for _, message := range c.NewAnnouncements() {
		news = append(news, c.announcement(message))
	}
	// Notices are few and each is reported only once, so only the page's errors are cut to fit.
	room := c.reply.limit / 4
	problems := fewOf(c.NewProblems())
	for i, row := range problems {
		if room -= quote.Length(row); room < 0 && i > 0 {
			return append(news, fmt.Sprintf("… and %d more errors", len(problems)-i))
		}
		news = append(news, row)
	}
	return news
}

func (c *call) announcement(message string) string {
	return "The page announced: " + quote.Text(quote.Cut(message, c.reply.limit/20))
}

func fewOf(problems []string) []string {
	if more := len(problems) - maxProblems; more > 0 {
		return slices.Concat(problems[:maxProblems], []string{
			fmt.Sprintf("… and %d more errors: see browser_console and browser_network", more),
		})
	}
	return problems
}

// header names the tab as it is now.
func (c *call) header() string {
	if c.Unread {
		return ""
	}
	c.NoteURL()
	return c.describeTab(c.Tab)
}

func (c *call) describeTab(tab *browser.Tab) string {
	info, limit := tab.Info(), c.reply.limit
	title, address := c.Redactor.Text(info.Title), c.Redactor.Text(info.URL)
	c.NoteReadIn(tab, title)
	return fmt.Sprintf("%s %s %s", tab.ID, quote.Text(quote.Cut(title, min(maxTitle, limit/10))),
		quote.Cut(address, min(step.MaxAddress, limit/5))) + contextNote(tab)
}

// show writes the header first and the Look's output last, in the room that is left.
func (c *call) show(look step.Look) error {
	if c.Unread {
		return nil
	}
	c.reply.say(c.offeredTools())
	budget := c.reply.room() - quote.Length(c.describeTab(c.Tab)) - headerRoom
	if c.Reloaded() {
		budget -= len(reloadedNote)
	}
	var signIns, shown string
	err := c.Read(func(ctx context.Context) (err error) {
		signIns = c.signInNote(ctx)
		c.View.TakeTexts()
		shown, err = look(ctx, max(budget-quote.Length(signIns)-1, minLimit/2))
		return err
	})
	if err == nil {
		for _, message := range c.DropShownAnnouncements() {
			c.reply.rows = slices.DeleteFunc(c.reply.rows, func(row string) bool { return row == c.announcement(message) })
		}
		c.reply.sayFirst(c.header())
		c.sayIfReloaded()
		c.reply.say(signIns, shown)
		c.NotePage(shown, c.arguments)
	}
	return err
}

// sayIfReloaded is for a reply that shows the page, after which the agent may act on it.
func (c *call) sayIfReloaded() {
	if c.Reloaded() {
		c.reply.say(reloadedNote)
		c.NoteSeen()
	}
}

// showOrDialog is show for a call that reports an open dialog instead of failing on it.
func (c *call) showOrDialog(look step.Look) error {
	err := c.show(look)
	if fault.CodeOf(err) != fault.DialogOpen {
		return err
	}
	c.sayDialog(err)
	return nil
}

func (c *call) sayDialog(open error) {
	c.Last().After.Dialog = open
	c.reply.sayFirst(c.header())
	c.reply.say(sentences(fault.MessageOf(open), advice[fault.AdviceOf(open)]))
}

// report writes the reply from the call's records, and shows the page if there is a Look. It returns the call's error.
func (c *call) report(look step.Look, err error) error {
	last := c.Last()
	last.Err = c.Explain(err)
	c.reply.say(summaries(c.Records)...)
	c.reply.say(aftermath(last)...)
	switch {
	case err != nil && look != nil:
		c.reply.failure = failureText(last.Failure())
		_ = c.show(look) // The step's own error is more useful than a read error.
	case last.After.Dialog != nil:
		c.sayDialog(last.After.Dialog)
	case look != nil:
		return c.showOrDialog(look)
	}
	return last.Err
}
