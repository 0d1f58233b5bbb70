package server

import (
	"bytes"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/natefinch/atomic"

	"pillion/backend/internal/base/settings"
)

const (
	keysFile        = "keys.json"
	keysVersion     = 1
	endpointFile    = "endpoint.json"
	endpointVersion = 1
)

// Keys are the server's two secrets. They survive restarts.
type Keys struct {
	// Token lets an agent call tools.
	Token string `json:"token"`
	// Viewer grants the person's privileges.
	Viewer string `json:"viewer"`
}

// OpenKeys reads the home's keys, and makes them on the first start.
func OpenKeys(home settings.Home) (Keys, error) {
	keys, err := readKeys(home)
	if err != nil || keys.Token != "" && keys.Viewer != "" {
		return keys, err
	}
	keys = Keys{Token: rand.Text(), Viewer: rand.Text()}
	return keys, settings.Save(home.Path(keysFile), keysVersion, keys)
}

func readKeys(home settings.Home) (Keys, error) {
	var keys Keys
	err := settings.Load(home.Path(keysFile), keysVersion, &keys)
	return keys, err
}

func sameKey(given, key string) bool {
	return key != "" && subtle.ConstantTimeCompare([]byte(given), []byte(key)) == 1
}

// endpoint is endpoint.json. Scripts read it, so its fields are at the top level.
type endpoint struct {
	Version int    `json:"version"`
	URL     string `json:"url"`
	Token   string `json:"token"`
	PID     int    `json:"pid"`
}

// readEndpoint treats a damaged file as missing: each start writes it anew.
func readEndpoint(home settings.Home) (endpoint, error) {
	var found endpoint
	text, err := os.ReadFile(home.Path(endpointFile))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return found, ErrNotRunning
	case err != nil:
		return found, err
	case json.Unmarshal(text, &found) != nil:
		return found, ErrNotRunning
	case found.Version > endpointVersion:
		return found, fmt.Errorf("%s %w", home.Path(endpointFile), settings.ErrNewer)
	}
	return found, nil
}

func writeEndpoint(home settings.Home, url, token string) error {
	if _, err := readEndpoint(home); errors.Is(err, settings.ErrNewer) {
		return err
	}
	path := home.Path(endpointFile)
	text, _ := json.MarshalIndent(endpoint{endpointVersion, url, token, os.Getpid()}, "", "  ")
	// A replaced file would pass its permissions on; a new one is the person's alone.
	_ = os.Remove(path)
	if err := atomic.WriteFile(path, bytes.NewReader(append(text, '\n'))); err != nil {
		return fmt.Errorf("cannot save %s (%w). Check that the disk has room and the folder can be written to", path, err)
	}
	return nil
}
