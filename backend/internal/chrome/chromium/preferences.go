package chromium

import (
	"errors"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pillion/backend/internal/base/settings"
)

var browserSchemes = []string{
	"http://*", "https://*", "file://*", "data://*", "blob://*", "filesystem://*", "about://*", "view-source://*",
	"chrome://*", "chrome-extension://*", "chrome-untrusted://*", "devtools://*",
}

// continueSession is "Continue where you left off". Without it, closing the last tab deletes the cookies with no expiry.
const continueSession = 1

type preferences struct {
	Policy struct {
		Blocked []string       `json:"url_blocklist,omitempty"`
		Allowed []string       `json:"url_allowlist,omitempty"`
		Rest    jsontext.Value `json:",inline"`
	} `json:"policy"`
	Session struct {
		OnStartup int            `json:"restore_on_startup"`
		Rest      jsontext.Value `json:",inline"`
	} `json:"session"`
	// An address, or a field that "Show password" has made a plain one, may have a password in it.
	History struct {
		Off  bool           `json:"saving_disabled"`
		Rest jsontext.Value `json:",inline"`
	} `json:"history"`
	Autofill struct {
		On   *bool          `json:"profile_enabled"`
		Rest jsontext.Value `json:",inline"`
	} `json:"autofill"`
	Intl languages      `json:"intl,omitzero"`
	Rest jsontext.Value `json:",inline"`
}

// Chromium stores the languages of a start, and would prefer them to the system's ever after.
type languages struct {
	Accepted string         `json:"accept_languages,omitzero"`
	Selected string         `json:"selected_languages,omitzero"`
	Rest     jsontext.Value `json:",inline"`
}

// setPreferences keeps sessions but no history and no languages, and sets whether frames are blocked from opening
// another application.
// Without a window, the confirmation dialog would block all input to the tab, and no command can close it.
func (p profile) setPreferences(block bool) error {
	path := p.path("Default", "Preferences")
	var saved preferences
	text, err := os.ReadFile(path)
	if err == nil && json.Unmarshal(text, &saved, jsontext.AllowInvalidUTF8(true)) != nil {
		// Chromium starts afresh from a damaged file, and so does this.
		saved, err = preferences{}, settings.SetAside(path)
	}
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	safe := block == (saved.Policy.Blocked != nil) && saved.Session.OnStartup == continueSession && saved.History.Off &&
		saved.Autofill.On != nil && !*saved.Autofill.On
	saved.Intl.Accepted, saved.Intl.Selected = "", ""
	saved.Session.OnStartup, saved.History.Off, saved.Autofill.On = continueSession, true, new(false)
	if saved.Policy.Blocked, saved.Policy.Allowed = nil, nil; block {
		saved.Policy.Blocked, saved.Policy.Allowed = []string{"*"}, browserSchemes
	}
	if text, err = json.Marshal(saved, jsontext.AllowInvalidUTF8(true)); err == nil {
		err = settings.WriteWhole(path, text)
	}
	if safe {
		return nil // A full disk must not stop the browser for the languages alone.
	}
	return err
}
