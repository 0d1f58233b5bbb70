package live

import (
	"context"
	"slices"

	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/page"
)

const maxClosedTabs = 25

// opening is a tab that the person asks for.
type opening struct {
	address string
	in      place
	view    page.View
	// before is the tab that it goes in front of, or nil for the end.
	before *browser.Tab
}

// closedTab is one that the person closed, and can open again.
type closedTab struct {
	address, profile string
	position         int
	view             page.View
}

// NewTab opens a tab of the person's, blank unless it has a URL.
type NewTab struct {
	URL        string `json:"url"`
	Background bool   `json:"background"`
}

func (v tabCommands) newTab(ctx context.Context, args NewTab) error {
	s := v.server
	err := v.open(ctx, opening{address: s.URLs().ForPerson(args.URL), in: v.placeFor(ctx, args)}, args.Background)
	if err != nil && v.unlessShown(err) == nil {
		s.update(func() { v.unopened = &args })
		return nil
	}
	return err
}

func (v tabCommands) open(ctx context.Context, wanted opening, background bool) error {
	if err := v.mayOpen(wanted.address); err != nil {
		return err
	}
	return v.server.openTab(ctx, wanted, func(tab *browser.Tab) {
		if !background {
			v.chooseLocked(tab)
		}
	})
}

// Open loads an address or a search in a new tab, and shows it in every viewer.
func (s *Server) Open(ctx context.Context, input string) error {
	return s.openTab(ctx, opening{address: s.URLs().ForPerson(input)}, func(tab *browser.Tab) {
		s.lastViewed = tab
		for v := range s.viewers {
			v.chooseLocked(tab)
		}
	})
}

// openTab opens a tab of the person's; opened runs under the lock, before the tab loads.
func (s *Server) openTab(ctx context.Context, wanted opening, opened func(*browser.Tab)) error {
	tab, err := s.openIn(ctx, wanted.in)
	if err != nil {
		return err
	}
	if wanted.before != nil {
		s.Browsers.Move(tab, wanted.before)
	}
	s.Control.PersonInput(tab)
	tab.State.EditView(func(view *page.View) { *view = wanted.view })
	s.update(func() { opened(tab) })
	p, err := tab.Page(ctx)
	if err != nil || wanted.address == browser.Blank {
		return err
	}
	s.recordStep(tab, flow.Step{Op: flow.Navigate, URL: wanted.address})
	return p.Resume(ctx, wanted.address)
}

// beside is an opening next to a tab, with its sign-ins. The person's own browser gets none, since viewers would not list it.
func (s *Server) beside(tab *browser.Tab, address string) opening {
	wanted := opening{address: address, before: s.tabAt(slices.Index(s.Browsers.Tabs(), tab) + 1)}
	if tab.Kind != driver.Personal {
		wanted.in = place{tab.Browser, tab.ContextName}
	}
	return wanted
}

func (s *Server) tabAt(position int) *browser.Tab {
	if tabs := s.Browsers.Tabs(); position < len(tabs) {
		return tabs[position]
	}
	return nil
}

func (v tabCommands) duplicateTab(ctx context.Context, args TabID) error {
	tab, err := v.server.Browsers.Tab(args.Tab)
	if err != nil {
		return errTabClosed
	}
	wanted := v.server.beside(tab, redact.Loadable(tab.Info().URL))
	wanted.view = tab.State.View()
	return v.open(ctx, wanted, false)
}

// closeTab closes the named tab, or else the one that the person sees. A page that asks whether
// to leave is shown with its question, and closing it once more closes it anyway.
func (v tabCommands) closeTab(ctx context.Context, args TabID) error {
	s := v.server
	tab, _ := s.Browsers.Tab(args.Tab)
	if args.Tab == "" {
		tab, _ = v.seenTab(ctx)
	}
	if tab == nil {
		return nil
	}
	s.recordStep(tab, flow.Step{Op: flow.Close})
	position := slices.Index(s.Browsers.Tabs(), tab)
	s.update(func() { s.notesLocked(tab).closedAt = &position })
	if p := tab.Attached(); p != nil && !s.isHung(tab) && v.maySee(tab) && !s.Control.AgentActs(tab) {
		if s.awaitInput(ctx, tab); p.AskToClose(ctx) {
			s.update(func() { v.chooseLocked(tab) })
			return nil
		}
	}
	return tab.Close(ctx)
}

// noteClosedLocked leaves out tabs whose cookies are thrown away with them.
func (s *Server) noteClosedLocked(tab *browser.Tab) {
	notes, address := s.notes[tab.ID], tab.Info().URL
	if notes == nil || notes.closedAt == nil || address == browser.Blank || tab.Context != "" || tab.Kind == driver.Personal {
		return
	}
	s.closed = append(s.closed[max(len(s.closed)+1-maxClosedTabs, 0):],
		closedTab{redact.Loadable(address), tab.Browser, max(*notes.closedAt, 0), tab.State.View()})
}

func (v tabCommands) reopenTab(ctx context.Context, _ none) (err error) {
	s := v.server
	var last *closedTab
	s.update(func() {
		if n := len(s.closed) - 1; n >= 0 {
			if err = v.mayOpen(s.closed[n].address); err == nil {
				last, s.closed = new(s.closed[n]), s.closed[:n]
			}
		}
	})
	if last == nil {
		return err
	}
	if err = v.open(ctx, opening{
		address: last.address, in: place{profile: last.profile}, view: last.view, before: s.tabAt(last.position),
	}, false); err != nil {
		s.update(func() { s.closed = append(s.closed, *last) })
	}
	return err
}

// Move puts a tab in front of another, or with no other at the end.
type Move struct {
	Tab    string `json:"tab"`
	Before string `json:"before"`
}

func (v tabCommands) moveTab(_ context.Context, args Move) error {
	tab, _ := v.server.Browsers.Tab(args.Tab)
	before, _ := v.server.Browsers.Tab(args.Before)
	v.server.Browsers.Move(tab, before)
	return nil
}
