package tools

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/pins"
)

// pinsTimeout fits between callLimit and the time that hosts wait.
const pinsTimeout = 2500 * time.Millisecond

// sayComments puts the person's comments first in the reply of a call that has ended, whichever tab that was in.
func (r *Runner) sayComments(ctx context.Context, caller step.Caller, c *call) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), pinsTimeout)
	defer cancel()
	var rows []string
	for _, back := range c.commented {
		words := back.String()
		options := step.Options{TabID: back.Tab, Listing: step.ListNever, Passing: true}
		// If the tab cannot be read, the comments go without refs.
		r.gate.Run(ctx, caller, step.Plan{Op: "snapshot", OnlyReads: true}, options, func(s *step.Session) error {
			tab, _ := s.Browsers.Tab(back.Tab)
			s.NoteReadIn(tab, words)
			elements, err := pinnedElements(s, back.Comments)
			words = back.CommentWords(elements)
			if current, _ := s.Control.Find("", control.Read); err == nil && current != tab {
				words += fmt.Sprintf("\nTo use their refs, give tab %q.", back.Tab)
			}
			return err
		})
		var pictured []string
		for i, pin := range back.Comments {
			if len(pin.Picture) > 0 {
				c.reply.pinned, pictured = append(c.reply.pinned, pin.Picture), append(pictured, strconv.Itoa(i+1))
			}
		}
		if pictured != nil {
			words += "\nAttached, in this order, are pictures of: " + strings.Join(pictured, ", ")
		}
		rows, c.quoted = append(rows, words), c.quoted+quote.Length(words)+1
	}
	c.reply.head = append(rows, c.reply.head...)
}

// pinnedElements names each comment's element, with a ref if it is still on the page.
func pinnedElements(s *step.Session, comments []pins.Pin) (map[int]string, error) {
	elements := map[int]string{}
	if err := s.Use(control.Read); err != nil {
		return nil, err
	}
	return elements, s.Read(func(ctx context.Context) error {
		for i, found := range pins.Find(ctx, s.Page, comments, true) {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if found.Node == 0 {
				elements[i] = quote.Text(comments[i].Anchor.Sketch) + ", which is not on the page now"
				continue
			}
			var named []string
			for _, node := range append([]page.Node{found.Node}, found.Covers...) {
				element, err := s.View.Describe(ctx, found.Document, node)
				if err != nil {
					return err
				}
				named = append(named, element.String())
			}
			if elements[i] = named[0]; len(named) > 1 {
				elements[i] += ", over " + strings.Join(named[1:], ", ")
			}
			s.NoteRead(elements[i])
		}
		return nil
	})
}
