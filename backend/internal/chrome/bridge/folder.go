package bridge

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"pillion/backend/internal/base/settings"
	"pillion/frontend"
)

const (
	extensionFolder = "extension"
	keyFile         = "bridge.json"
	keyVersion      = 1
	// homeFile is a file in the unpacked extension, and tells it which Pillion is its own.
	homeFile    = "home.json"
	homeVersion = 1
)

type homeHint struct {
	ServerKey string `json:"serverKey"`
	Port      int    `json:"port"`
	// Fixed is set when the port is a setting, so that the usual ones need not be tried.
	Fixed bool `json:"fixed"`
}

// WriteExtension writes the unpacked extension below home and returns its folder.
func WriteExtension(home settings.Home) (string, error) {
	return home.Path(extensionFolder), writeExtension(home, 0)
}

func refreshExtension(home settings.Home, port int) error {
	if _, err := os.Stat(home.Path(extensionFolder)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return writeExtension(home, port)
}

// writeExtension takes the port that Pillion listens on, or 0 if that is not known.
func writeExtension(home settings.Home, port int) error {
	files := frontend.Extension()
	if _, err := fs.Stat(files, "manifest.json"); err != nil {
		return fmt.Errorf("this binary was built without its extension; build it with build/compile: %w", err)
	}
	store, err := settings.Open(home)
	if err != nil {
		return err
	}
	path := home.Path(extensionFolder, homeFile)
	var old homeHint
	unread := settings.Load(path, homeVersion, &old) // Saving refuses a newer file, and sets a damaged one aside.
	hint := homeHint{Port: store.Get().Port, Fixed: store.Get().Port != 0}
	if hint.ServerKey, err = serverKey(home); err != nil {
		return err
	}
	hint.Port = cmp.Or(port, hint.Port, old.Port)
	if hint != old || unread != nil {
		if err := settings.SaveOrSetAside(path, homeVersion, hint); err != nil {
			return err
		}
	}
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		target := filepath.Join(home.Path(extensionFolder), filepath.FromSlash(name))
		if err != nil || entry.IsDir() {
			return errors.Join(err, os.MkdirAll(target, 0o700))
		}
		content, err := fs.ReadFile(files, name)
		if present, _ := os.ReadFile(target); err != nil || bytes.Equal(present, content) {
			return err
		}
		return settings.WriteWhole(target, content)
	})
}

// serverKey is the key with which this home's Pillion authenticates itself. `pillion pair --path`
// may be the first to need it.
func serverKey(home settings.Home) (key string, err error) {
	path := home.Path(keyFile)
	if err := settings.Load(path, keyVersion, &key); err != nil || key != "" {
		return key, err
	}
	if err := os.MkdirAll(string(home), 0o700); err != nil {
		return "", err
	}
	lock := flock.New(home.Path("bridge.lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer func() { _ = lock.Unlock() }()
	if err := settings.Load(path, keyVersion, &key); err != nil || key != "" {
		return key, err
	}
	key = rand.Text()
	return key, settings.Save(path, keyVersion, key)
}
