package live

import "pillion/backend/internal/base/settings"

// Summary is the minimal state that a tray icon shows.
type Summary struct {
	// Driving names an agent that is at work, and Asking one that waits for the person.
	Driving, Asking string
	// Held is set while the person holds any tab.
	Held     bool
	Windowed bool
	Lang     string
}

// Summary returns the current summary; Changed says when to ask again.
func (s *Server) Summary() Summary {
	controlled, current := s.Control.State(), s.Settings.Get()
	summary := Summary{Held: controlled.HoldAll, Windowed: current.Mode == settings.ModeWindow, Lang: current.Lang}
	for _, approval := range controlled.Approvals {
		summary.Asking = approval.Agent
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for id, tab := range controlled.Tabs {
		switch notes := s.notes[id]; {
		case tab.Ask != nil:
			summary.Asking, summary.Held = max(summary.Asking, tab.Ask.Agent), true
		case tab.Held:
			summary.Held = true
		case tab.Activity != nil:
			summary.Driving = max(summary.Driving, tab.Activity.Agent)
		case notes != nil && notes.activity != nil:
			summary.Driving = max(summary.Driving, notes.activity.Agent)
		}
	}
	return summary
}
