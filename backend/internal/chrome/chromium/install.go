package chromium

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gofrs/flock"

	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/settings"
)

const installFolder = "browser"

// Progress is called with the bytes received so far. total is 0 while unknown.
type Progress func(received, total int64)

// A mirror serves Chrome for Testing's index. Without files, the index's own links are followed.
type mirror struct{ index, files string }

const indexName = "last-known-good-versions-with-downloads.json"

var publicMirrors = []mirror{
	{index: "https://googlechromelabs.github.io/chrome-for-testing/" + indexName},
	{index: "https://registry.npmmirror.com/-/binary/chrome-for-testing/last-known-good-versions.json",
		files: "https://cdn.npmmirror.com/binaries/chrome-for-testing"},
}

// A platform is one build of Chrome for Testing and the program within its archive.
type platform struct{ name, program string }

const macProgram = "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing"

var platforms = map[string]platform{
	"linux/amd64":   {"linux64", "chrome"},
	"linux/arm64":   {"linux-arm64", "chrome"},
	"darwin/arm64":  {"mac-arm64", macProgram},
	"darwin/amd64":  {"mac-x64", macProgram},
	"windows/amd64": {"win64", "chrome.exe"},
	"windows/arm64": {"win64", "chrome.exe"},
}

const thisPlatform = runtime.GOOS + "/" + runtime.GOARCH

func (p platform) programIn(folder string) string {
	return filepath.Join(folder, "chrome-"+p.name, filepath.FromSlash(p.program))
}

// CanInstall says why Install cannot work on this system, or returns nil.
func CanInstall() error { return canInstall(thisPlatform) }

func canInstall(system string) error {
	if _, offered := platforms[system]; !offered {
		return phrase.New("There is no Chrome for Testing for {system}. Install Chromium with the package manager.", system).For(
			fmt.Errorf("there is no Chrome for Testing for %s. "+
				"Install Chromium with the package manager, such as `sudo apt install chromium`", system))
	}
	return nil
}

// Installed returns the program that Install downloaded, or "".
func Installed(home settings.Home) string {
	path, _ := exec.LookPath(platforms[thisPlatform].programIn(home.Path(installFolder)))
	return path
}

// Install downloads the stable Chrome for Testing into home and returns its program. A failure
// leaves an earlier download as it was. PILLION_BROWSER_MIRROR names sources to use instead of the public ones.
func Install(ctx context.Context, home settings.Home, progress Progress) (string, error) {
	if err := CanInstall(); err != nil {
		return "", err
	}
	job := installation{platform: platforms[thisPlatform], staging: home.Path(installFolder + ".partial"), progress: progress}
	if progress == nil {
		job.progress = func(int64, int64) {}
	}
	if err := job.useProxy(home); err != nil {
		return "", err
	}
	defer job.client.CloseIdleConnections()
	unlock, err := lockInstall(home)
	if err != nil {
		return "", err
	}
	defer unlock()
	defer func() { _ = os.RemoveAll(job.staging) }()
	var problems []error
	for _, source := range mirrors() {
		unpacked, err := job.fetch(ctx, source)
		if err == nil {
			if err := letSandboxRead(unpacked); err != nil {
				slog.Warn("the browser's sandbox may be unable to read it", "error", err) // Some disks have no permissions.
			}
			return job.platform.programIn(home.Path(installFolder)), replaceFolder(home.Path(installFolder), unpacked,
				job.staging)
		} else if ctx.Err() != nil {
			return "", context.Cause(ctx)
		}
		problems = append(problems, fmt.Errorf("%s: %w", source.index, err))
	}
	return "", phrase.New(
		"Chrome for Testing could not be downloaded. "+
			"Check the connection and “{setting}”, or install a browser yourself.", "proxy").For(
		fmt.Errorf("cannot download Chrome for Testing. "+
			"Check the connection and the proxy setting, or install a browser yourself.\n%w", errors.Join(problems...)))
}

// Uninstall deletes the downloaded browser. The profile stays.
func Uninstall(home settings.Home) error {
	unlock, err := lockInstall(home)
	if err != nil {
		return err
	}
	defer unlock()
	return os.RemoveAll(home.Path(installFolder))
}

func lockInstall(home settings.Home) (unlock func(), err error) {
	if err := home.Make(); err != nil {
		return nil, err
	}
	lock := flock.New(home.Path(installFolder + ".lock"))
	if locked, err := lock.TryLock(); !locked {
		return nil, cmp.Or(err, errors.New("the browser is being downloaded already; wait for that to finish"))
	}
	return func() { _ = lock.Unlock() }, nil
}

func mirrors() (chosen []mirror) {
	for base := range strings.FieldsSeq(strings.ReplaceAll(os.Getenv("PILLION_BROWSER_MIRROR"), ",", " ")) {
		base = strings.TrimSuffix(base, "/")
		chosen = append(chosen, mirror{base + "/" + indexName, base})
	}
	if chosen == nil {
		return publicMirrors
	}
	return chosen
}

// replaceFolder keeps the old folder in spare until the new one is in place.
func replaceFolder(folder, with, spare string) error {
	old := filepath.Join(spare, "old")
	if err := os.Rename(folder, old); err != nil && !errors.Is(err, os.ErrNotExist) {
		return phrase.New("The downloaded browser is in use. Close it first.").For(
			fmt.Errorf("cannot replace the downloaded browser; close it first: %w", err))
	}
	if err := os.Rename(with, folder); err != nil {
		return errors.Join(err, os.Rename(old, folder))
	}
	return nil
}
