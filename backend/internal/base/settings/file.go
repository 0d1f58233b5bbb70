package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"pillion/backend/internal/base/phrase"

	"github.com/natefinch/atomic"
)

// ErrNewer marks a stored file whose format version is above the one that this build knows.
var ErrNewer = errors.New("was written by a newer Pillion and is left as it is. Update Pillion, or move the file away")

func newer(path string) error {
	return phrase.New("The file was written by a newer Pillion. Update Pillion.").For(fmt.Errorf("%s %w", path, ErrNewer))
}

type envelope[T any] struct {
	Version int `json:"version"`
	Data    T   `json:"data"`
}

// Load reads a file that Save wrote. If it is missing, into is left alone.
func Load(path string, version int, into any) error {
	saved, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	var stored envelope[json.RawMessage]
	if err = json.Unmarshal(saved, &stored); err == nil {
		if stored.Version > version {
			return newer(path)
		}
		err = json.Unmarshal(stored.Data, into)
	}
	if err != nil {
		return fmt.Errorf("%s is damaged (%w). Correct it, or delete it to start afresh", path, err)
	}
	return nil
}

// Save replaces the file with {"version": …, "data": value} in one step, readable by the
// person alone. A file of a newer version is refused.
func Save(path string, version int, value any) error {
	if err := Load(path, version, new(json.RawMessage)); errors.Is(err, ErrNewer) {
		return err
	}
	text, err := json.MarshalIndent(envelope[any]{version, value}, "", "  ")
	if err != nil {
		return err
	}
	return WriteWhole(path, append(text, '\n'))
}

// WriteWhole replaces a file in one step.
func WriteWhole(path string, content []byte) error {
	// A file that is a link into the person's dotfiles stays a link.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = atomic.WriteFile(path, bytes.NewReader(content))
	}
	if err != nil {
		return phrase.New("Cannot save {path}. Check that the disk has room and the folder can be written to.", path).For(
			fmt.Errorf("cannot save %s (%w). What it held is kept; "+
				"check that the disk has room and the folder can be written to", path, err))
	}
	return nil
}
