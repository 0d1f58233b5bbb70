package tools

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"pillion/backend/internal/base/history"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/formats/stack"
	"pillion/backend/internal/tab/page"
)

const (
	sourceMapsTimeout = 5 * time.Second
	maxCallers        = 5
	maxCodeShown      = 120
)

// places formats locations in a site's source code.
type places struct {
	c      *call
	maps   *stack.Maps
	origin string
}

// briefly sets a timeout for work that is optional for the reply.
func (c *call) briefly(timeout time.Duration) (context.Context, func()) {
	guarded, unguard := c.Page.Guard(c.Ctx)
	ctx, cancel := context.WithTimeout(guarded, timeout)
	return ctx, func() { cancel(); unguard() }
}

// places reads source maps as they are needed, until done.
func (c *call) places() (_ places, done func()) {
	ctx, done := c.briefly(sourceMapsTimeout)
	return places{c, c.Page.SourceMaps(ctx, c.URLs().Check), page.OriginOf(c.Page.State().URL)}, done
}

// sources leaves an earlier page's frames as they are, since its scripts may have been built again.
func (p places) sources(visit history.Visit, frames []stack.Frame) []stack.Frame {
	if !p.c.isPresent(visit) {
		return frames
	}
	return p.maps.Originals(frames)
}

var plainName = regexp.MustCompile(`^[\w$.:/@<>?=&%#~+\[\]…•-]*$`)

// plain quotes a name that comes from the page, unless it cannot be mistaken for anything else.
func plain(name string) string {
	if plainName.MatchString(name) {
		return name
	}
	return quote.Text(name)
}

// name is the file and line, and the function if that is known.
func (p places) name(frame stack.Frame) string {
	frame.URL = p.c.Redactor.Text(frame.URL)
	name := plain(frame.Place(p.origin))
	if frame.Function != "" {
		name += " in " + plain(frame.Function)
	}
	return name
}

// line is name with the text of the line, where a source map gave it.
func (p places) line(frame stack.Frame, limit int) string {
	if frame.Code == "" {
		return p.name(frame)
	}
	return p.name(frame) + " " + quote.Text(quote.Cut(p.c.Redactor.Text(frame.Code), limit))
}

// stack formats the site's own innermost line first, then its callers. Library frames are only counted.
func (p places) stack(frames []stack.Frame) string {
	own := stack.Own(frames)
	at := slices.Index(frames, own)
	text := p.line(own, maxCodeShown)
	if at > 0 {
		text += "\n  inside " + p.name(frames[0])
	}
	var callers []string
	for _, frame := range frames[at+1:] {
		if len(callers) < maxCallers && (!frame.Library() || own.Library()) {
			callers = append(callers, p.name(frame))
		}
	}
	if len(callers) == 0 {
		return text
	}
	if more := len(frames) - at - 1 - len(callers); more > 0 {
		callers = append(callers, fmt.Sprintf("%d more", more))
	}
	return text + "\n  called from " + strings.Join(callers, ", ")
}
