package settings

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"pillion/backend/internal/base/phrase"
)

var errDamaged = errors.New("is damaged")

// Damaged is the error for a stored file that cannot be read whole.
func Damaged(path string, cause error) error {
	return phrase.New("{path} is damaged, and is left as it is. Restore it, or delete it to start afresh.", path).For(
		fmt.Errorf("%s %w (%w), and is left as it is. Correct it, or delete it to start afresh", path, errDamaged, cause))
}

// SetAside renames a damaged file that Pillion can do without, so that a new one does not overwrite it.
func SetAside(path string) error {
	kept := path + ".damaged-" + time.Now().Format("20060102-150405.000")
	slog.Warn("a damaged file is set aside", "as", kept)
	return os.Rename(path, kept)
}

// SaveOrSetAside is Save for a file that Pillion can do without.
func SaveOrSetAside[T any](path string, version int, value T) error {
	err := Save(path, version, value)
	if !errors.Is(err, errDamaged) {
		return err
	}
	if err := SetAside(path); err != nil {
		return err
	}
	return Save(path, version, value)
}
