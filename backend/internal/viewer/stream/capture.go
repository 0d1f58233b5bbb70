package stream

import (
	"bytes"
	"cmp"
	"context"
	"image/jpeg"
	"math"
	"time"

	cdppage "github.com/chromedp/cdproto/page"

	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/page"
)

const (
	sharpQuality = 92
	// stillAfter is how long frames must pause for motion to count as stopped.
	stillAfter   = 150 * time.Millisecond
	stillTimeout = 2 * time.Second
	// stillTries is small, because a page that cannot draw fails every time, and each try can delay input.
	stillTries = 3
	// A frame this soon after input is a response to it, and is never delayed.
	answersInput = 500 * time.Millisecond
	// keepAwakeSide is the size in pixels of the tiny screencast that keeps a background tab drawing.
	keepAwakeSide = 16
)

// capture turns a page's screencast into frames. Chromium sends a frame only when earlier ones
// are acknowledged, so acknowledging at the viewers' pace means that none is encoded in vain.
type capture struct {
	*Stream
	quality    int
	interval   time.Duration
	stopFilm   func()
	unanswered []int64
	nextAnswer time.Time

	header FrameHeader
	// moving is the latest screencast picture, and withheld that picture while it has not been shown.
	moving   []byte
	withheld *frame
	sharp    bool
	viewport page.Viewport
	// failedStills counts the failures since the page last changed.
	failedStills int
	// drawn is the last top document that has been waited for.
	drawn *page.Document
}

func (c *capture) run() {
	frames := make(chan cdppage.EventScreencastFrame, 16)
	defer cdp.On(c.page.Session(), cdppage.ScreencastFrame, func(e cdppage.EventScreencastFrame) {
		select {
		case frames <- e:
		default:
		}
	})()
	defer func() { c.stopFilm() }()

	changed := make(chan struct{}, 1)
	defer c.settings.Watch(func() { nudge(changed) })()
	defer c.page.Watch(func(e page.Event) {
		if e.Kind == page.StateChanged {
			nudge(changed)
		}
	})()
	c.configure()
	still, answer := time.NewTimer(stillAfter), time.NewTimer(0)
	for {
		select {
		case <-c.life.Done():
			return
		case <-changed:
			if c.configure() {
				c.failedStills = 0
				still.Reset(stillAfter)
			}
		case e := <-frames:
			if c.receive(e) {
				c.failedStills = 0
				still.Reset(stillAfter)
			}
		case <-still.C:
			if !c.takeStill() {
				still.Reset(stillAfter)
			}
		case <-c.room:
		case <-answer.C:
		}
		if wait := c.acknowledge(); wait > 0 {
			answer.Reset(wait)
		}
	}
}

// configure applies new settings, and reports whether the page has changed size.
func (c *capture) configure() (resized bool) {
	current, viewport := c.settings.Get(), c.page.Screen.Viewport()
	c.interval = time.Second / time.Duration(current.MaxFPS)
	resized = viewport != c.viewport
	if current.Quality != c.quality || resized {
		c.quality, c.viewport, c.unanswered, c.moving, c.sharp = current.Quality, viewport, nil, nil, false
		c.stopFilm = c.page.Screencast.Start(cdppage.StartScreencastParams{
			Format: cdppage.StartScreencastFormatJpeg, Quality: new(int64(c.quality)), MaxWidth: maxFrameWidth,
			MaxHeight:         maxFrameHeight,
			MaxFramesInFlight: framesInFlight, SendLastFrame: new(true),
		})
	}
	return resized
}

// receive reports whether the page may show something new.
func (c *capture) receive(e cdppage.EventScreencastFrame) bool {
	c.unanswered = append(c.unanswered, e.SessionID)
	// The first frames may still have the size of those that kept the tab awake.
	if size, err := jpeg.DecodeConfig(bytes.NewReader(e.Data)); err == nil && max(size.Width, size.Height) <= keepAwakeSide {
		return true
	}
	// Taking a still makes Chromium send the same picture again, and others of a temporary size.
	if e.Metadata == nil || bytes.Equal(e.Data, c.moving) || !c.fits(e.Metadata) {
		return false
	}
	c.cover(e.Metadata.DeviceWidth, e.Metadata.DeviceHeight, e.Metadata.PageScaleFactor)
	c.moving = e.Data
	f := newFrame(c.header, e.Data)
	f.local = ShowsFile(c.page)
	// A lone change, such as a caret's blink, goes straight to the next still, so that text does not flicker.
	if c.sharp && c.withheld == nil && !c.hadInputWithin(answersInput) {
		c.withheld = f
	} else {
		c.show(f, false)
	}
	return true
}

