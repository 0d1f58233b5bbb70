package live

import (
	"context"

	"pillion/backend/internal/tab/browser"
)

// Alteration is a mock, an emulation or a recording that an agent has put on a tab.
type Alteration struct {
	Kind   string `json:"kind" enum:"mock,block,override,viewport,phone,colorScheme,location,permissions,network,cpu,locale,timezone,video,trace"`
	Detail string `json:"detail"`
}

func (s *Server) alterationsOf(tab *browser.Tab) (described []Alteration) {
	for _, alteration := range tab.Alterations() {
		described = append(described, Alteration{alteration.Kind, s.Redactor.Text(alteration.Detail)})
	}
	return described
}

func (v handOffCommands) endAlterations(ctx context.Context, _ none) error {
	tab, err := v.seenTab(ctx)
	if err != nil || len(tab.Alterations()) == 0 {
		return err
	}
	if !v.server.Control.PersonInput(tab) {
		return errAgentActs
	}
	tab.State.NoteEndedByPerson()
	tab.EndAlterations()
	return nil
}
