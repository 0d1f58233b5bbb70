package tools

import (
	"fmt"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/base/history"
	"pillion/backend/internal/base/quote"
)

const (
	maxEntries   = 200
	maxEntryText = 1000
	// maxEarlier is how many entries of earlier pages come with the present page's, unless more are asked for.
	maxEarlier = 10
)

// Stretch contains the parameters that choose a range of a history.
type Stretch struct {
	Since   *int `json:"since" doc:"Cursor from an earlier reply; default: the latest"`
	Current bool `json:"current" doc:"Only the present page's"`
}

// logRow is one entry of a history, with its cursor.
type logRow struct {
	number int
	visit  history.Visit
	text   string
}

// listing is the part of a history that a call asked for.
type listing struct {
	Stretch
	// what names its entries, in the plural.
	what string
	rows []logRow
	// lost counts those that are no longer kept, and next is the cursor after the last.
	lost, next int
	// searched is set when a filter chose the rows, so that those of earlier pages are wanted too.
	searched bool
}

// cursorOf returns where to read from in a history whose newest entry is last.
func cursorOf(c *call, since *int, last int) int {
	if since == nil {
		return 0
	}
	if *since > last {
		c.reply.sayf(
			"The cursor %d is from another tab, or from before Pillion was killed, so this starts at the first entry.", *since)
		return 0
	}
	return max(*since, 0)
}

func useHistory(c *call) error {
	if err := c.Use(control.Read); err != nil {
		return err
	}
	c.LearnSecrets(c.Ctx, c.Page)
	// This reply includes them anyway.
	c.NewProblems()
	c.reply.say(c.header())
	return nil
}

func (c *call) isPresent(visit history.Visit) bool {
	return visit.Loader == c.Page.Requests().Visit().Loader
}

// list shows the entries after a cursor, or without one the latest, under the page that made them.
func (l listing) list(c *call) {
	if l.lost > 0 {
		c.reply.sayf("… %d older %s are no longer kept", l.lost, l.what)
	}
	count := l.fitting(c)
	left := len(l.rows) - count
	shown, more := l.rows[:count], ""
	switch {
	case len(l.rows) == 0:
		c.reply.sayf("No %s.", l.what)
	case left > 0 && l.Since == nil:
		shown = l.rows[left:]
		c.reply.sayf("… %d earlier %s: a cursor of 0 starts at the first", left, l.what)
	case left > 0:
		l.next, more = shown[count-1].number, fmt.Sprintf(" (%d more %s)", left, l.what)
	}
	under := c.Page.Requests().Visit()
	for _, row := range shown {
		if row.visit.Loader != under.Loader {
			under = row.visit
			c.reply.say(c.visitHeading(under))
		}
		c.reply.say(row.text)
	}
	if !c.isPresent(under) && more == "" {
		c.reply.say("this page: none")
	}
	c.reply.sayf("next: since=%d%s", l.next, more)
}

// fitting counts the rows that the reply has room for: from the cursor on, or else from the newest back.
func (l listing) fitting(c *call) (count int) {
	room, earlier, under := c.reply.room()-300, 0, c.Page.Requests().Visit()
	for ; count < min(len(l.rows), maxEntries); count++ {
		row := l.rows[count]
		if l.Since == nil {
			row = l.rows[len(l.rows)-1-count]
			if !c.isPresent(row.visit) && !l.searched {
				earlier++
			}
		}
		if row.visit.Loader != under.Loader {
			under = row.visit
			room -= quote.Length(c.visitHeading(under)) + 1
		}
		if room -= quote.Length(row.text) + 1; room < 0 && count > 0 || earlier > maxEarlier {
			break
		}
	}
	return count
}

func (c *call) visitHeading(visit history.Visit) string {
	if c.isPresent(visit) {
		return "this page:"
	}
	return "earlier page " + quote.Cut(c.Redactor.Text(visit.URL), 120) + ":"
}
