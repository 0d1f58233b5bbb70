package timeline

import (
	"context"
	"slices"
	"time"

	cdppage "github.com/chromedp/cdproto/page"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/base/picture"
	"pillion/backend/internal/base/retry"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/autofill"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/snapshot"
)

const (
	// A thumbnail is taken once the agent has paused this long, so that it never slows a quick run of calls.
	thumbnailAfter   = 400 * time.Millisecond
	thumbnailTimeout = 3 * time.Second
)

// thumbnailInPause captures the tab as the entry left it. It gives up as soon as the next call takes the tab.
func (w *Writer) thumbnailInPause(ctx context.Context, entry pendingEntry) []byte {
	if entry.tab == nil {
		return nil
	}
	ctx, cancel := context.WithDeadline(ctx, entry.ended.Add(thumbnailTimeout))
	defer cancel()
	defer w.Hub.Watch(func(event control.Event) {
		if event.Kind == control.AgentActed && event.Tab == entry.Tab {
			cancel()
		}
	})()
	w.mu.Lock()
	superseded := slices.ContainsFunc(w.waiting, func(later pendingEntry) bool { return later.tab == entry.tab })
	w.mu.Unlock()
	if superseded {
		return nil
	}
	stopped := retry.Sleep(ctx, thumbnailAfter-time.Since(entry.ended))
	if state := w.Hub.State().Tabs[entry.Tab]; stopped != nil || state.Held || state.Activity != nil {
		return nil
	}
	return w.thumbnail(ctx, entry.tab, entry.target)
}

// thumbnail is nil unless every secret field could be found and blanked.
func (w *Writer) thumbnail(ctx context.Context, tab *browser.Tab, target snapshot.Element) (thumbnail []byte) {
	p := tab.Attached()
	if p == nil || p.Tracer.Running() || w.URLs().Check(tab.Info().URL) != nil {
		return nil
	}
	secrets, complete := w.SecretFields(ctx, p)
	if !complete {
		return nil
	}
	shown, err := p.Layout(ctx)
	if err != nil {
		return nil
	}
	var blanks, targets []picture.Mark
	if target.Document != nil && slices.Contains(p.Documents(), target.Document) {
		if box, err := action.BoundsOf(ctx, target); err == nil && box.Width > 0 {
			targets = append(targets, box.Mark(""))
		}
	}
	for _, secret := range secrets {
		if place, err := secret.Document.Frame.ToViewport(ctx); err == nil {
			blanks = append(blanks, place.Bounds(secret.Box).Mark(""))
		}
	}
	var shot []byte
	p.Screen.WhileUnused(func() {
		_ = autofill.Veiled(ctx, p, w.Redactor, func() (err error) { // The thumbnail is optional.
			shot, err = p.Screen.Capture(ctx, cdppage.CaptureScreenshotParams{
				Format: cdppage.CaptureScreenshotFormatJpeg, Quality: new(int64(50)), OptimizeForSpeed: new(true),
			})
			return err
		})
	})
	thumbnail, _ = picture.Thumbnail(shot, shown.View.Width, blanks, targets)
	return thumbnail
}
