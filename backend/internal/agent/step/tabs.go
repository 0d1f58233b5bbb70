package step

import (
	"os"
	"strings"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/formats/storagestate"
	"pillion/backend/internal/tab/browser"
)

const maxContextName = 40

// InContext contains the parameters that put a tab into a context.
type InContext struct {
	Context      string `json:"context" doc:"Name of throw-away cookies and storage, to be another user"`
	StorageState string `json:"storageState" doc:"Playwright file that seeds a new context"`
}

func (a InContext) name() string { return strings.ToLower(quote.Squeeze(a.Context)) }

func (a InContext) check() error {
	switch {
	case quote.Length(a.name()) > maxContextName:
		return fault.Invalid("A context's name has at most %d characters. Choose a shorter one.", maxContextName)
	case a.StorageState != "" && a.name() == "":
		return fault.Invalid("storageState needs context, a name for the cookies and storage that it seeds.")
	}
	return nil
}

// Fits reports whether a tab that is open already will do. A seed needs a new context, and so a new tab.
func (a InContext) Fits(tab *browser.Tab) bool {
	return a.StorageState == "" && (a.name() == "" || a.name() == tab.ContextName)
}

// NewContext says what a context began with. Seed is nil if it began empty.
type NewContext struct{ Seed *storagestate.State }

// ChooseTab enters the tab that a navigation is for, and opens one if need be.
func (s *Session) ChooseTab(n Navigation) error {
	if err := n.check(); err != nil {
		return err
	}
	mustExist := n.Action != "" || s.TabID != "" && !n.NewTab
	if mustExist || !n.NewTab {
		tab, err := s.Control.Find(s.TabID, control.Leave)
		switch {
		case err != nil:
			return err
		case mustExist && tab == nil:
			return fault.Invalid("You have no tab to %s in. Open one with url, or name one with tab.", n.Action)
		case mustExist && !n.Fits(tab):
			return fault.Invalid("%s cannot move into that context or be seeded. Give url with newTab.", tab.ID)
		case !mustExist && tab != nil && n.Browser != "":
			id, err := s.Browsers.Choose(n.Browser)
			if err != nil {
				return err
			}
			if id != tab.Browser {
				tab = nil
			}
		}
		if tab != nil && n.Fits(tab) {
			return s.Use(control.Leave)
		}
	}
	return s.openTab(n.Browser, n.InContext)
}

func (s *Session) openTab(browserName string, in InContext) error {
	wanted, start := browser.Context{Name: in.name()}, &NewContext{}
	if in.StorageState != "" {
		state, err := s.readStorageState(in.StorageState)
		if err != nil {
			return err
		}
		wanted.Seed, start.Seed = &driver.Seed{Cookies: state.Cookies, LocalStorage: state.LocalStorage}, &state
	}
	tab, err := s.Control.OpenIn(browserName, wanted)
	if err != nil {
		return err
	}
	if s.TabID = tab.ID; tab.BeganContext {
		s.NewContext = start
		s.noteSeeded(tab, start.Seed)
	}
	return s.Use(control.Leave)
}

func (s *Session) readStorageState(path string) (state storagestate.State, err error) {
	if path, err = s.Files().ForReading(path); err != nil {
		return state, err
	}
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		state, err = storagestate.Read(file)
	}
	if err != nil {
		return state, fault.Invalid("%q cannot seed a context: %v. Give a file that Playwright's storageState saved.", path, err)
	}
	return state, nil
}
