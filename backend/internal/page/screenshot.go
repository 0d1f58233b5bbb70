package page

import (
	"context"
	"time"

	cdppage "github.com/chromedp/cdproto/page"

	"pillion/backend/internal/cdp"
)

// abandonedFor bounds the wait for a screenshot that may never come, as from a tab that does not draw.
const abandonedFor = 2 * time.Second

// Screenshot pictures the tab, under Freeze or WhileUnused.
//
// Chromium cannot be stopped from taking one, and afterwards puts back the view that it found.
// That would spoil a later picture or size, so one that ctx gives up holds those back until it is over.
func (p *Page) Screenshot(ctx context.Context, params cdppage.CaptureScreenshotParams) ([]byte, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	// A navigation can lose the answer.
	life := p.life
	if documents := p.Documents(); len(documents) > 0 {
		life = documents[0].life
	}
	reply := cdp.Send(p.session, cdppage.CaptureScreenshot, params)
	shot, err := reply.Wait(ctx)
	if ctx.Err() != nil {
		patient, over := context.WithTimeout(life, abandonedFor)
		p.resize(func(s *screen) { s.frozen, s.abandoned = s.frozen+1, patient.Done() })
		go func() {
			_, _ = reply.Wait(patient) // Only its end matters.
			p.resize(func(s *screen) { s.frozen-- })
			over()
		}()
	}
	return shot.Data, err
}

func (p *Page) awaitAbandonedShot() {
	p.mu.Lock()
	abandoned := p.screen.abandoned
	p.mu.Unlock()
	if abandoned != nil {
		<-abandoned
	}
}
