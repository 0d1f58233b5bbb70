package chromium

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"pillion/backend/internal/base/retry"

	processes "github.com/shirou/gopsutil/v4/process"
)

const (
	activePortFile = "DevToolsActivePort"
	socketFile     = "SingletonSocket"
	cookieFile     = "SingletonCookie"
	// socketNote is Pillion's copy of the link socketFile.
	socketNote = "PillionSocket"
	// How long the browser of a Pillion that was killed gets to finish writing its cookies.
	leftoverGrace = 3 * time.Second
)

// These would have the address of each page, and the first two the values of its form, and so at times a password.
// Pillion restores tabs and finds icons itself.
const (
	sessionsFolder  = "Default/Sessions"
	encryptedFolder = "Default/Sessions_Encrypted"
	iconsFile       = "Default/Favicons"
)

// A profile is the folder that contains the browser's cookies, storage and cache.
type profile string

func (p profile) path(elem ...string) string {
	return filepath.Join(append([]string{string(p)}, elem...)...)
}

func (p profile) flag() string { return "--user-data-dir=" + string(p) }

// prepare clears whatever an earlier run left that would block this one or reopen its pages.
func (p profile) prepare(ctx context.Context) error {
	if err := os.MkdirAll(p.path("Default"), 0o700); err != nil {
		return err
	}
	p.endLeftovers(ctx)
	var problems []error
	for _, stale := range []string{
		"SingletonLock", socketFile, cookieFile, activePortFile,
		sessionsFolder, encryptedFolder, iconsFile, iconsFile + "-journal",
	} {
		problems = append(problems, os.RemoveAll(p.path(stale)))
	}
	// No flag keeps Chromium from writing them, so something of the other kind takes each one's name.
	return errors.Join(append(problems, os.WriteFile(p.path(sessionsFolder), nil, 0o600),
		os.WriteFile(p.path(encryptedFolder), nil, 0o600), os.Mkdir(p.path(iconsFile), 0o700))...)
}

// endLeftovers ends a browser that still runs on this profile, and removes its temporary folder.
// Only one Pillion uses a home at a time, so such a browser has no owner.
func (p profile) endLeftovers(ctx context.Context) {
	killAt := time.Now().Add(leftoverGrace)
	for _, pid := range p.suspects(ctx) {
		leftover := &processes.Process{Pid: pid}
		// Poll, because only its parent could wait for it. One that cannot be ended makes the start fail.
		_ = retry.Until(retry.Every(ctx, 20*time.Millisecond), func(time.Duration) (bool, error) {
			return !p.isUsedBy(ctx, leftover) || time.Now().After(killAt) && leftover.KillWithContext(ctx) != nil, nil
		})
	}
	p.removeSocketFolder()
}

// noteSocketFolder copies the profile's link to the socket in Chromium's temporary folder. Chromium removes
// its link at the start of an exit and the folder at the end, so a kill in between would lose the folder.
func (p profile) noteSocketFolder() {
	if socket, err := os.Readlink(p.path(socketFile)); err == nil {
		_ = os.Symlink(socket, p.path(socketNote)) // Without the copy, Chromium's own link still works.
	}
}

// removeSocketFolder removes the temporary folder that Chromium removes itself only on a clean exit.
// A folder that contains anything else stays, in case the link is wrong.
func (p profile) removeSocketFolder() {
	p.noteSocketFolder()
	socket, err := os.Readlink(p.path(socketNote))
	if err != nil {
		return
	}
	folder := filepath.Dir(socket)
	for _, path := range []string{
		filepath.Join(folder, socketFile), filepath.Join(folder, cookieFile), folder, p.path(socketNote),
	} {
		_ = os.Remove(path) // After a clean exit only the note is left.
	}
}

func (p profile) suspects(ctx context.Context) []int32 {
	// On Linux and macOS the lock is a link to "host-pid". On Windows it is a file with no pid.
	if owner, err := os.Readlink(p.path("SingletonLock")); err == nil {
		if pid, err := strconv.ParseInt(owner[strings.LastIndexByte(owner, '-')+1:], 10, 32); err == nil {
			return []int32{int32(pid)}
		}
	} else if _, err := os.Stat(p.path("lockfile")); err == nil {
		all, _ := processes.PidsWithContext(ctx)
		return all
	}
	return nil
}

// isUsedBy checks the command line, so that a process that merely reuses a stale lock's pid is not killed.
func (p profile) isUsedBy(ctx context.Context, suspect *processes.Process) bool {
	line, _ := suspect.CmdlineWithContext(ctx)
	return strings.Contains(strings.ReplaceAll(line, `"`, "")+" ", p.flag()+" ")
}
