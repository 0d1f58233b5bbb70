package input

import (
	"strings"

	"pillion/backend/internal/tab/page"
)

// GestureKind is what an event means to someone who watches the person.
type GestureKind int

// The kinds of gesture.
const (
	NoGesture GestureKind = iota
	Press
	Release
	// Keystroke is a key going down, and Entry is text or a choice that comes without one.
	Keystroke
	Entry
)

// Gesture is an event, whatever device it came from.
type Gesture struct {
	Kind GestureKind
	// At is in the viewport's CSS pixels.
	At     page.Point
	Button string
	Clicks int64
	// Held names the modifiers that are down.
	Held []string
	// Key is a key's name in lower case, and Text what it or the entry types.
	Key, Text string
}

func heldIn(modifiers int64) (names []string) {
	for bit, name := range []string{"alt", "ctrl", "meta", "shift"} {
		if modifiers&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// Gesture says what an event for this page means.
func (t *Target) Gesture(event Event) Gesture {
	switch e := event.(type) {
	case Mouse:
		return Gesture{Kind: map[string]GestureKind{"down": Press, "up": Release}[e.Kind], At: e.At, Button: e.Button, Clicks: e.Clicks, Held: heldIn(e.Modifiers)}
	case Touch:
		if width, height := t.view.Size(); len(e.Fingers) == 1 {
			at := page.Point{X: e.Fingers[0].At.X * width, Y: e.Fingers[0].At.Y * height}
			return Gesture{Kind: map[string]GestureKind{"start": Press, "end": Release}[e.Kind], At: at, Button: "finger", Clicks: 1}
		}
	case Key:
		if e.Kind == "down" {
			return Gesture{Kind: Keystroke, Key: strings.ToLower(e.Key), Text: strings.Trim(e.Text, "\r\n\t"), Held: heldIn(e.Modifiers)}
		}
	case Text:
		return Gesture{Kind: Entry, Text: e.Text}
	case Paste:
		return Gesture{Kind: Entry, Text: e.Text}
	case Pick, Edit:
		return Gesture{Kind: Entry}
	}
	return Gesture{}
}
