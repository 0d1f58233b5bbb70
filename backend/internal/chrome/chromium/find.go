package chromium

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/settings"
)

// ErrNotFound is in the chain of Find's and Connect's error when there is no browser to start.
var ErrNotFound = errors.New("no browser was found")

// Find lists the browsers to try: the executablePath setting alone if it is set, else a downloaded one and the system's.
func Find(home settings.Home, executablePath string) (found []string, _ error) {
	if executablePath != "" {
		path, err := exec.LookPath(settings.InsideBundle(executablePath))
		if err != nil {
			return nil, phrase.New("There is no browser at {path}. Correct “{setting}”, or clear it.",
				executablePath, "executablePath").For(
				fault.New(fault.BrowserUnavailable,
					"The executablePath setting is %q, where %w (%w). "+
						"Correct the setting, or clear it to have Pillion look for one.",
					executablePath, ErrNotFound, errors.Unwrap(err)))
		}
		if err := checkFlatpak(path, string(home)); err != nil {
			return nil, err
		}
		return []string{path}, nil
	}
	seen := map[string]bool{}
	for _, candidate := range append([]string{Installed(home)}, usualPlaces(runtime.GOOS, programFolders())...) {
		path, err := exec.LookPath(candidate)
		// A snap's link must be run under its own name, so only the comparison resolves it.
		if actual, _ := filepath.EvalSymlinks(path); err == nil && !seen[actual] {
			seen[actual], found = true, append(found, path)
		}
	}
	if found == nil {
		return nil, noneFound(flatpakPlaces(runtime.GOOS, os.Getenv))
	}
	return found, nil
}

// noneFound mentions a Flatpak browser if there is one, since "no browser" would puzzle someone who has it.
func noneFound(flatpaks []string) error {
	for _, path := range flatpaks {
		if _, err := os.Stat(path); err == nil {
			return unfit(
				phrase.New(
					"{browser} is a Flatpak, whose sandbox can hide Pillion’s folder and your files from it. "+
						"Install Chrome or Edge from its maker’s package, or run: pillion install-browser", filepath.Base(path)))
		}
	}
	return phrase.New("Pillion needs Chrome, Edge, Brave or Chromium.").For(
		fault.New(fault.BrowserUnavailable,
			"Pillion needs Chrome, Edge, Brave or Chromium, and %w. "+
				"Install one, run `pillion install-browser`, or set executablePath.", ErrNotFound))
}

// flatpakExports is the folder, below an installation of Flatpak, with a command for each application, named by its id.
const flatpakExports = "/flatpak/exports/bin"

// flatpakPlaces lists where the commands of Flatpak browsers would be, for this user and for all.
func flatpakPlaces(system string, getenv func(string) string) (places []string) {
	if system != "linux" {
		return nil
	}
	for _, id := range []string{
		"com.google.Chrome", "com.microsoft.Edge", "com.brave.Browser", "org.chromium.Chromium",
		"io.github.ungoogled_software.ungoogled_chromium",
	} {
		for _, data := range []string{cmp.Or(getenv("XDG_DATA_HOME"), getenv("HOME")+"/.local/share"), "/var/lib"} {
			places = append(places, data+flatpakExports+"/"+id)
		}
	}
	return places
}

// TakesLinks reports whether a hidden copy of the program would get the Dock clicks and links that are meant for the
// person's own.
// macOS tells applications apart by their bundle id alone.
func TakesLinks(system, program string) bool {
	return system == "darwin" && slices.Contains(everydayOnMac, filepath.Base(program))
}

var everydayOnMac = []string{"Google Chrome", "Microsoft Edge", "Brave Browser"}

// usualPlaces lists programs in order of preference. Folders are those that the system installs applications in.
func usualPlaces(system string, folders []string) (places []string) {
	switch system {
	case "windows":
		for _, program := range []string{
			`Google\Chrome\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`,
			`BraveSoftware\Brave-Browser\Application\brave.exe`, `Chromium\Application\chrome.exe`,
		} {
			for _, folder := range folders {
				places = append(places, folder+`\`+program)
			}
		}
	case "darwin":
		for _, name := range append([]string{"Google Chrome for Testing", "Chromium"}, everydayOnMac...) {
			for _, folder := range folders {
				places = append(places, settings.InsideBundle(folder+"/"+name+".app"))
			}
		}
	default:
		// Agent hosts often start Pillion with a short PATH, so the full paths are here too.
		places = []string{
			"google-chrome-stable", "google-chrome", "/opt/google/chrome/google-chrome",
			"microsoft-edge-stable", "microsoft-edge", "/opt/microsoft/msedge/microsoft-edge",
			"brave-browser", "brave", "/opt/brave.com/brave/brave-browser",
			"chromium", "chromium-browser", "/usr/bin/chromium", "/usr/bin/chromium-browser", "/snap/bin/chromium",
		}
	}
	return places
}
