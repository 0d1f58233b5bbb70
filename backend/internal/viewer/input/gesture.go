package input

import (
	"strings"

	"pillion/backend/internal/flows/recording"
	"pillion/backend/internal/tab/page"
)

func heldIn(modifiers int64) (names []string) {
	for bit, name := range []string{"alt", "ctrl", "meta", "shift"} {
		if modifiers&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// Gesture says what an event for this page means.
func (t *Target) Gesture(event Event) recording.Gesture {
	switch e := event.(type) {
	case Mouse:
		return recording.Gesture{
			Kind: map[string]recording.GestureKind{"down": recording.Press, "up": recording.Release}[e.Kind], At: e.At,
			Button: e.Button, Clicks: e.Clicks, Held: heldIn(e.Modifiers),
		}
	case Touch:
		if width, height := t.view.Size(); len(e.Fingers) == 1 {
			at := page.Point{X: e.Fingers[0].At.X * width, Y: e.Fingers[0].At.Y * height}
			return recording.Gesture{
				Kind: map[string]recording.GestureKind{"start": recording.Press, "end": recording.Release}[e.Kind],
				At:   at, Button: "finger", Clicks: 1,
			}
		}
	case Key:
		if e.Kind == "down" {
			return recording.Gesture{
				Kind: recording.Keystroke, Key: strings.ToLower(e.Key), Text: strings.Trim(e.Text, "\r\n\t"),
				Held: heldIn(e.Modifiers),
			}
		}
	case Text:
		return recording.Gesture{Kind: recording.Entry, Text: e.Text}
	case Paste:
		return recording.Gesture{Kind: recording.Entry, Text: e.Text}
	case Pick, Edit:
		return recording.Gesture{Kind: recording.Entry}
	}
	return recording.Gesture{}
}
