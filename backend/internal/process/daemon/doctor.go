package daemon

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"time"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/chrome/chromium"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/process/api"
	"pillion/backend/internal/process/server"
	"pillion/backend/internal/tab/page"
)

// browserCheckTimeout covers starting a browser and opening a tab in it.
const browserCheckTimeout = 30 * time.Second

func (d *Daemon) examine(ctx context.Context, _ server.None) ([]api.Check, error) {
	d.settings.Refresh()
	checks := []api.Check{
		d.examineBrowser(ctx, "browser", chromium.ID,
			"Set executablePath in the settings to a working Chrome, Edge, Brave or Chromium, or run: pillion install-browser"),
	}
	checks = append(checks, examineChoice(runtime.GOOS, d.chromium.Choice())...)
	for _, info := range d.browsers.Browsers() {
		if info.Kind == driver.Remote {
			checks = append(checks, d.examineBrowser(ctx, "browser "+info.ID, info.ID,
				"Start that browser, or correct remoteBrowsers in the settings."))
		}
	}
	checks = append(checks, d.examineSignIns(ctx))
	return append(checks, d.examineExtensions(ctx)...), nil
}

func examineChoice(system string, choice *chromium.Choice) (checks []api.Check) {
	if choice == nil {
		return nil
	}
	for _, problem := range choice.PassedOver {
		checks = append(checks, api.Check{
			Name: "other browser", Verdict: api.Warn, Detail: "passed over for " + choice.Program, Cure: fault.MessageOf(problem),
		})
	}
	if chromium.TakesLinks(system, choice.Program) {
		checks = append(checks, api.Check{Name: "links", Verdict: api.Warn,
			Cure: "If you use that browser yourself, run: pillion install-browser",
			Detail: "while Pillion runs " + filepath.Base(choice.Program) +
				", its Dock icon and links from other apps may lead to the hidden copy"})
	}
	return checks
}

// examineBrowser opens a hidden tab and checks that its page responds.
func (d *Daemon) examineBrowser(ctx context.Context, name, id, cure string) api.Check {
	ctx, cancel := context.WithTimeout(ctx, browserCheckTimeout)
	defer cancel()
	var product string
	err := d.browsers.Scratch(ctx, id, func(blank *page.Page) error {
		if product = blank.Traits().Product; !blank.Responds(ctx, 10*time.Second) {
			return errors.New("the browser opened a tab that does not answer")
		}
		return nil
	})
	check := api.Judge(name, product+" opened a tab and answered", err, cure)
	check.Detail = d.redactor.Text(check.Detail)
	return check
}

func (d *Daemon) examineExtensions(ctx context.Context) (checks []api.Check) {
	for _, pairing := range d.bridge.Pairings() {
		name := "extension " + pairing.ID
		switch {
		case pairing.Problem != "":
			checks = append(checks, api.Check{Name: name, Verdict: api.Fail, Detail: pairing.Problem,
				Cure: "Run pillion pair --path, then reload the extension on chrome://extensions."})
		case pairing.Connected:
			checks = append(checks, d.examineBrowser(ctx, name, pairing.ID, "Reload the extension on chrome://extensions."))
		default:
			checks = append(checks, api.Check{Name: name, Verdict: api.Warn,
				Detail: fmt.Sprintf("%q is paired but not connected", pairing.Name),
				Cure:   fmt.Sprintf("Open that browser, and check that the extension's pop-up shows port %d.", d.server.Port())})
		}
	}
	if checks == nil {
		return []api.Check{
			{Name: "extension", Verdict: api.OK, Detail: "none is paired; to use your own Chrome or Edge, run pillion pair"},
		}
	}
	return checks
}
