package page

import (
	"context"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/emulation"

	"pillion/backend/internal/chrome/cdp"
)

// Emulation is what an agent asked for. It overrides every viewer. A zero field keeps the browser's default.
type Emulation struct {
	Viewport Viewport `json:"viewport,omitzero"`
	// ColorScheme is light or dark.
	ColorScheme string   `json:"colorScheme,omitzero"`
	Location    Location `json:"location,omitzero"`
	Grant       Grant    `json:"grant,omitzero"`
	// Network is a key of Networks.
	Network string `json:"network,omitzero"`
	// CPU is how many times slower the page runs.
	CPU      float64 `json:"cpu,omitzero"`
	Locale   string  `json:"locale,omitzero"`
	Timezone string  `json:"timezone,omitzero"`
}

// Location is a place on earth, in degrees.
type Location struct {
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
}

// Link is the speed of a network: milliseconds for each request, and bytes a second.
type Link struct {
	Offline  bool    `json:"offline"`
	Latency  float64 `json:"latency"`
	Download float64 `json:"downloadThroughput"`
	Upload   float64 `json:"uploadThroughput"`
}

// Networks are the speeds that DevTools offers under these names.
var Networks = map[string]Link{
	"offline": {Offline: true},
	"3g":      {Latency: 2000, Download: 50_000, Upload: 50_000},
	"slow-4g": {Latency: 562.5, Download: 180_000, Upload: 84_375},
	"fast-4g": {Latency: 165, Download: 1_012_500, Upload: 168_750},
}

// It is deprecated and so not generated, but older browsers lack what replaces it.
var emulateNetwork = cdp.Command[Link, cdp.Empty]{Method: "Network.emulateNetworkConditions"}

// replies are the answers to commands that were sent together.
type replies []cdp.Reply[cdp.Empty]

func (r replies) await(ctx context.Context) error {
	for _, reply := range r {
		if _, err := reply.Wait(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (e Emulation) languages() string {
	base, _, _ := strings.Cut(e.Locale, "-")
	return strings.Join(slices.Compact([]string{e.Locale, base}), ",")
}

// Emulate replaces the tab's emulation. Commands sent afterwards see it applied. The returned function waits for the
// browser, and returns an error if it refused any part.
func (p *Page) Emulate(wanted Emulation) (await func(context.Context) error) {
	before := p.tab.Emulation()
	p.tab.SetEmulation(wanted)
	var sent replies
	p.mu.Lock()
	for s := range p.sessions {
		if all := p.sendEmulationLocked(s, before, wanted); s == p.session {
			sent = all
		}
	}
	p.Screen.applyLocked()
	p.mu.Unlock()
	if wanted.Grant != before.Grant || wanted.Location != before.Location {
		p.permissions.revoke()
		sent = append(sent, p.permissions.grant(p.State().URL)...)
	}
	p.events.Emit(Event{Kind: StateChanged})
	return sent.await
}

// emulateLocked brings a new session up to date.
func (p *Page) emulateLocked(s *cdp.Session) {
	if s == p.session {
		p.Screen.applyLocked()
	} else if p.Screen.applied.Mobile {
		p.Screen.sendMobileLocked(s)
	}
	p.sendEmulationLocked(s, Emulation{}, p.tab.Emulation())
	if len(p.tab.Mocks()) > 0 {
		p.sendBypassLocked(s)
	}
	for _, override := range p.tab.Overrides() {
		override.send(s)
	}
}

// sendEmulationLocked sends what differs, apart from the viewport and the permissions.
func (p *Page) sendEmulationLocked(s *cdp.Session, before, wanted Emulation) (sent replies) {
	if wanted.ColorScheme != before.ColorScheme {
		sent = append(sent, cdp.Send(s, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: wanted.ColorScheme}},
		}))
	}
	switch at := wanted.Location; at {
	case before.Location:
	case Location{}:
		sent = append(sent, cdp.Send(s, emulation.ClearGeolocationOverride, cdp.Empty{}))
	default:
		sent = append(sent, cdp.Send(s, emulation.SetGeolocationOverride,
			emulation.SetGeolocationOverrideParams{Latitude: &at.Latitude, Longitude: &at.Longitude, Accuracy: new(10.0)}))
	}
	if wanted.Network != before.Network {
		sent = append(sent, cdp.Send(s, emulateNetwork, Networks[wanted.Network]))
	}
	if wanted.CPU != before.CPU {
		sent = append(sent, cdp.Send(s, emulation.SetCPUThrottlingRate,
			emulation.SetCPUThrottlingRateParams{Rate: max(1, wanted.CPU)}))
	}
	if wanted.Locale != before.Locale {
		sent = append(sent, cdp.Send(s, emulation.SetLocaleOverride,
			emulation.SetLocaleOverrideParams{Locale: strings.ReplaceAll(wanted.Locale, "-", "_")}))
		p.Screen.sendMobileLocked(s)
	}
	if wanted.Timezone != before.Timezone {
		// Chromium only refuses an unknown zone while none is set.
		cdp.Send(s, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{})
		sent = append(sent, cdp.Send(s, emulation.SetTimezoneOverride,
			emulation.SetTimezoneOverrideParams{TimezoneID: wanted.Timezone}))
	}
	return sent
}
