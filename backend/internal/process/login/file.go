//go:build !windows

package login

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

func readEntry() string {
	path, err := entryPath()
	if err != nil {
		return ""
	}
	text, _ := os.ReadFile(path)
	return string(text)
}

func writeEntry(entry string) error {
	path, err := entryPath()
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err != nil {
		return err
	}
	return atomic.WriteFile(path, strings.NewReader(entry))
}

func removeEntry() error {
	path, err := entryPath()
	if err != nil {
		return err
	}
	return os.Remove(path)
}
