//go:build !windows && !darwin

package login

import (
	"os"
	"path/filepath"
	"strings"
)

func entryPath() (string, error) {
	config, err := os.UserConfigDir()
	return filepath.Join(config, "autostart", "pillion.desktop"), err
}

// A desktop entry unescapes Exec twice: as a string value, then as quoted words.
var execEscapes = strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", `$`, `\\$`, `%`, `%%`, "\n", `\n`)

func (c Command) entry() string {
	var words []string
	for _, word := range c {
		words = append(words, `"`+execEscapes.Replace(word)+`"`)
	}
	return "[Desktop Entry]\nType=Application\nName=Pillion\nIcon=pillion\nExec=" + strings.Join(words, " ") + "\n"
}
