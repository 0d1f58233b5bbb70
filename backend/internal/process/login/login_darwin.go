package login

import (
	"html"
	"os"
	"path/filepath"
)

const label = "app.pillion.login"

func entryPath() (string, error) {
	user, err := os.UserHomeDir()
	return filepath.Join(user, "Library", "LaunchAgents", label+".plist"), err
}

func (c Command) entry() string {
	var words string
	for _, word := range c {
		words += "<string>" + html.EscapeString(word) + "</string>"
	}
	return `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
<key>Label</key><string>` + label + `</string>
<key>ProgramArguments</key><array>` + words + `</array>
<key>ProcessType</key><string>Interactive</string>
<key>RunAtLoad</key><true/>
</dict></plist>
`
}
