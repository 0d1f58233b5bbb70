package settings

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func among(paths ...string) func(string) bool {
	return func(path string) bool { return slices.Contains(paths, path) }
}

func TestEachSystemHasItsHome(t *testing.T) {
	unset := func(string) string { return "" }
	assert.Equal(t, "/u/.local/share/pillion", usualHome("linux", "/u", unset))
	assert.Equal(t, "/u/Library/Application Support/Pillion", usualHome("darwin", "/u", unset))
	assert.Equal(t, "/u/.pillion", usualHome("windows", "/u", unset))
}

func TestTheFolderOfVersion01IsMovedOnceAndNeverOverAHome(t *testing.T) {
	earlier, home := filepath.Join(t.TempDir(), "Pillion"), filepath.Join(t.TempDir(), ".pillion")
	require.NoError(t, migrateHome(earlier, home))
	assert.NoDirExists(t, home)

	require.NoError(t, os.MkdirAll(filepath.Join(earlier, "profile"), 0o700))
	assert.ErrorContains(t, migrateHome(earlier, filepath.Join(home, "no", "parent")), "move the folder yourself")
	require.NoError(t, migrateHome(earlier, home))
	assert.DirExists(t, filepath.Join(home, "profile"))
	assert.NoDirExists(t, earlier)

	require.NoError(t, os.MkdirAll(filepath.Join(earlier, "other"), 0o700))
	require.NoError(t, migrateHome(earlier, home))
	assert.DirExists(t, filepath.Join(earlier, "other"))
	assert.NoDirExists(t, filepath.Join(home, "other"))
}

func TestTheProgramThatIsWrittenDownLastsAndOpensNoConsole(t *testing.T) {
	assert.Equal(t, `C:\pillion.exe`, withoutConsole("windows", `C:\pillion.COM`, among(`C:\pillion.exe`)))
	assert.Equal(t, `C:\pillion.com`, withoutConsole("windows", `C:\pillion.com`, among()))
	assert.Equal(t, "/pillion.com", withoutConsole("linux", "/pillion.com", among("/pillion.exe")))
	assert.ErrorContains(t, checkLasting("darwin", "/private/var/folders/x/T/AppTranslocation/1/d/Pillion.app/Contents/MacOS/pillion"), "Move it")
	assert.NoError(t, checkLasting("darwin", "/Applications/Pillion.app/Contents/MacOS/pillion"))
}
