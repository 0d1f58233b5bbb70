package page

import (
	"cmp"
	"fmt"
	"regexp"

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

type screen struct {
	viewer  Viewport
	applied Viewport
	frozen  int
	// disturbed is set when a screenshot may have left the view enlarged, which puts input in the wrong place.
	disturbed bool
	// abandoned is closed once the last screenshot that nobody waits for is over.
	abandoned <-chan struct{}
}

// Viewport returns the size in force. It is zero while the page follows a real window.
func (p *Page) Viewport() Viewport {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.screen.applied
}

// SetViewport sets a viewer's size. It applies once no agent's call is running, and never to a tab in a real window or
// one that an agent has sized.
func (p *Page) SetViewport(viewport Viewport) {
	p.resize(func(s *screen) { s.viewer = viewport })
}

// Freeze keeps viewers from changing the size until thaw is called.
func (p *Page) Freeze() (thaw func()) {
	p.inUse.RLock()
	p.AwaitAbandonedShot()
	p.resize(func(s *screen) { s.frozen++ })
	return func() {
		p.resize(func(s *screen) { s.frozen-- })
		p.inUse.RUnlock()
	}
}

// WhileUnused runs do while blocking agents' calls and resizes. It does nothing if a call is running. A screenshot
// needs this, because Chromium resizes the view while it takes one.
func (p *Page) WhileUnused(do func()) (ran bool) {
	if !p.inUse.TryLock() {
		return false
	}
	defer p.inUse.Unlock()
	p.AwaitAbandonedShot()
	p.resize(func(s *screen) { s.frozen++ })
	defer p.resize(func(s *screen) { s.frozen-- })
	do()
	return true
}

func (p *Page) resize(change func(*screen)) {
	p.mu.Lock()
	change(&p.screen)
	resized := p.screen.frozen == 0 && p.applyViewportLocked()
	p.mu.Unlock()
	if resized {
		p.events.Emit(Event{Kind: StateChanged})
	}
}

func (p *Page) applyViewportLocked() (changed bool) {
	wanted := p.lasting.Emulation().Viewport
	if !p.config.Traits.Windowed {
		wanted = cmp.Or(wanted, p.screen.viewer, DefaultViewport)
	}
	before := p.screen.applied
	if wanted == before && !p.screen.disturbed {
		return false
	}
	p.screen.applied, p.screen.disturbed = wanted, false
	if wanted == (Viewport{}) {
		cdp.Send(p.session, emulation.ClearDeviceMetricsOverride, cdp.Empty{})
	} else {
		cdp.Send(p.session, emulation.SetDeviceMetricsOverride, metrics(wanted))
	}
	if wanted.Mobile != before.Mobile {
		for s := range p.sessions {
			p.sendMobileLocked(s)
		}
	}
	return wanted != before
}

func metrics(v Viewport) emulation.SetDeviceMetricsOverrideParams {
	params := emulation.SetDeviceMetricsOverrideParams{Width: int64(v.Width), Height: int64(v.Height), DeviceScaleFactor: v.Scale, Mobile: v.Mobile}
	if !v.Mobile {
		// Without these the screen would be the same size as the viewport, unlike on any real desktop.
		params.ScreenWidth, params.ScreenHeight = max(1920, params.Width), max(1080, params.Height)
	}
	return params
}

var majorVersion = regexp.MustCompile(`\d+`)

// sendMobileLocked also sends the languages, which the protocol sets together with the user agent.
func (p *Page) sendMobileLocked(s *cdp.Session) {
	mobile, languages := p.screen.applied.Mobile, p.lasting.Emulation().languages()
	cdp.Send(s, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: mobile, MaxTouchPoints: 5})
	if !mobile {
		cdp.Send(s, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{AcceptLanguage: languages})
		p.config.Prepare(s, languages)
		return
	}
	major := majorVersion.FindString(p.config.Traits.Product)
	cdp.Send(s, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{
		UserAgent:      fmt.Sprintf("Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/%s.0.0.0 Mobile Safari/537.36", major),
		AcceptLanguage: languages,
		UserAgentMetadata: &emulation.UserAgentMetadata{
			Brands: []*emulation.UserAgentBrandVersion{{Brand: "Chromium", Version: major}}, Platform: "Android", Mobile: true,
		},
	})
}
