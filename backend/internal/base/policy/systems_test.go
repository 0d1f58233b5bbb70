package policy

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWindowsPathsThatReachElsewhereAreRefusedUnread(t *testing.T) {
	roots := []string{`C:\work`, `\\Files\Team`}
	for path, allowed := range map[string]bool{
		`C:\work\a.txt`: true, `c:/work/报告 1.csv`: true, `sub\console.log`: true, `\\files\team\a.txt`: true, `..\a`: true,
		`\\away\team\a`: false, `//files/teammate/a`: false, `\\?\C:\work\a`: false, `\\.\pipe\a`: false, `\??\UNC\away\a`: false,
		`a.txt:stream`: false, `C:a.txt`: false, `\a.txt`: false, `NUL`: false, `sub/con.txt`: false,
	} {
		assert.Equal(t, allowed, checkSpelling("windows", path, roots) == nil, path)
		assert.NoError(t, checkSpelling("linux", path, roots))
	}
}

func TestEachSystemClosesItsOwnFolders(t *testing.T) {
	getenv := func(name string) string { return map[string]string{"SYSTEMDRIVE": "D:"}[name] }
	assert.Subset(t, systemFolders("windows", getenv), []string{`D:\Windows`, `D:\Program Files (x86)`})
	assert.Contains(t, systemFolders("darwin", getenv), "/Applications")
	assert.Empty(t, systemFolders("linux", getenv))
	assert.Equal(t, []bool{true, false, true}, []bool{isHidden("windows", "appdata"), isHidden("linux", "AppData"), isHidden("darwin", ".ssh")})
}
