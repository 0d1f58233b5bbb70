package recording

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/locator"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
	"pillion/backend/internal/tab/snapshot"
)

// shortestDrag is how far the pointer must move, in CSS pixels, for a press to count as a drag.
const shortestDrag = 8

// press is a button that is down.
type press struct {
	Gesture
	element snapshot.Element
	seen    *locator.Recorded
	// at is the point within the element, which a drag keeps.
	at []float64
}

// field is the field that the person is editing. It is read after each event, since the next event may remove it.
type field struct {
	tab     *browser.Tab
	element snapshot.Element
	seen    *locator.Recorded
	script.Field
	// recorded is set once the last step is the entry of its value.
	recorded bool
}

// Observe calls send to deliver one of the person's events to the page, and records its effect.
func (r *Recording) Observe(ctx context.Context, tab *browser.Tab, p *page.Page, g Gesture, send func()) {
	if g.Kind == NoGesture {
		r.noteMove(ctx, p)
		send()
		return
	}
	look := func(do func(context.Context)) {
		r.mu.Lock()
		defer r.mu.Unlock()
		guarded, unguard := p.Guard(ctx)
		defer unguard()
		ctx, cancel := context.WithTimeout(guarded, lookLimit)
		defer cancel()
		do(ctx)
	}
	// The lock is released meanwhile, since a dialog that the event opens must be answered first.
	look(func(ctx context.Context) { r.before(ctx, tab, r.viewOf(tab, p), g) })
	send()
	look(r.readField)
}

func (r *Recording) before(ctx context.Context, tab *browser.Tab, view *snapshot.View, g Gesture) {
	switch g.Kind {
	case Press:
		r.readField(ctx)
		r.pressed(ctx, tab, view, g)
	case Release:
		r.released(ctx, tab, view, g)
	default:
		r.typed(ctx, tab, view, g)
	}
}

// noteMove has the page note what the pointer opens from now on.
func (r *Recording) noteMove(ctx context.Context, p *page.Page) {
	top, state := p.Top(), p.State()
	if top != nil && state.Blocked() == nil && state.PendingURL == "" && r.mu.TryLock() {
		defer r.mu.Unlock()
		if r.hovered != top {
			ctx, cancel := context.WithTimeout(ctx, lookLimit)
			defer cancel()
			r.hovered = top
			_ = r.hovered.Engine().WatchHovers(ctx) // Without it, no hover is kept there.
		}
	}
}

// addHovers adds a step for each menu that only the pointer has opened on the way to an element.
func (r *Recording) addHovers(ctx context.Context, tab *browser.Tab, view *snapshot.View, target snapshot.Element) {
	openers, _ := target.Document.Engine().HoversBefore(ctx, target.Node) // Without them, a replay stops there.
	for _, node := range openers {
		// What the last step has pressed did not open by a hover.
		if opener, err := view.Describe(ctx, target.Document, node); err == nil && opener.Ref != r.last.element.Ref {
			if seen := view.Record(ctx, opener); seen != nil {
				r.add(ctx, tab, flow.Draft{Step: flow.Do(action.Hover), Recorded: seen}, opener)
			}
		}
	}
}

func (r *Recording) pressed(ctx context.Context, tab *browser.Tab, view *snapshot.View, g Gesture) {
	r.press, r.field, r.next = nil, nil, nil
	if g.Clicks > 1 && r.lastDraft().Is(action.Click) && r.last.tab == tab {
		r.lastDraft().Op = string(action.DoubleClick)
		return
	}
	element, err := action.ElementAt(ctx, view, g.At)
	if err == nil {
		element, err = action.ResolveControl(ctx, view, element)
	}
	if err != nil {
		r.add(ctx, tab, flow.Draft{Step: flow.Do(action.Click), Unsaveable: flow.Nameless}, element)
		return
	}
	r.addHovers(ctx, tab, view, element)
	r.watch(ctx, view.Page(), element.Document)
	r.press = &press{
		Gesture: g, element: element, seen: action.Record(ctx, view, element, &g.At, false),
		at: action.Within(ctx, element, g.At),
	}
	r.enter(ctx, tab, element, r.press.seen)
}

// enter starts to watch an element's value, if it is a field.
func (r *Recording) enter(ctx context.Context, tab *browser.Tab, element snapshot.Element, seen *locator.Recorded) {
	r.field = nil
	if now, err := element.Document.Engine().Field(ctx, element.Node); err == nil && now.Kind != "none" &&
		now.Kind != "file" && (now.Node == element.Node || now.Kind != "text") {
		r.field = &field{tab: tab, element: element, seen: seen, Field: now}
	}
}

