package tools

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	cdppage "github.com/chromedp/cdproto/page"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/agent/timeline"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/picture"
	"pillion/backend/internal/base/policy"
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

// recorder writes entries in order, in the background, and gives each tab's latest entry a thumbnail.
type recorder struct {
	*Deps
	life *lifetime

	mu      sync.Mutex
	waiting []pendingEntry
	busy    bool
	// turns numbers the turn that each agent is in.
	turns    map[string]int64
	lastTurn int64
}

type pendingEntry struct {
	timeline.Entry
	// tab is the tab to capture, if any, and target is the element to mark in it.
	tab    *browser.Tab
	target snapshot.Element
	ended  time.Time
}

func newRecorder(deps *Deps) *recorder {
	r := &recorder{Deps: deps, life: newLifetime(), turns: map[string]int64{}}
	context.AfterFunc(r.life.ctx, deps.Hub.Watch(r.onControlEvent))
	return r
}

// addCall adds an entry for each of a call's records. The last entry gets a thumbnail of the tab.
func (r *recorder) addCall(c *call, journal *step.Journal) {
	var tab *browser.Tab
	if c.Session != nil {
		tab = c.Tab
	}
	for _, record := range journal.Records {
		entry := r.entryOf(record, tab)
		entry.Agent = r.Redactor.Text(c.caller.Agent)
		if record == journal.Last() && tab != nil && tab.ID == entry.Tab && (record.Err == nil || record.Kind != step.Other) {
			r.add(pendingEntry{Entry: entry, tab: tab, target: c.Target})
		} else {
			r.add(pendingEntry{Entry: entry})
		}
	}
}

func (r *recorder) entryOf(record *step.Record, tab *browser.Tab) timeline.Entry {
	id, address, object := record.Tab, record.URL, cmp.Or(record.Target.Name, record.Subject)
	if id == "" && tab != nil {
		// Where the person goes in a tab that they hold is private.
		if id = tab.ID; !r.Hub.State().Tabs[id].Held {
			address = cmp.Or(address, tab.Info().URL)
			// A step that failed may have been about something that it never reached.
			if record.Err == nil {
				object = cmp.Or(object, tab.Info().Title)
			}
		}
	}
	entry := timeline.Entry{Time: record.Time, Tab: id, Site: policy.Site(address), Verb: record.Op, Object: r.Redactor.Text(object), Secret: r.Redactor.Label(record.Secret)}
	if record.Kind == step.Action {
		entry.Object = r.Redactor.Label(object)
	}
	if record.Err != nil {
		entry.Failure, entry.Reason, entry.Done = r.Redactor.Text(failureOf(record).forPerson()), reasonOf(record.Err), wasDone(record)
	}
	return entry
}

func (r *recorder) add(entry pendingEntry) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.turns[entry.Agent] == 0 {
		// The numbers are based on the clock, so that none repeats after a restart.
		r.lastTurn = max(r.lastTurn+1, time.Now().UnixMilli())
		r.turns[entry.Agent] = r.lastTurn
	}
	entry.Turn, entry.ended = r.turns[entry.Agent], time.Now()
	r.waiting = append(r.waiting, entry)
	if r.busy {
		return
	}
	if _, done, err := r.life.begin(context.Background()); err == nil {
		r.busy = true
		go r.drain(done)
	}
}

func (r *recorder) drain(done func()) {
	defer done()
	for {
		r.mu.Lock()
		if r.busy = len(r.waiting) > 0; !r.busy {
			r.mu.Unlock()
			return
		}
		next := r.waiting[0]
		r.waiting = r.waiting[1:]
		r.mu.Unlock()
		var thumbnail []byte
		_ = fault.Catch(func() error { thumbnail = r.thumbnailInPause(next); return nil }) // The thumbnail is optional.
		r.Timeline.Add(next.Entry, thumbnail)
	}
}

// thumbnailInPause captures the tab as the entry left it. It gives up as soon as the next call takes the tab.
func (r *recorder) thumbnailInPause(entry pendingEntry) []byte {
	if entry.tab == nil {
		return nil
	}
	ctx, cancel := context.WithDeadline(r.life.ctx, entry.ended.Add(thumbnailTimeout))
	defer cancel()
	defer r.Hub.Watch(func(event control.Event) {
		if event.Kind == control.AgentActed && event.Tab == entry.Tab {
			cancel()
		}
	})()
	r.mu.Lock()
	superseded := slices.ContainsFunc(r.waiting, func(later pendingEntry) bool { return later.tab == entry.tab })
	r.mu.Unlock()
	if superseded {
		return nil
	}
	select {
	case <-time.After(thumbnailAfter - time.Since(entry.ended)):
	case <-ctx.Done():
	}
	if state := r.Hub.State().Tabs[entry.Tab]; ctx.Err() != nil || state.Held || state.Activity != nil {
		return nil
	}
	return r.thumbnail(ctx, entry.tab, entry.target)
}

// thumbnail is nil unless every secret field could be found and blanked.
func (r *recorder) thumbnail(ctx context.Context, tab *browser.Tab, target snapshot.Element) (thumbnail []byte) {
	p := tab.Attached()
	if p == nil || p.Tracing() || r.URLs().Check(tab.Info().URL) != nil {
		return nil
	}
	secrets, complete := r.secretFields(ctx, p)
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
			targets = append(targets, markOf(box, ""))
		}
	}
	for _, secret := range secrets {
		if place, err := secret.document.Frame.ToViewport(ctx); err == nil {
			blanks = append(blanks, markOf(place.Bounds(secret.Box), ""))
		}
	}
	var shot []byte
	p.WhileUnused(func() {
		_ = autofill.Veiled(ctx, p, r.Redactor, func() (err error) { // The thumbnail is optional.
			shot, err = p.Screenshot(ctx, cdppage.CaptureScreenshotParams{Format: cdppage.CaptureScreenshotFormatJpeg, Quality: new(int64(50)), OptimizeForSpeed: new(true)})
			return err
		})
	})
	thumbnail, _ = picture.Thumbnail(shot, shown.View.Width, blanks, targets)
	return thumbnail
}
