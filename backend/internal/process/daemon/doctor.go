package daemon

import (
	"context"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/phrase"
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
		d.examineBrowser(ctx, phrase.New("browser"), chromium.ID, phrase.New(
			"Set executablePath in the settings to a working Chrome, Edge, Brave or Chromium, or run: pillion install-browser")),
	}
	checks = append(checks, examineChoice(runtime.GOOS, d.chromium.Choice())...)
	for _, info := range d.browsers.Browsers() {
		if info.Kind == driver.Remote {
			checks = append(checks, d.examineBrowser(ctx, phrase.New("browser {id}", info.ID), info.ID,
				phrase.New("Start that browser, or correct remoteBrowsers in the settings.")))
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
		checks = append(checks,
			api.NewCheck(api.Warn, phrase.New("other browser"), phrase.New("passed over for {program}", choice.Program), problem))
	}
	if chromium.TakesLinks(system, choice.Program) {
		checks = append(checks, api.NewCheck(api.Warn, phrase.New("links"),
			phrase.New("while Pillion runs {program}, its Dock icon and links from other apps may lead to the hidden copy",
				filepath.Base(choice.Program)),
			phrase.New("If you use that browser yourself, run: pillion install-browser")))
	}
	return checks
}

// examineBrowser opens a hidden tab and checks that its page responds.
func (d *Daemon) examineBrowser(ctx context.Context, name error, id string, cure error) api.Check {
	ctx, cancel := context.WithTimeout(ctx, browserCheckTimeout)
	defer cancel()
	var product string
	err := d.browsers.Scratch(ctx, id, func(blank *page.Page) error {
		if product = blank.Traits().Product; !blank.Responds(ctx, 10*time.Second) {
			return phrase.New("the browser opened a tab that does not answer")
		}
		return nil
	})
	if err != nil && phrase.Of(err) == nil {
		err = phrase.New("it opened no tab: {cause}", fault.MessageOf(err)).For(err)
	}
	check := api.Outcome(name, phrase.New("{product} opened a tab and answered", product), err, cure)
	check.Detail, check.Phrases.Detail = d.redactor.Text(check.Detail), check.Phrases.Detail.Masked(d.redactor.Text)
	return check
}

func (d *Daemon) examineExtensions(ctx context.Context) (checks []api.Check) {
	for _, pairing := range d.bridge.Pairings() {
		name := phrase.New("extension {id}", pairing.ID)
		switch {
		case pairing.Misfit != nil:
			checks = append(checks, api.NewCheck(api.Fail, name, pairing.Misfit,
				phrase.New("Run pillion pair --path, then reload the extension on chrome://extensions.")))
		case pairing.Connected:
			checks = append(checks,
				d.examineBrowser(ctx, name, pairing.ID, phrase.New("Reload the extension on chrome://extensions.")))
		default:
			checks = append(checks, api.NewCheck(api.Warn, name,
				phrase.New("{name} is paired but not connected", strconv.Quote(pairing.Name)),
				phrase.New("Open that browser, and check that the extension's pop-up shows port {port}.", d.server.Port())))
		}
	}
	if checks == nil {
		return []api.Check{api.NewCheck(api.OK, phrase.New("extension"),
			phrase.New("none is paired; to use your own Chrome or Edge, run pillion pair"), nil)}
	}
	return checks
}
