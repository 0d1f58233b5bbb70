package page

import (
	"context"
	"net/http"

	"github.com/chromedp/cdproto/fetch"

	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/traffic"
)

// repostDialog is the type of the one Dialog that Pillion raises itself.
const repostDialog = "repost"

// confirmRepost pauses a reload that would resubmit a form, until its dialog is accepted.
func (i *interceptor) confirmRepost(s *cdp.Session, paused fetch.EventRequestPaused) (answered bool) {
	i.page.mu.Lock()
	nav := i.page.nav
	i.page.mu.Unlock()
	if !nav.confirms || paused.Request.Method != http.MethodPost || !i.page.isMain(s, paused.FrameID) {
		return false
	}
	answer := make(chan bool, 1)
	dialog := &Dialog{ID: promptIDs.Add(1), Type: repostDialog, URL: paused.Request.URL, answer: answer}
	i.page.update(func(state *State) { state.Dialog = dialog })
	// Another navigation, a stop or a crash also closes the dialog.
	_, _ = i.page.Await(i.page.life, func(state State) bool {
		i.page.mu.Lock()
		defer i.page.mu.Unlock()
		return state.Dialog != dialog || i.page.nav.loader != nav.loader
	})
	i.page.closeDialog(dialog)
	if len(answer) > 0 && <-answer {
		return false
	}
	traffic.Abort(s, paused)
	return true
}

// answerRepost returns once the reload goes on or has been given up.
func (p *Page) answerRepost(ctx context.Context, dialog *Dialog, accept bool) error {
	select {
	case dialog.answer <- accept:
	default:
		return errAnswered
	}
	p.update(func(state *State) {
		if state.Dialog == dialog && !accept {
			p.abandonLocked(state)
		}
		p.nav.confirms = false // The answer also covers a redirect that resubmits the form.
	})
	p.closeDialog(dialog)
	return context.Cause(ctx)
}

func (p *Page) closeDialog(dialog *Dialog) {
	p.update(func(state *State) {
		if state.Dialog == dialog {
			state.Dialog = nil
		}
	})
}
