package page

import (
	"context"
	"time"

	cdppage "github.com/chromedp/cdproto/page"

	"pillion/backend/internal/chrome/cdp"
)

// abandonedFor bounds the wait for a screenshot that may never come, as from a tab that does not draw.
const abandonedFor = 2 * time.Second

// Capture captures the tab. Call it under Freeze or WhileUnused.
//
// Chromium cannot cancel a screenshot, and afterwards restores the view that it found.
// That would spoil a later screenshot or resize, so if ctx ends first, those are delayed until this one is over.
func (c *Screen) Capture(ctx context.Context, params cdppage.CaptureScreenshotParams) ([]byte, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	// A navigation can cause the reply to be lost.
	life := c.page.life
	if top := c.page.Top(); top != nil {
		life = top.life
	}
	reply := cdp.Send(c.page.session, cdppage.CaptureScreenshot, params)
	shot, err := reply.Wait(ctx)
	// Chromium does not put the view back after a screenshot that a navigation cut short.
	if err != nil || life.Err() != nil {
		c.resize(func() { c.disturbed = true })
	}
	if ctx.Err() != nil {
		limited, over := context.WithTimeout(life, abandonedFor)
		done := make(chan struct{})
		c.resize(func() { c.frozen, c.abandoned = c.frozen+1, done })
		go func() {
			_, _ = reply.Wait(limited) // Only its end matters.
			c.resize(func() { c.frozen-- })
			over()
			close(done)
		}()
	}
	return shot.Data, err
}

// AwaitAbandonedShot returns once no abandoned screenshot is still using the view.
func (c *Screen) AwaitAbandonedShot() {
	c.page.mu.Lock()
	abandoned := c.abandoned
	c.page.mu.Unlock()
	if abandoned != nil {
		<-abandoned
	}
}
