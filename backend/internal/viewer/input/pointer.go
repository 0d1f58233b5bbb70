package input

import (
	"context"

	cdpinput "github.com/chromedp/cdproto/input"

	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/page"
)

// Mouse is a mouse event in the page's CSS pixels.
type Mouse struct {
	Kind      string     `json:"kind" enum:"move,leave,down,up,wheel"`
	At        page.Point `json:"at"`
	Button    string     `json:"button" enum:"none,left,middle,right"`
	Buttons   int64      `json:"buttons"`
	Clicks    int64      `json:"clicks"`
	Modifiers int64      `json:"modifiers"`
	DeltaX    float64    `json:"deltaX"`
	DeltaY    float64    `json:"deltaY"`
}

const ctrlOrMeta = 2 | 4

func (m Mouse) effort() effort {
	switch {
	case m.Kind == "down" || m.Kind == "up":
		if m.Button == "middle" || m.Modifiers&ctrlOrMeta != 0 {
			return pressingAside
		}
		return pressing
	case m.Kind == "wheel" || m.Buttons != 0:
		return scrolling
	}
	return passing
}

var mouseTypes = map[string]string{
	"move": "mouseMoved", "leave": "mouseMoved", "down": "mousePressed", "up": "mouseReleased", "wheel": "mouseWheel",
}

func (m Mouse) apply(ctx context.Context, by *Person, to *Target) error {
	if m.Kind == "leave" {
		m.At = page.Point{X: -1, Y: -1}
	}
	drag := to.dragOf(by)
	if m.Buttons == 0 && m.Kind != "up" || m.Kind == "down" {
		drag.cancel()
	}
	if m.Kind == "down" && m.Button == "left" {
		drag.watch(to.page.Session())
	}
	if m.Kind == "up" {
		defer drag.stop()
		drag.awaitLastMove(ctx)
	}
	if drag.carry(m) {
		return nil
	}
	reply := to.page.SendMouse(page.MouseEvent{
		Type: mouseTypes[m.Kind], X: m.At.X, Y: m.At.Y, Button: m.Button, Buttons: m.Buttons,
		ClickCount: m.Clicks, Modifiers: m.Modifiers, DeltaX: m.DeltaX, DeltaY: m.DeltaY,
	})
	// Chromium merges moves and wheel turns itself. A move with a button down may start a drag, which is
	// reported before the move's reply.
	if m.Kind == "move" && m.Buttons != 0 {
		drag.lastMove = reply.Done()
	}
	if m.Kind != "down" && m.Kind != "up" {
		return nil
	}
	_, err := reply.Wait(ctx)
	return err
}

// Touch lists the fingers that are down, or for "end" those that have lifted.
type Touch struct {
	Kind    string   `json:"kind" enum:"start,move,end,cancel"`
	Fingers []Finger `json:"fingers"`
}

// Finger is placed in fractions of the screen's width and height, which a pinch does not change.
type Finger struct {
	ID float64    `json:"id"`
	At page.Point `json:"at"`
}

var touchTypes = map[string]cdpinput.DispatchTouchEventType{
	"start": "touchStart", "move": "touchMove", "end": "touchEnd", "cancel": "touchCancel",
}

func (t Touch) apply(ctx context.Context, _ *Person, to *Target) error {
	width, height := to.view.Size()
	if width == 0 {
		return nil
	}
	params := cdpinput.DispatchTouchEventParams{Type: touchTypes[t.Kind]}
	for _, finger := range t.Fingers {
		params.TouchPoints = append(params.TouchPoints, &cdpinput.TouchPoint{
			ID: &finger.ID, X: finger.At.X * width, Y: finger.At.Y * height,
		})
	}
	reply := cdp.Send(to.page.Session(), cdpinput.DispatchTouchEvent, params)
	if t.Kind == "move" {
		return nil
	}
	_, err := reply.Wait(ctx)
	return err
}
