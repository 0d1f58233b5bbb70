package live

import (
	"context"
	"slices"
	"time"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/page"
)

const (
	// Calls take milliseconds and models seconds, so an agent counts as active for a while after each.
	activityLingers = 4 * time.Second
	// The view does not switch tabs while the person is using it.
	handsOnFor = 3 * time.Second
)

func (s *Server) onBrowserEvent(event browser.Event) {
	s.update(func() {
		switch event.Kind {
		case browser.TabClosed:
			s.noteClosedLocked(event.Tab)
			delete(s.notes, event.Tab.ID)
			for v := range s.viewers {
				delete(v.choosers, event.Tab)
			}
		case browser.TabAttached:
			if p := event.Tab.Attached(); p != nil {
				p.Attend(func(request page.PermissionRequest) bool { return s.takePermissionRequest(event.Tab, request) })
			}
		case browser.DownloadChanged:
			s.noteDownload(event.Download)
		case browser.TabOpened:
			for v := range s.viewers {
				if v.tab != nil && event.Tab.Opener == v.tab && v.person.PressedWithin(handsOnFor) && !v.person.PressedAside() {
					v.showLocked(event.Tab)
				}
			}
		default:
		}
	})
}

func (s *Server) onControlEvent(event control.Event) {
	tab, _ := s.Browsers.Tab(event.Tab)
	controlled := s.Control.State()
	s.update(func() {
		s.noteActivityLocked(controlled)
		for v := range s.viewers {
			if event.Kind == control.AgentEnded && v.following == event.Agent {
				v.following = ""
			}
		}
		if tab == nil {
			return
		}
		switch event.Kind {
		case control.AgentActed, control.HelpAsked:
			s.followLocked(tab, event, controlled)
		case control.AgentClicked:
			for v := range s.viewers {
				if v.tab == tab {
					v.send(Ripple{At: event.Point})
				}
			}
		default:
		}
	})
}

func (s *Server) noteActivityLocked(controlled control.State) {
	for id, state := range controlled.Tabs {
		if notes := s.notes[id]; notes != nil && state.Held {
			notes.activity = nil // It would show again after the hand-back.
		}
		tab, err := s.Browsers.Tab(id)
		if err != nil || state.Held || state.Activity == nil || state.Activity.Verb == "ask_user" {
			continue
		}
		for _, elsewhere := range s.notes {
			if elsewhere.activity != nil && elsewhere.activity.Agent == state.Activity.Agent {
				elsewhere.activity = nil
			}
		}
		notes := s.notesLocked(tab)
		notes.activity = s.describeActivity(state.Activity)
		notes.activity.Driving = false
		if notes.quiet != nil {
			notes.quiet.Stop()
		}
		noted := notes.activity
		notes.quiet = time.AfterFunc(activityLingers, func() {
			s.update(func() {
				if notes.activity == noted {
					notes.activity = nil
				}
			})
		})
	}
}

func (s *Server) describeActivity(activity *control.Activity) *Activity {
	return &Activity{Agent: activity.Agent, Verb: activity.Verb, Object: s.Redactor.Text(activity.Object), Driving: activity.Acts}
}

// followLocked moves viewers to the tab of an event, unless they have something better to show.
func (s *Server) followLocked(tab *browser.Tab, event control.Event, controlled control.State) {
	if len(s.viewers) == 0 {
		s.lastViewed = tab
	}
	for v := range s.viewers {
		if v.following != "" && v.following != event.Agent {
			continue
		}
		if v.tab != nil && v.tab.Err() == nil {
			shown, activity := controlled.Tabs[v.tab.ID], s.notesLocked(v.tab).activity
			inUse := v.visible && (v.chosen || v.person.PressedWithin(handsOnFor))
			// Two busy agents would otherwise switch the view back and forth.
			watching := v.following == "" && event.Kind == control.AgentActed && activity != nil && activity.Agent != event.Agent
			if inUse || watching || shown.Held {
				continue
			}
		}
		v.showLocked(tab)
	}
}

// Followed names the agent that the view is to stay with.
type Followed struct {
	Agent string `json:"agent"`
}

func (v viewCommands) follow(_ context.Context, args Followed) error {
	s := v.server
	agents := s.Control.State().Agents
	index := slices.IndexFunc(agents, func(a control.AgentState) bool { return a.Name == args.Agent && !a.Away })
	if index < 0 {
		return nil // The agent has ended since the viewer last heard of it.
	}
	s.update(func() {
		id := agents[index].Current
		for at, notes := range s.notes {
			if notes.activity != nil && notes.activity.Agent == args.Agent {
				id = at
			}
		}
		if tab, _ := s.Browsers.Tab(id); tab != nil {
			v.showLocked(tab)
		}
		v.chosen, v.following = false, args.Agent
	})
	return nil
}

// listed leaves out the tabs of the person's everyday browser that have nothing to do with agents.
func (s *Server) listed(controlled control.State) []*browser.Tab {
	return slices.DeleteFunc(s.Browsers.Tabs(), func(tab *browser.Tab) bool {
		state := controlled.Tabs[tab.ID]
		return tab.Kind == driver.Personal && state.Owner == "" && state.Hold == 0
	})
}