func (c *capture) fits(seen *cdppage.ScreencastFrameMetadata) bool {
	wanted := c.page.Screen.Viewport()
	return wanted.Width == 0 ||
		math.Abs(seen.DeviceWidth-float64(wanted.Width)) < 2 && math.Abs(seen.DeviceHeight-float64(wanted.Height)) < 2
}

func (c *capture) show(f *frame, sharp bool) {
	c.sharp, c.withheld = sharp, nil
	f.local = f.local || ShowsFile(c.page)
	c.publish(f)
}

// acknowledge lets Chromium make more frames, as far as maxFps and the viewers allow. It returns how long until it may again.
func (c *capture) acknowledge() time.Duration {
	for len(c.unanswered) > 0 && c.hasRoom() {
		if wait := time.Until(c.nextAnswer); wait > 0 {
			return wait
		}
		// Counting from the time that was due keeps a late timer from lowering the rate.
		if time.Since(c.nextAnswer) > c.interval {
			c.nextAnswer = time.Now()
		}
		c.nextAnswer = c.nextAnswer.Add(c.interval)
		cdp.Send(c.page.Session(), cdppage.ScreencastFrameAck, cdppage.ScreencastFrameAckParams{SessionID: c.unanswered[0]})
		c.unanswered = c.unanswered[1:]
	}
	return 0
}

// takeStill shows the page at full quality and density, with any change that the screencast dropped.
// It is false when it should be tried again.
func (c *capture) takeStill() (done bool) {
	picture, tried := c.screenshot()
	switch {
	case picture != nil && c.measure():
		header := c.header
		header.Sharp = true
		c.show(newFrame(header, picture), true)
		return true
	case c.withheld != nil:
		c.show(c.withheld, false)
	}
	if tried {
		c.failedStills++
	}
	return c.failedStills >= stillTries
}

// measure finds what a still covers, unless the screencast has already reported it. A mobile page is always asked,
// because its scale changes with each document and the screencast may lag.
func (c *capture) measure() bool {
	ctx, cancel := context.WithTimeout(c.life, stillTimeout)
	defer cancel()
	width, height := float64(c.viewport.Width), float64(c.viewport.Height)
	switch {
	case c.viewport.Mobile:
		metrics, err := cdp.Call(ctx, c.page.Session(), cdppage.GetLayoutMetrics, cdp.Empty{})
		if err != nil {
			return false
		}
		c.cover(width, height, metrics.CSSVisualViewport.Scale)
	case c.moving != nil:
	case width == 0:
		shown, err := c.page.Layout(ctx)
		if err != nil {
			return false
		}
		c.cover(shown.View.Width, shown.View.Height, 1)
	default:
		c.cover(width, height, 1)
	}
	return true
}

// cover notes the screen that the next frames show, and the page's scale on it.
func (c *capture) cover(width, height, scale float64) {
	scale = cmp.Or(scale, 1)
	c.header = FrameHeader{Tab: c.tab, Width: width / scale, Height: height / scale, PageScale: scale}
}

// screenshot gives no picture when the page is in use, or cannot draw now.
func (c *capture) screenshot() (picture []byte, tried bool) {
	if len(c.unanswered) > 0 {
		return nil, false
	}
	if c.viewport.Scale != 0 && c.viewport.Scale != c.page.Traits().Scale {
		if !c.awaitDrawn() {
			return nil, true
		}
		// Chromium enlarges the view to draw at another density, and input meanwhile would miss.
		c.steady.Lock()
		defer c.steady.Unlock()
		defer c.page.Screen.AwaitAbandonedShot()
	}
	tried = c.page.Screen.WhileUnused(func() {
		ctx, stop := c.page.Guard(c.life)
		defer stop()
		ctx, cancel := context.WithTimeout(ctx, stillTimeout)
		defer cancel()
		picture, _ = c.page.Screen.Capture(ctx, cdppage.CaptureScreenshotParams{
			Format: cdppage.CaptureScreenshotFormatJpeg, Quality: new(int64(max(sharpQuality, c.quality))),
		})
	})
	return picture, tried
}

// awaitDrawn lets a new document draw, since Chromium may never answer for a screenshot before that.
// It is false if the document has gone.
func (c *capture) awaitDrawn() bool {
	top := c.page.Top()
	if top == nil {
		return false
	}
	if top != c.drawn {
		ctx, cancel := context.WithTimeout(c.life, stillTimeout)
		defer cancel()
		_ = top.Overlay().AwaitDrawn(ctx) // A sandboxed document runs no callback, and is waited for only once.
		c.drawn = top
	}
	return !c.drawn.Gone()
}
