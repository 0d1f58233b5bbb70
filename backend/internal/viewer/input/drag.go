package input

import (
	"context"
	"sync/atomic"

	cdpinput "github.com/chromedp/cdproto/input"

	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/page"
)

// drag handles a page's own drag and drop, which Chromium would otherwise hand to a window system.
type drag struct {
	session  *cdp.Session
	unlisten func()
	data     atomic.Pointer[cdpinput.DragData]
	entered  bool
	lastMove <-chan struct{}
}

func (t *Target) dragOf(p *Person) *drag {
	if t.drags[p] == nil {
		t.drags[p] = &drag{}
	}
	return t.drags[p]
}

// Leave ends a drag that the person left unfinished. It must not overlap Send.
func (t *Target) Leave(p *Person) {
	t.dragOf(p).cancel()
	delete(t.drags, p)
}

func (d *drag) watch(session *cdp.Session) {
	d.session = session
	d.unlisten = cdp.On(session, cdpinput.DragIntercepted, func(e cdpinput.EventDragIntercepted) { d.data.Store(e.Data) })
	cdp.Send(session, cdpinput.SetInterceptDrags, cdpinput.SetInterceptDragsParams{Enabled: true})
}

// awaitLastMove lets a drag that is just starting be seen before the button comes up.
func (d *drag) awaitLastMove(ctx context.Context) {
	if d.lastMove != nil {
		select {
		case <-d.lastMove:
		case <-ctx.Done():
		}
	}
}

// carry turns a mouse event into a drag event, and is false when nothing is being dragged.
func (d *drag) carry(m Mouse) bool {
	data := d.data.Load()
	if data == nil || m.Kind != "move" && m.Kind != "up" {
		return false
	}
	if !d.entered {
		sendDrag(d.session, "dragEnter", m.At, data)
		d.entered = true
	}
	sendDrag(d.session, "dragOver", m.At, data)
	if m.Kind == "up" {
		sendDrag(d.session, "drop", m.At, data)
	}
	return true
}

// cancel ends a drag whose button release was missed.
func (d *drag) cancel() {
	if data := d.data.Load(); data != nil {
		sendDrag(d.session, "dragCancel", page.Point{}, data)
	}
	d.stop()
}

func (d *drag) stop() {
	if d.session == nil {
		return
	}
	d.unlisten()
	cdp.Send(d.session, cdpinput.SetInterceptDrags, cdpinput.SetInterceptDragsParams{Enabled: false})
	d.data.Store(nil)
	d.session, d.entered, d.lastMove = nil, false, nil
}

func sendDrag(
	session *cdp.Session, kind cdpinput.DispatchDragEventType, at page.Point, data *cdpinput.DragData,
) cdp.Reply[cdp.Empty] {
	return cdp.Send(session, cdpinput.DispatchDragEvent,
		cdpinput.DispatchDragEventParams{Type: kind, X: at.X, Y: at.Y, Data: data})
}

const dragCopies = 1

// Drop drops files from this computer on the page.
func Drop(ctx context.Context, p *page.Page, at page.Point, paths []string) error {
	if !p.Traits().SharedDisk {
		return phrase.New("Files cannot be dropped into this browser. Use the page’s own button.")
	}
	data := &cdpinput.DragData{Files: paths, DragOperationsMask: dragCopies}
	for _, kind := range []cdpinput.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		if _, err := sendDrag(p.Session(), kind, at, data).Wait(ctx); err != nil {
			return err
		}
	}
	return nil
}
