package page

import (
	"context"
	"time"

	cdppage "github.com/chromedp/cdproto/page"

	"pillion/backend/internal/chrome/cdp"
)

// abandonedFor bounds the wait for a screenshot that may never come, as from a tab that does not draw.
const abandonedFor = 2 * time.Second

// Screenshot captures the tab. Call it under Freeze or WhileUnused.
//
// Chromium cannot cancel a screenshot, and afterwards restores the view that it found.
// That would spoil a later screenshot or resize, so if ctx ends first, those are delayed until this one is over.
func (p *Page) Screenshot(ctx context.Context, params cdppage.CaptureScreenshotParams) ([]byte, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	// A navigation can cause the reply to be lost.
	life := p.life
	if documents := p.Documents(); len(documents) > 0 {
		life = documents[0].life
	}
	reply := cdp.Send(p.session, cdppage.CaptureScreenshot, params)
	shot, err := reply.Wait(ctx)
	// Chromium does not put the view back after a screenshot that a navigation cut short.
	if err != nil || life.Err() != nil {
		p.resize(func(s *screen) { s.disturbed = true })
	}
	if ctx.Err() != nil {
		limited, over := context.WithTimeout(life, abandonedFor)
		done := make(chan struct{})
		p.resize(func(s *screen) { s.frozen, s.abandoned = s.frozen+1, done })
		go func() {
			_, _ = reply.Wait(limited) // Only its end matters.
			p.resize(func(s *screen) { s.frozen-- })
			over()
			close(done)
		}()
	}
	return shot.Data, err
}

// AwaitAbandonedShot returns once no abandoned screenshot is still using the view.
func (p *Page) AwaitAbandonedShot() {
	p.mu.Lock()
	abandoned := p.screen.abandoned
	p.mu.Unlock()
	if abandoned != nil {
		<-abandoned
	}
}
