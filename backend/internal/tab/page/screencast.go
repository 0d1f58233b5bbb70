package page

import (
	"sync"
	"time"

	cdppage "github.com/chromedp/cdproto/page"

	"pillion/backend/internal/chrome/cdp"
)

// A background tab draws at full speed only while something captures it. These
// frames are never acknowledged, so after the first few none is made.
var wakefulCast = cdppage.StartScreencastParams{
	Format: cdppage.StartScreencastFormatJpeg, Quality: new(int64(0)), MaxWidth: 16, MaxHeight: 16,
}

// awakeFor is longer than the longest call plus a model's pause after it.
const awakeFor = 2 * time.Minute

// Screencast shares the session's one screencast between a viewer and keeping the tab awake.
type Screencast struct {
	page *Page

	mu       sync.Mutex
	borrowed *cdppage.StartScreencastParams
	awake    bool
	running  bool
	starts   int
	doze     *time.Timer
}

// KeepAwake makes the tab draw at full speed for the next awakeFor, even when nobody looks at it.
func (c *Screencast) KeepAwake() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.doze == nil {
		c.doze = time.AfterFunc(awakeFor, func() {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.setAwakeLocked(false)
		})
	}
	c.doze.Reset(awakeFor)
	c.setAwakeLocked(true)
}

func (c *Screencast) setAwakeLocked(awake bool) {
	changed := c.awake != awake
	if c.awake = awake; changed && c.borrowed == nil {
		c.switchLocked()
	}
}

// Start starts capturing, replacing any earlier capture. The caller must already be listening for frames on
// Session, and acknowledges them itself.
func (c *Screencast) Start(params cdppage.StartScreencastParams) (stop func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.borrowed = &params
	c.switchLocked()
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.borrowed == &params {
			c.borrowed = nil
			c.switchLocked()
		}
	}
}

func (c *Screencast) switchLocked() {
	if c.running {
		cdp.Send(c.page.session, cdppage.StopScreencast, cdp.Empty{})
	}
	params := c.borrowed
	if params == nil && c.awake {
		params = &wakefulCast
	}
	c.running = params != nil
	if params == nil {
		return
	}
	c.starts++
	start := c.starts
	cdp.Tell(c.page.session, cdppage.StartScreencast, *params, func(error) {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.starts == start {
			c.running = false
		}
	})
}

// restart retries as a document loads, since a screencast cannot start between documents or in a
// crashed tab.
func (c *Screencast) restart() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.running {
		c.switchLocked()
	}
}
