package page

import (
	"context"
	"time"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"pillion/backend/internal/base/retry"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/chrome/driver"
)

const (
	// hungAfter is how long a page may ignore a probe before its script is stopped so that the tab can navigate.
	hungAfter    = 2 * time.Second
	setUpTimeout = 10 * time.Second
	// Chrome kills a hung process about a second after its tab has left it, and sends no event.
	reapTime = 1500 * time.Millisecond
	// A page that opens more dialogs than this in a row is taken to do so for ever.
	maxDialogs = 10
	// detour is a blank page that never shares a process. about:blank may, unless an extension asks for it.
	detour = "data:text/html,"
)

// clearTheWay frees the page's main thread, which the next page of the same site needs. It reports whether it had to
// navigate to a blank page to do so.
func (p *Page) clearTheWay(ctx context.Context) (left bool, err error) {
	// Until a new tab has reported its frames, a navigation can go unreported or crash it.
	if state := p.State(); state.Blocked() == nil && state.PendingURL == "" {
		guarded, unguard := p.Guard(ctx)
		defer unguard()
		ready, cancel := context.WithTimeout(guarded, setUpTimeout)
		_, _ = p.Main(ready) // A tab that never reports them is treated as hung, below.
		cancel()
	}
	for range maxDialogs {
		p.dismissDialog(ctx)
		switch state := p.State(); {
		case state.Unready != nil && !state.Crashed:
			return false, state.Unready
		case state.Dialog != nil:
		case state.Crashed || state.PendingURL != "" || state.URL == "about:blank" || p.comesFree(ctx):
			return false, context.Cause(ctx)
		case p.State().Blocked() == nil:
			return p.leaveProcess(ctx)
		}
	}
	return p.leaveProcess(ctx)
}

// cancelTimers waits behind the script that blocks the page, and so runs before a timer can start the next one.
func (p *Page) cancelTimers() {
	cdp.Send(p.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: "for (let id = setTimeout(() => {}); id > 0; id--) clearTimeout(id)", Silent: new(true),
	})
}

// dismissDialog closes the dialog of a page that is about to be left, if it has one.
func (p *Page) dismissDialog(ctx context.Context) {
	state := p.State()
	if state.Dialog == nil {
		return
	}
	// During a navigation the command would be kept for the next page.
	if state.PendingURL == "" && state.Dialog.Type != string(cdppage.DialogTypeBeforeunload) {
		p.cancelTimers()
	}
	_ = p.AnswerDialog(ctx, state.Dialog.ID, false, "") // Somebody else may have been first.
}

// comesFree reports whether the page answers, if need be after its script has been stopped. A dialog ends the wait.
func (p *Page) comesFree(ctx context.Context) bool {
	ctx, unguard := p.Guard(ctx)
	defer unguard()
	if p.Responds(ctx, hungAfter) {
		return true
	}
	// Chrome lets no extension stop a script.
	if ctx.Err() == nil && p.config.Kind != driver.Personal {
		p.cancelTimers()
		cdp.Send(p.session, runtime.TerminateExecution, cdp.Empty{})
	}
	return p.Responds(ctx, hungAfter)
}

// leaveProcess leaves a script that cannot be stopped for a blank page, which gets a process of its own. Page.crash would
// take other tabs with it, and leave a dump of the page's memory on the disk.
func (p *Page) leaveProcess(ctx context.Context) (left bool, err error) {
	blank := detour
	if p.config.Kind == driver.Personal {
		blank = "about:blank"
	}
	if err := cdp.Do(ctx, p.session, cdppage.Navigate, cdppage.NavigateParams{URL: blank}); err != nil {
		return false, err
	}
	limited, cancel := context.WithTimeout(ctx, setUpTimeout)
	defer cancel()
	_, _ = p.Await(limited, func(s State) bool { return s.URL == blank }) // The next navigation reports a failure.
	return true, retry.Sleep(ctx, reapTime)
}

// Interrupt stops a script that is blocking the page's main thread.
func (p *Page) Interrupt(ctx context.Context) {
	if !p.Responds(ctx, hungAfter) && ctx.Err() == nil {
		cdp.Send(p.session, runtime.TerminateExecution, cdp.Empty{})
	}
}

// Responds reports whether the page's main thread answers within timeout.
func (p *Page) Responds(ctx context.Context, timeout time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	_, err := cdp.Call(ctx, p.session, runtime.GetIsolateID, cdp.Empty{})
	return err == nil || IsRefusal(err)
}
