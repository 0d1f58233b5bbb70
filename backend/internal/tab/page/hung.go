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
)

// clearTheWay ends what would block a navigation: a dialog, or a script that never returns. It reports whether it had
// to navigate to a blank page to do so.
func (p *Page) clearTheWay(ctx context.Context) (left bool, err error) {
	// Until a new tab has reported its frames, a navigation can go unreported or crash it.
	if state := p.State(); state.Blocked() == nil && state.PendingURL == "" {
		guarded, unguard := p.Guard(ctx)
		defer unguard()
		ready, cancel := context.WithTimeout(guarded, setUpTimeout)
		_, _ = p.Main(ready) // A tab that never reports them is treated as hung, below.
		cancel()
	}
	switch state := p.State(); {
	case state.Dialog != nil:
		return false, p.AnswerDialog(ctx, state.Dialog.ID, false, "")
	case state.Unready != nil && !state.Crashed:
		return false, state.Unready
	case state.Crashed || state.PendingURL != "" || state.URL == "about:blank":
		return false, nil
	case p.config.Kind != driver.Personal:
		p.Interrupt(ctx)
		return false, context.Cause(ctx)
	case p.Responds(ctx, 2*hungAfter):
		return false, nil
	}
	// Chrome lets no extension stop a script, but a blank page gets a process of its own.
	if err := cdp.Do(ctx, p.session, cdppage.Navigate, cdppage.NavigateParams{URL: "about:blank"}); err != nil {
		return false, err
	}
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
