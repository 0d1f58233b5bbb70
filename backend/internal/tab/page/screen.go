package page

import (
	"cmp"
	"fmt"
	"regexp"
	"sync"

	"github.com/chromedp/cdproto/emulation"

	"pillion/backend/internal/chrome/cdp"
)

// Viewport is the screen that a page is laid out for.
type Viewport struct {
	// Width and Height are in CSS pixels.
	Width  int `json:"width"`
	Height int `json:"height"`
	// Scale is the device pixel ratio; 0 keeps the browser's own.
	Scale float64 `json:"scale,omitzero"`
	// Mobile gives a mobile viewport, user agent and touch events.
	Mobile bool `json:"mobile,omitzero"`
}

// DefaultViewport is used until a viewer reports its size.
var DefaultViewport = Viewport{Width: 1280, Height: 800}

// Screen is a tab's size, and its screenshots, for which Chromium changes that size.
type Screen struct {
	page  *Page
	inUse sync.RWMutex

	// Guarded by page.mu.
	viewer  Viewport
	applied Viewport
	frozen  int
	// disturbed is set when a screenshot may have left the view enlarged, which puts input in the wrong place.
	disturbed bool
	// abandoned is closed once the last screenshot that nobody waits for is over.
	abandoned <-chan struct{}
}

// Viewport returns the size in force. It is zero while the page follows a real window.
func (c *Screen) Viewport() Viewport {
	c.page.mu.Lock()
	defer c.page.mu.Unlock()
	return c.applied
}

// SetViewport sets a viewer's size. It applies once no agent's call is running, and never to a tab in a real window or
// one that an agent has sized.
func (c *Screen) SetViewport(viewport Viewport) {
	c.resize(func() { c.viewer = viewport })
}

// Freeze keeps viewers from changing the size until thaw is called.
func (c *Screen) Freeze() (thaw func()) {
	c.inUse.RLock()
	c.AwaitAbandonedShot()
	c.resize(func() { c.frozen++ })
	return func() {
		c.resize(func() { c.frozen-- })
		c.inUse.RUnlock()
	}
}

// WhileUnused runs do while blocking agents' calls and resizes. It does nothing if a call is running. A screenshot
// needs this, because Chromium resizes the view while it takes one.
func (c *Screen) WhileUnused(do func()) (ran bool) {
	if !c.inUse.TryLock() {
		return false
	}
	defer c.inUse.Unlock()
	c.AwaitAbandonedShot()
	c.resize(func() { c.frozen++ })
	defer c.resize(func() { c.frozen-- })
	do()
	return true
}

func (c *Screen) resize(change func()) {
	c.page.mu.Lock()
	change()
	resized := c.frozen == 0 && c.applyLocked()
	c.page.mu.Unlock()
	if resized {
		c.page.events.Emit(Event{Kind: StateChanged})
	}
}

func (c *Screen) applyLocked() (changed bool) {
	wanted := c.page.tab.Emulation().Viewport
	if !c.page.config.Traits.Windowed {
		wanted = cmp.Or(wanted, c.viewer, DefaultViewport)
	}
	before := c.applied
	if wanted == before && !c.disturbed {
		return false
	}
	c.applied, c.disturbed = wanted, false
	if wanted == (Viewport{}) {
		cdp.Send(c.page.session, emulation.ClearDeviceMetricsOverride, cdp.Empty{})
	} else {
		cdp.Send(c.page.session, emulation.SetDeviceMetricsOverride, metrics(wanted))
	}
	if wanted.Mobile != before.Mobile {
		for s := range c.page.sessions {
			c.sendMobileLocked(s)
		}
	}
	return wanted != before
}

func metrics(v Viewport) emulation.SetDeviceMetricsOverrideParams {
	params := emulation.SetDeviceMetricsOverrideParams{
		Width: int64(v.Width), Height: int64(v.Height), DeviceScaleFactor: v.Scale, Mobile: v.Mobile,
	}
	if !v.Mobile {
		// Without these the screen would be the same size as the viewport, unlike on any real desktop.
		params.ScreenWidth, params.ScreenHeight = max(1920, params.Width), max(1080, params.Height)
	}
	return params
}

var majorVersion = regexp.MustCompile(`\d+`)

// sendMobileLocked also sends the languages, which the protocol sets together with the user agent.
func (c *Screen) sendMobileLocked(s *cdp.Session) {
	mobile, languages := c.applied.Mobile, c.page.tab.Emulation().languages()
	cdp.Send(s, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: mobile, MaxTouchPoints: 5})
	if !mobile {
		cdp.Send(s, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{AcceptLanguage: languages})
		c.page.config.Prepare(s, languages)
		return
	}
	major := majorVersion.FindString(c.page.config.Traits.Product)
	cdp.Send(s, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{
		UserAgent: fmt.Sprintf("Mozilla/5.0 (Linux; Android 10; "+
			"K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/%s.0.0.0 Mobile Safari/537.36", major),
		AcceptLanguage: languages,
		UserAgentMetadata: &emulation.UserAgentMetadata{
			Brands: []*emulation.UserAgentBrandVersion{{Brand: "Chromium", Version: major}}, Platform: "Android", Mobile: true,
		},
	})
}
