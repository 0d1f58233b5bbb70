package settings

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func among(paths ...string) func(string) bool {
	return func(path string) bool { return slices.Contains(paths, path) }
}

func TestEachSystemHasItsHomeAndAnEarlierOneStaysInUse(t *testing.T) {
	unset, earlier := func(string) string { return "" }, "/u/AppData/Local/Pillion"
	assert.Equal(t, "/u/.local/share/pillion", usualHome("linux", "/u", unset, among()))
	assert.Equal(t, "/u/Library/Application Support/Pillion", usualHome("darwin", "/u", unset, among()))
	assert.Equal(t, "/u/.pillion", usualHome("windows", "/u", unset, among()))
	assert.Equal(t, earlier, usualHome("windows", "/u", unset, among(earlier)))
	assert.Equal(t, "/u/.pillion", usualHome("windows", "/u", unset, among(earlier, "/u/.pillion")))
}

func TestTheProgramThatIsWrittenDownLastsAndOpensNoConsole(t *testing.T) {
	assert.Equal(t, `C:\pillion.exe`, withoutConsole("windows", `C:\pillion.COM`, among(`C:\pillion.exe`)))
	assert.Equal(t, `C:\pillion.com`, withoutConsole("windows", `C:\pillion.com`, among()))
	assert.Equal(t, "/pillion.com", withoutConsole("linux", "/pillion.com", among("/pillion.exe")))
	assert.ErrorContains(t, checkLasting("darwin", "/private/var/folders/x/T/AppTranslocation/1/d/Pillion.app/Contents/MacOS/pillion"), "Move it")
	assert.NoError(t, checkLasting("darwin", "/Applications/Pillion.app/Contents/MacOS/pillion"))
}
