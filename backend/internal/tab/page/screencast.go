package page

import (
	"time"

	cdppage "github.com/chromedp/cdproto/page"

	"pillion/backend/internal/chrome/cdp"
)

// A background tab draws at full speed only while something captures it. These
// frames are never acknowledged, so after the first few none is made.
var wakefulCast = cdppage.StartScreencastParams{Format: cdppage.StartScreencastFormatJpeg, Quality: new(int64(0)), MaxWidth: 16, MaxHeight: 16}

// awakeFor is longer than the longest call plus a model's pause after it.
const awakeFor = 2 * time.Minute

// screencast shares the session's one screencast between a viewer and keeping the tab awake.
type screencast struct {
	borrowed *cdppage.StartScreencastParams
	awake    bool
	running  bool
	starts   int
	doze     *time.Timer
}

// KeepAwake makes the tab draw at full speed for the next awakeFor, even when nobody looks at it.
func (p *Page) KeepAwake() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.cast.doze == nil {
		p.cast.doze = time.AfterFunc(awakeFor, func() {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.setAwakeLocked(false)
		})
	}
	p.cast.doze.Reset(awakeFor)
	p.setAwakeLocked(true)
}

func (p *Page) setAwakeLocked(awake bool) {
	changed := p.cast.awake != awake
	if p.cast.awake = awake; changed && p.cast.borrowed == nil {
		p.switchScreencastLocked()
	}
}

// Screencast starts capturing, replacing any earlier capture. The caller must already be listening for frames on
// Session, and acknowledges them itself.
func (p *Page) Screencast(params cdppage.StartScreencastParams) (stop func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cast.borrowed = &params
	p.switchScreencastLocked()
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.cast.borrowed == &params {
			p.cast.borrowed = nil
			p.switchScreencastLocked()
		}
	}
}

func (p *Page) switchScreencastLocked() {
	if p.cast.running {
		cdp.Send(p.session, cdppage.StopScreencast, cdp.Empty{})
	}
	params := p.cast.borrowed
	if params == nil && p.cast.awake {
		params = &wakefulCast
	}
	p.cast.running = params != nil
	if params == nil {
		return
	}
	p.cast.starts++
	start := p.cast.starts
	cdp.Tell(p.session, cdppage.StartScreencast, *params, func(error) {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.cast.starts == start {
			p.cast.running = false
		}
	})
}

// restartScreencastLocked retries as a document loads, since a screencast cannot start between documents or in a
// crashed tab.
func (p *Page) restartScreencastLocked() {
	if !p.cast.running {
		p.switchScreencastLocked()
	}
}
