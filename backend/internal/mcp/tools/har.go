package tools

import (
	"cmp"
	"context"
	"time"

	"pillion/backend/internal/tab/traffic"
)

const (
	harBodiesTimeout = 15 * time.Second
	maxHARBodies     = 32 << 20
)

func saveHAR(c *call, path string) error {
	if err := useHistory(c); err != nil {
		return err
	}
	requests, lost := c.Page.Requests().After(0)
	ctx, done := c.briefly(harBodiesTimeout)
	defer done()
	room := maxHARBodies
	archive := traffic.Archive{Redactor: c.Redactor, Body: func(request traffic.Request) []byte {
		body, err := request.Body(ctx)
		if err != nil || len(body) > room {
			return nil
		}
		room -= len(body)
		return body
	}}
	data, err := archive.Write(requests)
	if err = cmp.Or(context.Cause(c.Ctx), err); err != nil {
		return err
	}
	saved, err := c.Save(cmp.Or(path, defaultPath(c, ".har")), data)
	if err != nil {
		return err
	}
	c.reply.sayf("Saved %d requests to %s (%d bytes)", len(requests), saved, len(data))
	if lost > 0 {
		c.reply.sayf("%d older requests are no longer kept.", lost)
	}
	if archive.Bodiless > 0 {
		c.reply.sayf("%d responses have no body in it: "+
			"they are not text, are withheld or unfinished, or the browser no longer holds them.", archive.Bodiless)
	}
	c.reply.say(maskedNote(archive.Masked))
	return nil
}
