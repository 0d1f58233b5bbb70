package timeline

import (
	"context"
	"slices"
	"time"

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
	thumbnailQuality = 50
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

func (w *Writer) thumbnail(ctx context.Context, tab *browser.Tab, target snapshot.Element) []byte {
	p := tab.Attached()
	if p == nil || w.URLs().Check(tab.Info().URL) != nil {
		return nil
	}
	var targets []picture.Mark
	if target.Document != nil && slices.Contains(p.Documents(), target.Document) {
		if box, err := action.BoundsOf(ctx, target); err == nil && box.Width > 0 {
			targets = append(targets, box.Mark(""))
		}
	}
	shot, err := autofill.Shoot(ctx, p, w.Redactor, thumbnailQuality)
	if err != nil {
		return nil
	}
	thumbnail, _ := shot.Thumbnail(targets) // The thumbnail is optional.
	return thumbnail
}
