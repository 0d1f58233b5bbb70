package snapshot

import (
	"context"
	"fmt"
	"strings"
	"time"

	"pillion/backend/internal/tab/page"
)

const (
	// noteRoom is kept free for the notes around the lines.
	noteRoom = 130

	// LeftOutNote ends a read that met text which nobody can see.
	LeftOutNote = "(Hidden text was left out.)"

	fallbackNote = "(This browser has no accessibility tree; roles and names are read from the DOM.)"
)

// Options say which part of a tab to read.
type Options struct {
	// Scope is a ref, and Selector is CSS; the read covers what they match.
	Scope, Selector string
	// Offset is where to start; nil starts from what is in view.
	Offset *int
	// Budget is the most characters to return.
	Budget     int
	SkipFrames bool
	// Collapse leaves out the headers and sidebars that are as the agent last saw them on this site.
	Collapse bool
	// gist is set when the narrowing is not the agent's, so the read keeps its ellipses and offers no offset.
	gist bool
}

func (o Options) narrowed() bool { return o.Scope != "" || o.Selector != "" }

func (v *View) reader(o Options) *reader {
	r := newReader(v.page, v.redactor, o.Budget)
	r.skipFrames, r.uncut = o.SkipFrames, o.narrowed() && !o.gist
	return r
}

func (r *reader) leftOutNote() []string {
	if len(r.leftOut) == 0 {
		return nil
	}
	return []string{LeftOutNote}
}

// Snapshot returns the lines of the tab that fit the budget, and says how to get the rest.
func (v *View) Snapshot(ctx context.Context, o Options) (string, error) {
	d, err := v.main(ctx)
	if err != nil {
		return "", err
	}
	r := v.reader(o)
	budget := o.Budget - noteRoom
	if o.Budget = budget; o.Collapse {
		o.Budget += min(v.landmarks.size(), budget)
	}
	w, err := v.read(ctx, r, d, o)
	if err != nil {
		return "", err
	}
	shown := w.lines
	if o.Collapse {
		shown = v.landmarks.collapse(w, budget)
	}
	if !o.narrowed() {
		v.window, v.unseen, v.stale, v.warned, v.leftOut = w, false, false, warningsIn(w.all()), len(r.leftOut)
		v.landmarks.remember(w)
	}

	var parts []string
	if r.usedDOM() {
		parts = append(parts, fallbackNote)
	}
	if w.from != nil && o.Offset == nil {
		parts = append(parts, "… more above: offset=0 starts at the top")
	}
	switch modal, beneath := w.modalFirst(shown); {
	case len(w.lines) == 0:
		parts = append(parts, "(nothing to show)")
	case len(modal) > 0 && len(beneath) > 0 && o.Offset == nil:
		parts = append(parts, v.showAll(modal), "… the rest of the page, which that covers:", v.showAll(beneath))
	default:
		parts = append(parts, v.showAll(shown))
	}
	if len(w.overlays) > 0 {
		parts = append(parts, "… also in view:", v.showAll(w.overlays))
	}
	parts = append(parts, r.leftOutNote()...)
	if w.next != nil && o.gist {
		parts = append(parts, "… more below: take a snapshot, or use query")
	} else if w.next != nil {
		offset, err := v.offsetOf(ctx, d, w, o.Offset)
		if err != nil {
			return "", err
		}
		parts = append(parts, fmt.Sprintf("… more below: offset=%d, or use query or scope", offset))
	}
	return strings.Join(parts, "\n"), nil
}

// Gist is a snapshot for a small budget. Of a longer page it shows the main part, unless a modal covers that.
func (v *View) Gist(ctx context.Context, budget int) (string, error) {
	const mainPart, note = "main,[role=main]", "… only the main part is shown:\n"
	d, err := v.main(ctx)
	if err != nil {
		return "", err
	}
	seen, err := d.Engine().Overview(ctx)
	if err != nil {
		return "", err
	}
	if found, _ := d.Engine().SelectWithin(ctx, mainPart, 0, 1); seen.Modal != 0 || found.Total != 1 { // It is a valid selector.
		return v.Snapshot(ctx, Options{Budget: budget, Collapse: true})
	}
	v.unseen, v.stale = true, true
	text, err := v.Snapshot(ctx, Options{Budget: budget - len(note), Selector: mainPart, gist: true})
	return note + text, err
}

func (v *View) read(ctx context.Context, r *reader, d *page.Document, o Options) (*window, error) {
	if o.narrowed() {
		return v.readPart(ctx, r, d, o)
	}
	return v.readWindow(ctx, r, d, o)
}

// WholeTree returns in one piece what Snapshot returns in parts. If time runs short, a note says where it ends.
func (v *View) WholeTree(ctx context.Context, o Options) (text string, notes []string, err error) {
	const stretch = 100_000
	d, err := v.main(ctx)
	if err != nil {
		return "", nil, err
	}
	if o.Budget = stretch; o.Offset == nil {
		o.Offset = new(0)
	}
	var parts []string
	for {
		began := time.Now()
		r := v.reader(o)
		w, err := v.read(ctx, r, d, o)
		if err != nil {
			return "", nil, err
		}
		if notes == nil {
			notes = r.leftOutNote()
		}
		if parts = append(parts, v.showAll(w.lines)); w.next == nil {
			return strings.Join(parts, "\n"), notes, nil
		}
		offset, err := v.offsetOf(ctx, d, w, o.Offset)
		if deadline, has := ctx.Deadline(); err != nil || has && time.Until(deadline) < 3*time.Since(began)+time.Second {
			return strings.Join(parts, "\n"), append(notes,
				fmt.Sprintf("… time ran out before the end: save the rest with offset=%d", offset)), err
		}
		o.Offset = &offset
	}
}
