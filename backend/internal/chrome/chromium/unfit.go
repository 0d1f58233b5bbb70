package chromium

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/phrase"
)

// oldestVersion is the first Chromium with Page.frameStartedNavigating. Without it a call would return the previous page.
const oldestVersion = 134

// ErrUnfit is in the chain of the error for a browser that can never start here, whatever the settings. Another one may.
var ErrUnfit = errors.New("cannot be used")

var majorVersion = regexp.MustCompile(`(\d+)\.\d+\.\d+\.\d+`)

// checkAge refuses a version, such as "Chrome/140.0.7339.80", that is too old. One that it cannot parse passes.
func checkAge(name, version string) error {
	match := majorVersion.FindStringSubmatch(version)
	if match == nil {
		return nil
	}
	if major, _ := strconv.Atoi(match[1]); major >= oldestVersion {
		return nil
	}
	return unfit(phrase.New("{browser} is version {version}, and Pillion needs {oldest} or later. Update it.",
		name, match[1], oldestVersion))
}

// checkConfinement looks in a failed browser's output for signs that the system does not let it run. Pillion never
// works around that by turning the sandbox off.
func checkConfinement(program, said string) error {
	switch {
	case strings.Contains(said, "No usable sandbox"), strings.Contains(said, "SUID sandbox"), strings.Contains(said,
		"Failed to move to new namespace"):
		return unfit(
			phrase.New(
				"This system denies {browser} its sandbox. Install Chrome or Edge from its maker’s package, "+
					"or on Ubuntu allow it in AppArmor as the manual’s Packages page shows.", program))
	case strings.Contains(said, "SingletonLock: Permission denied"), strings.Contains(said, "requires the chromium snap"):
		return unfit(
			phrase.New(
				"{browser} is confined, as a snap is, and cannot use Pillion’s folder. "+
					"Install Chrome or Edge from its maker’s package, or run: pillion install-browser", program))
	}
	return nil
}

// checkFlatpak refuses a Flatpak that may not write to the folder. It would start without complaint,
// keep its profile in memory, and lose every sign-in when it ends. If Flatpak gives no answer, the browser passes.
func checkFlatpak(program, folder string) error {
	if !strings.HasSuffix(filepath.Dir(program), flatpakExports) {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	id := filepath.Base(program)
	access, _ := exec.CommandContext(ctx, "flatpak", "info", "--file-access="+folder, id).Output()
	if answer := strings.TrimSpace(string(access)); answer != "hidden" && answer != "read-only" {
		return nil
	}
	cure := "flatpak override --user --filesystem='" + strings.ReplaceAll(folder, "'", `'\''`) + "' " + id
	return unfit(
		phrase.New(
			"{browser} is a Flatpak that may not write to Pillion’s folder, so it would forget every sign-in. "+
				"To allow it, run: {command}", id, cure))
}

func unfit(why *phrase.Message) error {
	return why.For(fault.New(fault.BrowserUnavailable, "The browser %w: %s", ErrUnfit, why))
}

// noneFit names every browser that was tried. The person is shown the first.
func noneFit(problems []error) error {
	if len(problems) == 1 {
		return problems[0]
	}
	var reasons []string
	for _, problem := range problems {
		reasons = append(reasons, phrase.Of(problem).Error())
	}
	return phrase.Of(problems[0]).For(fault.New(fault.BrowserUnavailable, "The browsers that were found %w:\n%s",
		ErrUnfit, strings.Join(reasons, "\n")))
}

// noBrowser is the failure of a program that the person chose and that is no browser.
type noBrowser struct{ error }

func (n noBrowser) Unwrap() []error { return []error{n.error, ErrNotFound} }

// blameProgram takes a chosen program for no browser if it neither started nor named a known make.
func (l launch) blameProgram(failure error) error {
	why := phrase.Of(failure)
	if l.build != nil || l.inGuest() || l.settings.ExecutablePath == "" || why == nil || why.Args["cause"] == "" {
		return failure
	}
	return phrase.New("{path} did not start as a browser. Give the path of Chrome, Edge, Brave or Chromium. It said: {cause}",
		l.command[0], why.Args["cause"]).For(noBrowser{failure})
}

// NeedsAnother reports whether Connect failed because there is no usable browser, which a download may fix.
func NeedsAnother(err error) bool { return errors.Is(err, ErrNotFound) || errors.Is(err, ErrUnfit) }
