package page

import (
	"fmt"
	"strings"

	"pillion/backend/internal/base/quote"
)

// Alteration is one way in which an agent has made a tab differ from an ordinary one.
type Alteration struct {
	// Kind is mock, block, override, viewport, phone, colorScheme, location, permissions, network, cpu, locale,
	// timezone, video or trace.
	Kind string `json:"kind"`
	// Detail is language-neutral, so it needs no translation.
	Detail string `json:"detail"`

	// method is an override's.
	method string
}

func (a Alteration) String() string { return strings.TrimSpace(a.Kind + " " + a.Detail) }

// OfRequests reports whether the alteration affects network requests.
func (a Alteration) OfRequests() bool {
	return a.Kind == "mock" || a.Kind == "block" || a.Kind == "network" || strings.HasPrefix(a.method, "Network.")
}

// NoteEndedByPerson makes the agent's next reply say that the person ended its alterations.
func (t *TabState) NoteEndedByPerson() {
	t.addProblem("The person ended this tab's mocks, emulation and recordings.")
}

// Alterations lists the mocks, blocks and emulation that are in force.
func (t *TabState) Alterations() (all []Alteration) {
	add := func(set bool, kind, format string, args ...any) {
		if set {
			all = append(all, Alteration{Kind: kind, Detail: quote.Cut(fmt.Sprintf(format, args...), 200)})
		}
	}
	for _, mock := range t.Mocks() {
		add(true, "mock", "%s", mock)
	}
	for _, override := range t.Overrides() {
		add(override.Method == BlockMethod, "block", "%s",
			strings.TrimSuffix(strings.TrimPrefix(override.Params, `{"urls":[`), "]}"))
		add(override.Method != BlockMethod, "override", "%s %s", override.Method, override.Params)
		all[len(all)-1].method = override.Method
	}
	e := t.Emulation()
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
	if p.Video.Running() {
		all = append(all, Alteration{Kind: "video"})
	}
	if p.Tracer.Running() {
		all = append(all, Alteration{Kind: "trace"})
	}
	return all
}
