package chromium

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/natefinch/atomic"
)

var browserSchemes = []string{
	"http://*", "https://*", "file://*", "data://*", "blob://*", "filesystem://*", "about://*", "view-source://*",
	"chrome://*", "chrome-extension://*", "chrome-untrusted://*", "devtools://*",
}

type preferences struct {
	Policy struct {
		Blocked []string       `json:"url_blocklist,omitempty"`
		Allowed []string       `json:"url_allowlist,omitempty"`
		Rest    jsontext.Value `json:",inline"`
	} `json:"policy"`
	Rest jsontext.Value `json:",inline"`
}

// blockAppLinks sets whether frames are blocked from opening another application. Without a window, the confirmation
// dialog would block all input to the tab, and no command can close it.
func (p profile) blockAppLinks(block bool) error {
	path := p.path("Default", "Preferences")
	var saved preferences
	// Chromium starts afresh from a file that is missing or damaged, and so does this.
	text, _ := os.ReadFile(path)
	if json.Unmarshal(text, &saved, jsontext.AllowInvalidUTF8(true)) != nil {
		saved = preferences{}
	}
	if block == (saved.Policy.Blocked != nil) {
		return nil
	}
	if saved.Policy.Blocked, saved.Policy.Allowed = nil, nil; block {
		saved.Policy.Blocked, saved.Policy.Allowed = []string{"*"}, browserSchemes
	}
	text, err := json.Marshal(saved, jsontext.AllowInvalidUTF8(true))
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(text))
}
