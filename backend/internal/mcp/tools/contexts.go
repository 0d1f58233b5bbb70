package tools

import (
	"fmt"
	"strings"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/formats/storagestate"
	"pillion/backend/internal/tab/browser"
)

// sayNewContext says what a context that the call has made starts with.
func (c *call) sayNewContext() {
	if c.NewContext != nil {
		c.reply.sayf("The context is new and ends with its last tab. It began with %s.", describeSeed(c.NewContext.Seed))
	}
}

func describeSeed(state *storagestate.State) string {
	if state == nil {
		return "no cookies"
	}
	text := fmt.Sprintf("the file's cookies (%d) and localStorage (origins: %d)", len(state.Cookies), len(state.LocalStorage))
	if state.Expired > 0 {
		text += fmt.Sprintf("; expired cookies left out: %d", state.Expired)
	}
	if state.Unloaded != nil {
		text += "; not loaded: " + strings.Join(state.Unloaded, ", ")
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
