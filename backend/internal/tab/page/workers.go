package page

import (
	"slices"
	"strings"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"pillion/backend/internal/chrome/cdp"
)

// adoptWorker has a worker report its errors with their stacks, and lets it run.
func (p *Page) adoptWorker(parent, worker *cdp.Session, kind string) {
	if kind == "page" {
		return // A second session on the tab itself, for a video.
	}
	// Chromium passes a dedicated worker's console on to its page, but not a service worker's.
	stays := kind == "service_worker"
	if stays {
		p.config.Prepare(worker, "")
		cdp.On(worker, consoleMessageAdded, func(e consoleMessage) {
			entry := e.entry()
			entry.Worker = true
			p.Console.log(p.session, entry)
		})
		cdp.Send(worker, consoleEnable, cdp.Empty{})
	}
	if source, err := Script("errors"); err == nil && kind != "worklet" {
		cdp.Send(worker, runtime.Evaluate, runtime.EvaluateParams{Expression: source + "()", Silent: new(true)})
	}
	running := cdp.Send(worker, runtime.RunIfWaitingForDebugger, cdp.Empty{})
	parent.Go(func() {
		if _, err := running.Wait(p.life); err == nil && !stays {
			cdp.Send(parent, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: worker.ID()})
		}
	})
}

// echoesWorker reports whether an entry only repeats a worker's uncaught error. The worker's own listener reports the
// error with its stack; then the page's listener and the browser each report it without one.
func (t *TabState) echoesWorker(entry ConsoleEntry) bool {
	const recent = 20
	if !strings.HasPrefix(entry.Text, uncaughtPrefix) || entry.Worker && entry.thrown || len(entry.Stack) > 1 {
		return false
	}
	entries, _ := t.Console(t.LastConsole() - recent)
	return slices.ContainsFunc(entries, func(earlier ConsoleEntry) bool {
		return earlier.Worker && earlier.thrown && earlier.Text == entry.Text &&
			(entry.Worker || entry.thrown && entry.Stack[0].URL == earlier.Stack[0].URL)
	})
}
