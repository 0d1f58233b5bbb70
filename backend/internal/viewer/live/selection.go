package live

import (
	"context"
	"slices"

	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/browser"
)

// selection is which tab a viewer shows, and why.
type selection struct {
	tab *browser.Tab
	// place is the tab's position in the strip.
	place int
	// chosen is set while the view stays on a tab that the person picked.
	chosen bool
	// following names the agent that they picked instead.
	following string
	// wake asks for the tab to be loaded; failure is why it could not be.
	wake, waking bool
	failure      *phrase.Message
}

func (s *selection) showLocked(tab *browser.Tab) {
	if s.tab != tab {
		s.tab, s.failure, s.wake = tab, nil, true
	}
}

// settleLocked moves the view off a tab that has gone: to its opener, else to the tab now in its place.
func (s *selection) settleLocked(tabs []*browser.Tab) {
	switch {
	case slices.Contains(tabs, s.tab):
	case s.tab != nil && slices.Contains(tabs, s.tab.Opener):
		s.showLocked(s.tab.Opener)
	case len(tabs) > 0:
		s.showLocked(tabs[min(s.place, len(tabs)-1)])
		s.chosen = false
	default:
		s.tab, s.chosen = nil, false
	}
	s.place = max(slices.Index(tabs, s.tab), 0)
}

// ownLocked picks the one of Pillion's own browsers that the viewer reports on: the viewed tab's, or else the default one.
func (s *selection) ownLocked(browsers []browser.Info) browser.Info {
	at := slices.IndexFunc(browsers, func(b browser.Info) bool {
		return s.tab != nil && b.ID == s.tab.Browser && b.Kind == driver.Own
	})
	return browsers[max(at, 0)]
}

func (v *viewer) own() (own browser.Info) {
	browsers := v.server.Browsers.Browsers()
	v.server.locked(func() { own = v.ownLocked(browsers) })
	return own
}

// chooseLocked shows a tab that the person picked. Picking one where an agent is at work follows that agent.
func (v *viewer) chooseLocked(tab *browser.Tab) {
	v.showLocked(tab)
	v.chosen, v.following = true, ""
	if activity := v.server.notesLocked(tab).activity; activity != nil {
		v.chosen, v.following = false, activity.Agent
	}
}

// wakeLocked loads or attaches the viewed tab. A browser that the person closed stays closed until they ask.
func (v *viewer) wakeLocked(running bool) {
	tab := v.tab
	if tab == nil || !v.visible || v.waking {
		return
	}
	wanted := v.wake || running && v.failure == nil && tab.Kind == driver.Own && tab.Info().Asleep
	v.wake = false
	if !wanted || tab.Attached() != nil {
		return
	}
	v.waking = true
	go v.guard(func() {
		ctx, cancel := context.WithTimeout(v.life, commandTimeout)
		defer cancel()
		_, err := tab.Page(ctx)
		v.server.update(func() {
			v.waking = false
			if err != nil && v.tab == tab {
				v.failure = forPerson(err)
			}
		})
	})
}
