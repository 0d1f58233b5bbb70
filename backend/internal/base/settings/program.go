package settings

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"pillion/backend/internal/base/phrase"
)

// Program is the executable that runs Pillion in the background.
func Program() (string, error) {
	path, err := os.Executable()
	return withoutConsole(runtime.GOOS, path, exists), err
}

// LastingProgram is Program for a path that is stored to be run later.
func LastingProgram() (string, error) {
	path, err := Program()
	if err == nil {
		err = checkLasting(runtime.GOOS, path)
	}
	return path, err
}

// withoutConsole maps pillion.com, which terminals wait for, to the pillion.exe beside it, which opens no console.
func withoutConsole(system, path string, exists func(string) bool) string {
	ending := filepath.Ext(path)
	if twin := strings.TrimSuffix(path, ending) + ".exe"; system == "windows" && strings.EqualFold(ending, ".com") &&
		exists(twin) {
		return twin
	}
	return path
}

// checkLasting refuses the random path at which macOS runs a downloaded application that was never moved.
func checkLasting(system, path string) error {
	if system == "darwin" && strings.Contains(path, "/AppTranslocation/") {
		return phrase.New("macOS runs this copy of Pillion from a temporary place. Move it into Applications, and open it again.")
	}
	return nil
}

// InsideBundle turns the path of a macOS .app, which is what a person can pick, into that of its executable.
func InsideBundle(path string) string {
	if name, isBundle := strings.CutSuffix(filepath.Base(path), ".app"); isBundle {
		return filepath.Join(path, "Contents", "MacOS", name)
	}
	return path
}