func (r *Recording) released(ctx context.Context, tab *browser.Tab, view *snapshot.View, g Gesture) {
	down := r.press
	if r.press = nil; down == nil {
		return
	}
	d := flow.Draft{Step: flow.Step{Op: string(action.Click), With: map[string]any{}}, Recorded: down.seen}
	switch {
	case math.Hypot(g.At.X-down.At.X, g.At.Y-down.At.Y) >= shortestDrag:
		// Otherwise it scrolled, selected text, or moved a slider whose value is read.
		if r.field != nil || down.Button != "left" || !isMovable(down.element) {
			return
		}
		if end, err := action.ElementAt(ctx, view, g.At); err == nil && down.seen != nil {
			d.Op, d.Recorded.At, d.Dropped = string(action.Drag), down.at, action.Record(ctx, view, end, &g.At, true)
		}
		if d.Dropped == nil {
			d.Unsaveable = flow.Nameless
		}
	case down.Button == "right":
		d.Op = string(action.RightClick)
	case down.Button == "middle":
		down.Held = []string{"ctrl"}
	case r.field != nil && r.field.recorded, !isControl(down.element) && down.seen == nil:
		return
	}
	for _, name := range down.Held {
		held, _ := d.With["modifiers"].([]any)
		d.With["modifiers"] = append(held, name)
	}
	r.add(ctx, tab, d, down.element)
}

func isMovable(element snapshot.Element) bool {
	return element.Line.Has("draggable") || element.Line.Has("clickable") ||
		slices.Contains([]string{"canvas", "image", "option", "treeitem", "tab"}, element.Line.Role)
}

func isControl(element snapshot.Element) bool {
	return element.Line.Role != "generic" || element.Line.Has("clickable")
}

func (r *Recording) typed(ctx context.Context, tab *browser.Tab, view *snapshot.View, g Gesture) {
	if slices.Contains([]string{
		"shift", "control", "alt", "meta", "altgraph", "capslock", "dead", "process", "unidentified",
	}, g.Key) {
		return
	}
	r.next = nil
	element, err := action.Focused(ctx, view)
	if err != nil {
		return
	}
	if f := r.field; element.Node != 0 && (f == nil || f.element.Document != element.Document || f.Node != element.Node) {
		r.enter(ctx, tab, element, view.Record(ctx, element))
	} else if element.Node == 0 && g.Kind == Keystroke {
		r.field = nil
	}
	shortcut := slices.ContainsFunc(g.Held, func(name string) bool { return name != "shift" }) && g.Text == ""
	switch f, last := r.field, r.lastDraft(); {
	case f != nil && f.Kind != "terminal" && edits(f, g, shortcut):
	case g.Key == "tab" && (f == nil || f.Kind != "terminal"), g.Kind == Entry && g.Text == "":
		// The next step names its own element.
	case g.Text != "" && (g.Text != " " || element.Node == 0 || last.Op == flow.Keys) && r.last.tab == tab &&
		last.Op == flow.Keys:
		last.Value = new(*last.Value + g.Text)
	case g.Text != "" && (g.Text != " " || element.Node == 0):
		r.add(ctx, tab, flow.Draft{Step: flow.Step{Op: flow.Keys, Value: &g.Text}}, snapshot.Element{})
	default:
		r.readField(ctx)
		keys := strings.Join(append(g.Held, strings.Replace(g.Key, " ", "space", 1)), "+")
		d := flow.Draft{Step: flow.Step{Op: string(action.PressKeys), Value: &keys}}
		if r.field = nil; element.Node != 0 {
			d.Recorded = view.Record(ctx, element)
		}
		r.watch(ctx, view.Page(), element.Document)
		r.add(ctx, tab, d, snapshot.Element{})
	}
}

// edits reports whether a key only changes a field's value or moves its caret, which the value that is read back covers.
func edits(f *field, g Gesture, shortcut bool) bool {
	switch {
	case g.Kind == Entry || g.Text != "":
		return true
	case g.Key == "enter":
		return f.Multiline && f.Kind != "select" && len(g.Held) == 0
	case g.Key == "arrowdown" || g.Key == "arrowup":
		return f.Kind != "text" || f.Multiline || f.element.Line.Role == "spinbutton"
	case shortcut:
		return !slices.Contains([]string{"s", "k", "p"}, g.Key)
	}
	return g.Key != "escape"
}

// readField records a change of the field's value, in place of the click that led into it.
func (r *Recording) readField(ctx context.Context) {
	f := r.field
	if f == nil || f.Kind == "terminal" || r.press != nil {
		return
	}
	now, err := f.element.Document.Engine().Field(ctx, f.Node)
	if err != nil || !now.Connected || now.Value == f.Value {
		return
	}
	f.Value = now.Value
	s := flow.Step{Op: string(action.SetValue), Value: &now.Value}
	if _, err := strconv.ParseBool(now.Value); f.Kind == "check" && err == nil {
		s.Op = string(action.Toggle)
	} else if f.Kind == "select" {
		s.Op = string(action.Select)
	}
	last := r.lastDraft()
	if !f.recorded && (r.last.element.Document != f.element.Document || r.last.element.Node != f.element.Node ||
		!last.Is(action.Click, action.DoubleClick)) {
		r.add(ctx, f.tab, flow.Draft{Recorded: f.seen}, f.element)
		last = r.lastDraft()
	}
	last.Step, last.Private, f.recorded = s, now.Secret() && now.Value != "", true
	if last.Recorded != nil {
		last.Recorded.At = nil
	}
}
