package chromium

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/settings"
)

func TestEachSystemPrefersItsOwnBrowsers(t *testing.T) {
	assert.Equal(t, []string{`C:\P\Google\Chrome\Application\chrome.exe`, `C:\P (x86)\Google\Chrome\Application\chrome.exe`, `C:\P\Microsoft\Edge\Application\msedge.exe`},
		usualPlaces("windows", []string{`C:\P`, `C:\P (x86)`})[:3])
	onMac := usualPlaces("darwin", []string{"/Applications"})
	assert.Equal(t, "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", onMac[2])
	for at, place := range onMac {
		assert.Equal(t, at >= 2, TakesLinks("darwin", place), place)
	}
	onLinux := usualPlaces("linux", nil)
	assert.Equal(t, []string{"google-chrome-stable", "/snap/bin/chromium"}, []string{onLinux[0], onLinux[len(onLinux)-1]})
	assert.False(t, TakesLinks("linux", onMac[2]))
}

func TestEachSystemGetsItsOwnFlags(t *testing.T) {
	for _, system := range []string{"linux", "darwin", "windows"} {
		plan := launch{system: system}
		flags := strings.Join(plan.flags(), " ")
		assert.Equal(t, 1, strings.Count(flags, "--disable-features="), system)
		assert.Equal(t, system == "darwin", strings.Contains(flags, ",MacAppCodeSignClone"), system)
		assert.Equal(t, system == "windows", strings.Contains(flags, "--do-not-de-elevate --edge-skip-compat-layer-relaunch"), system)
		assert.Equal(t, system == "linux", plan.environment() != nil, system)
	}
}

func TestABrowserThatCannotWorkIsNamedAndTheNextOneTried(t *testing.T) {
	working, err := exec.LookPath("chromium")
	require.NoError(t, err)
	folder := t.TempDir()
	t.Setenv("PATH", folder+":"+os.Getenv("PATH"))
	unfit := []struct{ name, script, want string }{
		{"google-chrome-stable", `echo "Google Chrome 133.0.6943.53"`, "is version 133, and Pillion needs 134"},
		{"google-chrome", `echo "[1:1:FATAL:zygote_host_impl_linux.cc(128)] No usable sandbox!" >&2; seq 9 >&2; exit 133`, "its sandbox. Install Chrome"},
	}
	for _, browser := range unfit {
		path := filepath.Join(folder, browser.name)
		require.NoError(t, os.WriteFile(path, []byte("#!/bin/sh\n"+browser.script+"\n"), 0o700))
		_, err := newSource(t, func(s *settings.Settings) { s.ExecutablePath = path }).Connect(t.Context(), &engine{})
		require.ErrorContains(t, err, path)
		require.ErrorContains(t, err, browser.want)
		assert.Equal(t, fault.BrowserUnavailable, fault.CodeOf(err))
		assert.True(t, NeedsAnother(err))
	}
	require.NoError(t, os.WriteFile(filepath.Join(folder, "microsoft-edge-stable"), []byte("#!/bin/sh\nexec "+working+` "$@"`), 0o700))

	source := newSource(t, nil)
	connect(t, source).visit(t, "about:blank")
	all := noneFit(source.Choice().PassedOver)
	for _, browser := range unfit {
		assert.ErrorContains(t, all, browser.want)
	}
}

func TestOnlyLinuxHasFlatpaks(t *testing.T) {
	variables := map[string]string{"HOME": "/u"}
	getenv := func(name string) string { return variables[name] }
	assert.Empty(t, flatpakPlaces("darwin", getenv))
	assert.Empty(t, flatpakPlaces("windows", getenv))
	assert.Subset(t, flatpakPlaces("linux", getenv), []string{"/u/.local/share/flatpak/exports/bin/com.google.Chrome", "/var/lib/flatpak/exports/bin/org.chromium.Chromium"})
	variables["XDG_DATA_HOME"] = "/data"
	assert.Contains(t, flatpakPlaces("linux", getenv), "/data/flatpak/exports/bin/com.brave.Browser")
}

func writeScript(t *testing.T, path, script string) string {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte("#!/bin/sh\n"+script+"\n"), 0o700))
	return path
}

func TestAFlatpakIsNamedWhenThereIsNoOtherBrowser(t *testing.T) {
	places := []string{filepath.Join(t.TempDir(), "com.google.Chrome"), filepath.Join(t.TempDir(), "com.brave.Browser")}
	require.ErrorIs(t, noneFound(places), ErrNotFound)

	writeScript(t, places[1], "")
	err := noneFound(places)
	require.ErrorContains(t, err, "com.brave.Browser is a Flatpak")
	require.ErrorContains(t, err, "pillion install-browser")
	assert.True(t, NeedsAnother(err))
}

func TestAChosenFlatpakMustBeAbleToKeepTheProfile(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("PATH", folder)
	program := writeScript(t, t.TempDir()+flatpakExports+"/com.google.Chrome", "")
	for access, usable := range map[string]bool{"hidden": false, "read-only": false, "read-write": true, "": true} {
		writeScript(t, folder+"/flatpak", `[ "$*" = "info --file-access=/Ann's home com.google.Chrome" ] && echo `+access)
		found, err := Find("/Ann's home", program)
		if usable {
			require.NoError(t, err, access)
			assert.Equal(t, []string{program}, found)
		} else {
			require.ErrorContains(t, err, `flatpak override --user --filesystem='/Ann'\''s home' com.google.Chrome`, access)
		}
	}
}

func TestAgeIsJudgedByTheMajorVersion(t *testing.T) {
	for version, old := range map[string]bool{"HeadlessChrome/125.0.1.2": true, "Edg/134.0.3124.51": false, "Chrome/1000.0.0.0": false, "Other/1.0": false} {
		assert.Equal(t, old, checkAge("it", version) != nil, version)
	}
}
