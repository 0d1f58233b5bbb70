package step

import (
	"bytes"
	"io"
	"os"
	"strings"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/guard"
	"pillion/backend/internal/base/policy"
	"pillion/backend/internal/formats/storagestate"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/page"
)

// uploadSearched is how much of an uploaded file the guard searches.
const uploadSearched = 256 << 10

// noteSignIn tells the guard of the sites on which a password was entered: a form's own, and that of the page around it.
func (d *Deps) noteSignIn(tab *browser.Tab, addresses ...string) {
	for _, address := range addresses {
		if policy.Origin(address) != "" {
			d.Hub.Guard().SignIn(control.JarOf(tab), policy.Party(address))
		}
	}
}

func (s *Session) noteSeeded(tab *browser.Tab, seed *storagestate.State) {
	if seed == nil {
		return
	}
	for _, cookie := range seed.Cookies {
		s.noteSignIn(tab, "https://"+strings.TrimPrefix(cookie.Domain, "."))
	}
	for origin := range seed.LocalStorage {
		s.noteSignIn(tab, origin)
	}
}

func sourceOf(tab *browser.Tab) guard.Source {
	return guard.Source{Jar: control.JarOf(tab), URL: tab.Info().URL}
}

// NoteRead tells the guard of a text that the agent gets from the call's tab.
func (s *Session) NoteRead(text string) { s.NoteReadIn(s.Tab, text) }

// NoteReadIn is NoteRead for any tab, which may be nil.
func (s *Session) NoteReadIn(tab *browser.Tab, text string) {
	if tab != nil && text != "" && s.Settings.Get().Guard {
		s.Hub.Guard().Read(s.Control.Reader(), sourceOf(tab), text)
	}
}

// NotePage is NoteRead for the page's own text, in which only the call's arguments may be echoed.
func (s *Session) NotePage(text, arguments string) {
	if s.Settings.Get().Guard {
		s.Hub.Guard().Shown(s.Control.Reader(), sourceOf(s.Tab), text, arguments)
	}
}

// addressOf returns whose a document is: its own address, or for a frame that has no site, the page's. Nil is the top one.
func (s *Session) addressOf(d *page.Document) string {
	if d != nil && d.Frame.Parent != nil && policy.Origin(d.URL) != "" {
		return d.URL
	}
	// An empty pop-up belongs to its opener.
	tab := s.Tab
	for tab.Opener != nil && policy.Site(tab.Info().URL) == "" {
		tab = tab.Opener
	}
	return tab.Info().URL
}

// MaySendTo applies the guard to a text for the site of an address, or for the tab's if that names none.
func (s *Session) MaySendTo(address, text string) error {
	if policy.Origin(address) == "" {
		address = s.addressOf(nil)
	}
	return s.Control.MaySend(address, text)
}

// mayEnter applies the guard to all that an action gives a document.
func (s *Session) mayEnter(step action.Step, d *page.Document) error {
	texts := []string{step.Entered()}
	if s.Control.Guarded() && s.Hub.Guard().HasPrivate(s.Control.Reader()) {
		if step.Pastes() {
			pasted, err := s.Clipboard(s.Tab.Browser, nil)
			if err != nil {
				return err
			}
			texts = append(texts, pasted)
		}
		for _, path := range step.Files {
			texts = append(texts, textOfFile(path))
		}
	}
	return s.Control.MaySend(s.addressOf(d), strings.Join(texts, "\n"))
}

// textOfFile is empty for a file that is no text. The upload reports one that cannot be read.
func textOfFile(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, uploadSearched))
	if bytes.IndexByte(start, 0) >= 0 {
		return ""
	}
	return string(start)
}
