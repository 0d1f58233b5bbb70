package recording

import "pillion/backend/internal/tab/page"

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
