package tools

import (
	"fmt"
	"slices"
	"strings"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/tab/snapshot"
)

const (
	defaultLimit = 10_000
	textLimit    = 12_000
	minLimit     = 400
	maxLimit     = 48_000
)

// reply is the text of one answer, within its limit.
type reply struct {
	// failure comes first, then head, which is what happened before the call, then rows.
	failure    string
	head, rows []string
	image      []byte
	// pinned are the pictures of the person's comments, which a failure does not leave out.
	pinned [][]byte
	limit  int
	// news returns what has happened since it was last asked.
	news func() []string
	// budgeted is set once the rest of the limit has been allocated, so that later news waits for the next reply.
	budgeted bool
}

func (r *reply) say(rows ...string) {
	for _, row := range rows {
		if row != "" {
			r.rows = append(r.rows, row)
		}
	}
}

func (r *reply) sayf(format string, args ...any) { r.say(fmt.Sprintf(format, args...)) }

// sayFirst puts a row above those so far.
func (r *reply) sayFirst(row string) { r.rows = slices.Insert(r.rows, 0, row) }

func (r *reply) text() string {
	rows := slices.Concat(r.head, r.rows)
	if r.failure != "" {
		rows = slices.Insert(rows, 0, r.failure)
	}
	return strings.Join(rows, "\n")
}

// room adds the latest news, and returns how many characters the reply has left.
func (r *reply) room() int {
	r.say(r.news()...)
	r.budgeted = true
	return max(r.limit-quote.Length(r.text())-2, minLimit/2)
}

// listWithin adds as many rows as fit, and returns their count. Unless what is empty, it also
// says how many it left out.
func (r *reply) listWithin(rows []string, what string) int {
	const noteRoom = 160
	room := r.room() - noteRoom
	for i, row := range rows {
		if room -= quote.Length(row) + 1; room < 0 && i > 0 {
			if what != "" {
				r.sayf("… and %d more %s", len(rows)-i, what)
			}
			return i
		}
		r.say(row)
	}
	return len(rows)
}

// sayJSON adds as much of a script's or a command's result as fits.
func (r *reply) sayJSON(text, advice string) {
	if room := r.room() - 200; quote.Length(text) > room {
		r.sayf("%s\n… cut at %d of %d characters: %s", quote.Head(text, room), room, quote.Length(text), advice)
	} else {
		r.say(text)
	}
}

// visible takes the characters out of a text that only a model could read, and says so at its end.
func visible(text string) string {
	text, changed := quote.Visible(text)
	if changed && !strings.Contains(text, snapshot.LeftOutNote) {
		text += "\n" + snapshot.LeftOutNote
	}
	return text
}
