package chromium

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

const (
	maxStemBytes = 180
	maxSameName  = 9999
)

var (
	// Separators, what Windows forbids, and invisible characters that can disguise an extension.
	unsafeCharacters = regexp.MustCompile(`[/\\:*?"<>|\p{Cc}\x{200e}\x{200f}\x{2028}-\x{202e}\x{2066}-\x{2069}]`)
	deviceName       = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
	extension        = regexp.MustCompile(`(?i)(\.tar)?\.[a-z0-9]{1,16}$`)
)

// safeName turns a page's suggestion into the name of a visible file on any system.
func safeName(suggested string) string {
	name := strings.Trim(unsafeCharacters.ReplaceAllString(suggested, "_"), ". ")
	ending := extension.FindString(name)
	stem := strings.TrimSuffix(name, ending)
	stem = strings.Trim(strings.ToValidUTF8(stem[:min(len(stem), maxStemBytes)], ""), ". ")
	name = cmp.Or(stem, "download") + ending
	if deviceName.MatchString(name) {
		name = "_" + name
	}
	return name
}

// moveToFreeName moves a file into folder as name, or "name (1)" and so on, replacing nothing.
func moveToFreeName(from, folder, name string) (string, error) {
	ending := extension.FindString(name)
	path := filepath.Join(folder, name)
	for n := 1; ; n++ {
		placeholder, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			if err := errors.Join(placeholder.Close(), os.Rename(from, path)); err != nil {
				return "", errors.Join(err, os.Remove(path))
			}
			return path, nil
		}
		if !errors.Is(err, fs.ErrExist) || n > maxSameName {
			return "", err
		}
		path = filepath.Join(folder, fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, ending), n, ending))
	}
}
