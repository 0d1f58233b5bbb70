package page

import (
	"fmt"
	"strings"

	"pillion/backend/internal/base/quote"
)

// Alteration is one way in which an agent has made a tab differ from an ordinary one.
type Alteration struct {
	// Kind is mock, block, override, viewport, phone, colorScheme, location, permissions, network, cpu, locale, timezone, video or trace.
	Kind string `json:"kind"`
	// Detail is language-neutral, so it needs no translation.
	Detail string `json:"detail"`
}

func (a Alteration) String() string { return strings.TrimSpace(a.Kind + " " + a.Detail) }

// OfRequests reports whether the alteration affects network requests.
func (a Alteration) OfRequests() bool {
	return a.Kind == "mock" || a.Kind == "block" || a.Kind == "network" || a.Kind == "override" && strings.HasPrefix(a.Detail, "Network.")
}

// NoteEndedByPerson makes the agent's next reply say that the person ended its alterations.
func (l *Lasting) NoteEndedByPerson() {
	l.addProblem("The person ended this tab's mocks, emulation and recordings.")
}

// Alterations lists the mocks, blocks and emulation that are in force.
func (l *Lasting) Alterations() (all []Alteration) {
	add := func(set bool, kind, format string, args ...any) {
		if set {
			all = append(all, Alteration{kind, quote.Cut(fmt.Sprintf(format, args...), 200)})
		}
	}
	for _, mock := range l.Mocks() {
		add(true, "mock", "%s", mock)
	}
	for _, override := range l.Overrides() {
		add(override.Method == BlockMethod, "block", "%s", strings.TrimSuffix(strings.TrimPrefix(override.Params, `{"urls":[`), "]}"))
		add(override.Method != BlockMethod, "override", "%s %s", override.Method, override.Params)
	}
	e := l.Emulation()
	add(e.Viewport.Mobile, "phone", "%d×%d", e.Viewport.Width, e.Viewport.Height)
	add(!e.Viewport.Mobile && e.Viewport != Viewport{}, "viewport", "%d×%d", e.Viewport.Width, e.Viewport.Height)
	add(e.ColorScheme != "", "colorScheme", "%s", e.ColorScheme)
	add(e.Location != Location{}, "location", "%g, %g", e.Location.Latitude, e.Location.Longitude)
	add(e.Grant != Grant{}, "permissions", "%s (%s)", e.Grant.Names, e.Grant.Origin)
	add(e.Network != "", "network", "%s", e.Network)
	add(e.CPU > 1, "cpu", "÷%g", e.CPU)
	add(e.Locale != "", "locale", "%s", e.Locale)
	add(e.Timezone != "", "timezone", "%s", e.Timezone)
	return all
}

// Recordings lists the video and the trace that are being made.
func (p *Page) Recordings() (all []Alteration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.video != nil && p.video.running {
		all = append(all, Alteration{Kind: "video"})
	}
	if p.tracingLocked() {
		all = append(all, Alteration{Kind: "trace"})
	}
	return all
}

// DropRecordings ends the video and the trace, and keeps neither.
func (p *Page) DropRecordings() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.dropTraceLocked(errNoTrace)
	if p.video != nil {
		p.closeVideo(p.video)
		p.video = nil
	}
}
