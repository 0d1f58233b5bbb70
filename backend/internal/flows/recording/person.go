// Package recording turns what an agent or the person does into the drafts of a flow's steps.
package recording

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/evidence"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/snapshot"
)

const (
	// lookLimit limits how long reading the page can delay the person's input.
	lookLimit = 3 * time.Second
)

// Recording is one job as the person does it. Its lock is held across reads of the page, which
// keeps the steps in order.
type Recording struct {
	redactor *redact.Redactor
	stop     func()
	count    atomic.Int64
	// downloaded is the name of the latest download that is not yet assigned to a step.
	downloaded atomic.Pointer[string]

	mu     sync.Mutex
	refs   *snapshot.Refs
	views  map[*browser.Tab]*snapshot.Memory
	drafts []flow.Draft
	last   latest
	// next is the witness of a step that has begun and is not added yet.
	next *evidence.Witness
	// hovered is the latest document that has been asked to note hovers.
	hovered *page.Document
	press   *press
	field   *field
}

// latest is where the last step was made.
type latest struct {
	tab     *browser.Tab
	element snapshot.Element
	witness *evidence.Witness
}

// Start begins a recording. The caller must call Finish.
func Start(browsers *browser.Manager, redactor *redact.Redactor) *Recording {
	r := &Recording{redactor: redactor, refs: snapshot.PrivateRefs(), views: map[*browser.Tab]*snapshot.Memory{}}
	began := time.Now()
	var known sync.Map
	r.stop = browsers.Watch(func(event browser.Event) {
		if d := event.Download; event.Kind == browser.DownloadChanged && d.Started.After(began) {
			if _, seen := known.LoadOrStore(d.ID, true); !seen {
				r.downloaded.Store(&d.Name)
			}
		}
	})
	return r
}

// Steps counts the steps so far.
func (r *Recording) Steps() int { return int(r.count.Load()) }

func (r *Recording) viewOf(tab *browser.Tab, p *page.Page) *snapshot.View {
	if r.views[tab] == nil {
		r.views[tab] = snapshot.NewMemory(r.refs)
	}
	return r.views[tab].View("", p, r.redactor)
}

func (r *Recording) lastDraft() *flow.Draft {
	if len(r.drafts) == 0 {
		return &flow.Draft{}
	}
	return &r.drafts[len(r.drafts)-1]
}

// watch completes the step before, and reads the page for the one that is about to begin.
func (r *Recording) watch(ctx context.Context, p *page.Page, target *page.Document) {
	r.complete(ctx)
	r.next = evidence.Watch(ctx, p, target, true)
}

// add starts a new step, with the witness that watch has made for it if there is one.
func (r *Recording) add(ctx context.Context, tab *browser.Tab, d flow.Draft, element snapshot.Element) {
	witness := r.next
	if r.next = nil; witness == nil {
		r.complete(ctx)
	}
	if d.Has(action.OnDialog) && r.last.witness != nil {
		witness = r.last.witness.Next()
	}
	d.TabID, d.Place, d.Before = tab.ID, flow.PlaceOf(tab), r.redactor.Text(tab.Info().URL)
	if tab.Opener != nil {
		d.Opener = tab.Opener.ID
	}
	if d.Navigates() {
		d.Before, witness = "", nil
	}
	if element.Document != nil && d.Recorded == nil {
		d.Unsaveable = flow.Nameless
	}
	r.drafts, r.last = append(r.drafts, d), latest{tab, element, witness}
	r.count.Store(int64(len(r.drafts)))
}

// dropLast removes a step that turned out to be the start of another.
func (r *Recording) dropLast() {
	r.drafts, r.last = r.drafts[:len(r.drafts)-1], latest{}
}

// complete records the last step's effects so far.
func (r *Recording) complete(ctx context.Context) {
	d, tab := r.lastDraft(), r.last.tab
	if tab == nil {
		return
	}
	d.After, d.Followed.Closed = r.redactor.Text(tab.Info().URL), tab.Err() != nil && d.Op != flow.Close
	if p := tab.Attached(); p != nil {
		if d.Followed.Take(p); r.last.witness.Follows(p) {
			d.Followed.Keep(r.last.witness.Read(ctx))
		}
	}
	if name := r.downloaded.Swap(nil); name != nil {
		d.Followed.Download = *name
	}
}

// Did adds a step that has no element, just before it is done: a navigation, a dialog's answer, or the closing of a tab.
func (r *Recording) Did(tab *browser.Tab, s flow.Step) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if s.Op == flow.Close && !slices.ContainsFunc(r.drafts, func(d flow.Draft) bool { return d.TabID == tab.ID }) {
		return
	}
	r.field, r.next = nil, nil
	r.add(context.Background(), tab, flow.Draft{Step: s, Private: r.redactor.Text(s.URL) != s.URL}, snapshot.Element{})
}

// Chose turns the press that asked for files into an upload.
func (r *Recording) Chose(tab *browser.Tab, paths []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch d := r.lastDraft(); {
	case r.last.tab != tab || d.Recorded == nil || !d.Is(action.Click, action.PressKeys):
	case len(paths) == 0:
		r.dropLast()
	default:
		d.Step = flow.Step{Op: string(action.Upload), Files: paths}
	}
}

// Dropped notes files that were dropped on the page, which no step can replay.
func (r *Recording) Dropped(tab *browser.Tab) {
	r.Did(tab, flow.Step{Op: flow.Ask, Value: new("Drop the files on the page.")})
}

// Filled adds the use of a saved sign-in.
func (r *Recording) Filled(ctx context.Context, tab *browser.Tab, d *page.Document, node page.Node, secret string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	view := r.viewOf(tab, d.Page())
	if element, err := view.Describe(ctx, d, node); err == nil {
		r.field, r.next = nil, nil
		r.add(ctx, tab, flow.Draft{
			Step: flow.Step{Op: string(action.SetValue), Secret: secret}, Recorded: view.Record(ctx, element),
		}, element)
	}
}

// Drafts returns the steps so far, the last with its effects as the page shows them now.
func (r *Recording) Drafts(ctx context.Context) []flow.Draft {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.complete(ctx)
	return slices.Clone(r.drafts)
}

// Finish stops following the browsers.
func (r *Recording) Finish() { r.stop() }
