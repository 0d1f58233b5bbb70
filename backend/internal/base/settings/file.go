package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	strict "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/natefinch/atomic"

	"pillion/backend/internal/base/phrase"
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

// Load reads a file that Save wrote. If it is missing, into is left alone. An unknown or repeated key is damage, since
// the next Save would drop its value. So a new field needs a new version, and a released field must stay readable.
func Load(path string, version int, into any) error {
	saved, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	var stored envelope[jsontext.Value]
	switch err = strict.Unmarshal(saved, &stored, strict.RejectUnknownMembers(true)); {
	case stored.Version > version:
		return newer(path)
	case err == nil && (stored.Version < 1 || stored.Data == nil):
		err = errors.New(`it lacks "version" or "data"`)
	case err == nil:
		err = strict.Unmarshal(stored.Data, into, strict.RejectUnknownMembers(true))
	}
	if err != nil {
		return Damaged(path, err)
	}
	return nil
}

// Save replaces the file with {"version": …, "data": value} in one step, readable by the
// person alone. It leaves a file as it is that Load cannot read into value's type.
func Save[T any](path string, version int, value T) error {
	if err := Load(path, version, new(T)); err != nil {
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
	removeLeftoversOf(path)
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
