package live

import (
	"context"
	"strings"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/viewer/recent"
)

const maxVisitAddress = 2000

// noteVisitLocked remembers a page that the person is looking at, for the address bar to suggest.
func (s *Server) noteVisitLocked(tab *browser.Tab, state page.State) {
	notes, seen := s.notesLocked(tab), recent.Visit{URL: state.URL, Title: state.Title}
	loaded := state.Parsed && state.LoadError == "" && state.Status < 400
	lasting := tab.Kind == driver.Own && tab.Context == ""
	if seen == notes.visited || !loaded || !lasting || !strings.HasPrefix(seen.URL, "http") || len(seen.URL) > maxVisitAddress {
		return
	}
	s.recent.NoteVisit(redact.Loadable(s.Redactor.Address(seen.URL)),
		s.Redactor.Address(quote.Cut(seen.Title, maxTitle)), seen.URL != notes.visited.URL)
	notes.visited = seen
}

func (v pageCommands) suggest(_ context.Context, args Navigation) ([]recent.Visit, error) {
	return v.server.recent.Suggest(quote.Cut(args.Input, maxVisitAddress)), nil
}
