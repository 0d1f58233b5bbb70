package tools

import (
	"fmt"
	"os"
	"strings"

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
		return invalid("A context's name has at most %d characters. Choose a shorter one.", maxContextName)
	case a.StorageState != "" && a.name() == "":
		return invalid("storageState needs context, a name for the cookies and storage that it seeds.")
	}
	return nil
}

// fits reports whether a tab that is open already will do. A seed needs a new context, and so a new tab.
func (a InContext) fits(tab *browser.Tab) bool {
	return a.StorageState == "" && (a.name() == "" || a.name() == tab.ContextName)
}

// openTab opens the agent's new current tab, and says what a new context starts with.
func openTab(c *call, browserName string, in InContext) (*browser.Tab, error) {
	wanted, start := browser.Context{Name: in.name()}, "no cookies"
	if in.StorageState != "" {
		state, err := readStorageState(c, in.StorageState)
		if err != nil {
			return nil, err
		}
		wanted.Seed, start = &driver.Seed{Cookies: state.Cookies, LocalStorage: state.LocalStorage}, describeState(state)
	}
	tab, err := c.Control.OpenIn(browserName, wanted)
	if err == nil && tab.BeganContext {
		c.reply.sayf("The context is new and ends with its last tab. It began with %s.", start)
	}
	return tab, err
}

func readStorageState(c *call, path string) (state storagestate.State, err error) {
	if path, err = fileRules(c).ForReading(path); err != nil {
		return state, err
	}
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		state, err = storagestate.Read(file)
	}
	if err != nil {
		return state, invalid("%q cannot seed a context: %v. Give a file that Playwright's storageState saved.", path, err)
	}
	return state, nil
}

func describeState(state storagestate.State) string {
	text := fmt.Sprintf("the file's cookies (%d) and localStorage (origins: %d)", len(state.Cookies), len(state.LocalStorage))
	if state.Expired > 0 {
		text += fmt.Sprintf("; expired cookies left out: %d", state.Expired)
	}
	if state.HasIndexedDB {
		text += "; its IndexedDB is not loaded"
	}
	return text
}

// contextNote follows a tab's address wherever a reply names the tab.
func contextNote(tab *browser.Tab) string {
	if tab.ContextName == "" {
		return ""
	}
	return " context=" + quote.Text(tab.ContextName)
}
