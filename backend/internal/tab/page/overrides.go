package page

import (
	"slices"
	"strings"

	"pillion/backend/internal/chrome/cdp"
)

// BlockMethod is the command that blocks addresses.
const BlockMethod = "Network.setBlockedURLs"

// Override is an agent's raw CDP command that has a lasting effect.
type Override struct {
	Method string `json:"method"`
	// Params is JSON.
	Params string `json:"params"`
}

// undoing gives the command that ends each kind of override.
var undoing = map[string]Override{
	BlockMethod:                {BlockMethod, `{"urls":[]}`},
	"Network.setCacheDisabled": {"Network.setCacheDisabled", `{"cacheDisabled":false}`},
	"Network.emulateNetworkConditions": {
		"Network.emulateNetworkConditions", `{"downloadThroughput":-1,"latency":0,"offline":false,"uploadThroughput":-1}`,
	},
	"Emulation.setCPUThrottlingRate":        {"Emulation.setCPUThrottlingRate", `{"rate":1}`},
	"Emulation.setEmulatedMedia":            {"Emulation.setEmulatedMedia", `{}`},
	"Emulation.setEmulatedVisionDeficiency": {"Emulation.setEmulatedVisionDeficiency", `{"type":"none"}`},
	"Emulation.setGeolocationOverride":      {"Emulation.clearGeolocationOverride", `{}`},
	"Emulation.setLocaleOverride":           {"Emulation.setLocaleOverride", `{}`},
	"Emulation.setTimezoneOverride":         {"Emulation.setTimezoneOverride", `{"timezoneId":""}`},
}

func (o Override) send(s *cdp.Session) {
	cdp.Send(s, cdp.Command[cdp.Raw, cdp.Empty]{Method: o.Method}, cdp.Raw(o.Params))
}

// Overrides returns those in force.
func (t *TabState) Overrides() []Override {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.overrides
}

func (t *TabState) overridden(method string) bool {
	return slices.ContainsFunc(t.Overrides(), func(o Override) bool { return o.Method == method })
}

// setOverride replaces a method's override. With empty params it only removes it.
func (t *TabState) setOverride(method, params string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.overrides = slices.DeleteFunc(slices.Clone(t.overrides), func(o Override) bool { return o.Method == method })
	if params != "" {
		t.overrides = append(t.overrides, Override{method, params})
	}
}

// ForgetEmulation ends the emulation and the overrides of a tab that has no session.
func (t *TabState) ForgetEmulation() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.emulation, t.overrides = Emulation{}, nil
}

// NoteCommand records a raw command that the tab has accepted from an agent. One with a lasting effect is also sent to
// the other frames, and kept as an override. Its JSON keys must be sorted.
func (p *Page) NoteCommand(sent Override) {
	p.mu.Lock()
	if strings.HasPrefix(sent.Method, "Profiler.") {
		p.Tracer.profiled.Store(sent.Method != "Profiler.disable")
	}
	for method, undo := range undoing {
		switch {
		case sent == undo:
			p.tab.setOverride(method, "")
		case sent.Method == method:
			p.tab.setOverride(method, sent.Params)
		default:
			continue
		}
		for s := range p.sessions {
			if s != p.session {
				sent.send(s)
			}
		}
	}
	p.mu.Unlock()
	p.events.Emit(Event{Kind: StateChanged})
}

// EndOverrides undoes the override of one method, or all overrides if method is empty.
func (p *Page) EndOverrides(method string) {
	p.mu.Lock()
	for _, override := range p.tab.Overrides() {
		if method != "" && method != override.Method {
			continue
		}
		p.tab.setOverride(override.Method, "")
		for s := range p.sessions {
			undoing[override.Method].send(s)
			p.sendBypassLocked(s)
		}
	}
	p.mu.Unlock()
	p.events.Emit(Event{Kind: StateChanged})
}
