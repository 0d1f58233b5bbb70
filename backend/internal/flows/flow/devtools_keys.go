package flow

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/tab/action"
)

// The Recorder removes the keys that changed a field, so each one that remains is a step.

const keyOfSecret = "is left out: it is a key pressed in the field of a password or code."

var (
	modifierKeys = map[string]string{"Control": "ctrl", "Meta": "meta", "Alt": "alt", "Shift": "shift"}
	// spelledKeys would be read as separators.
	spelledKeys = map[string]string{" ": "space", "+": "plus", "\r": "enter", "\n": "enter"}
)

// heldKey is a modifier that is down. Used is set once another key or a click has gone with it.
type heldKey struct {
	name string
	used bool
}

func modifierOf(key string) string {
	return modifierKeys[strings.TrimSuffix(strings.TrimSuffix(key, "Left"), "Right")]
}

func isCharacter(key string) bool { return utf8.RuneCountInString(key) == 1 && key >= " " }

func (in *importer) holding(name string) int {
	return slices.IndexFunc(in.held, func(key heldKey) bool { return key.name == name })
}

func (in *importer) useHeld() (names []string) {
	for i, key := range in.held {
		in.held[i].used, names = true, append(names, key.name)
	}
	return names
}

// heldForClick leaves out a modifier that is never released, as after switching windows with it.
func (in *importer) heldForClick(r recorded) []string {
	in.held = slices.DeleteFunc(in.held, func(key heldKey) bool {
		stuck := len(r.Asserted) == 0 && !slices.ContainsFunc(in.all[r.number:], func(later recorded) bool {
			return later.Type == "keyUp" && modifierOf(later.Key) == key.name
		})
		if stuck {
			in.note(r, "is clicked without %s, which the recording presses and never releases.", key.name)
		}
		return stuck
	})
	return in.useHeld()
}

func (in *importer) keyDown(r recorded) {
	if name := modifierOf(r.Key); name != "" {
		if in.holding(name) < 0 {
			in.held = append(in.held, heldKey{name: name})
		}
		return
	}
	key := cmp.Or(spelledKeys[r.Key], r.Key)
	if !isCharacter(key) {
		key = strings.ToLower(key)
	}
	chord := strings.Join(append(in.useHeld(), key), "+")
	if slices.Contains([]string{"enter", "numpadenter", "tab"}, key) {
		in.inSecret = false
	}
	if chords, err := action.ParseKeys(chord); in.inSecret && key != "escape" {
		in.note(r, keyOfSecret)
	} else if err != nil || len(chords) != 1 {
		in.note(r, "is left out: a flow cannot press the key %s.", quote.Text(quote.Cut(r.Key, 40)))
	} else {
		in.keep(r, Step{Op: string(action.PressKeys), Value: new(pattern.Literal(chord))})
	}
}

func (in *importer) keyUp(r recorded) {
	at := in.holding(modifierOf(r.Key))
	if at < 0 {
		return
	}
	key := in.held[at]
	if in.held = slices.Delete(in.held, at, at+1); !key.used && !in.inSecret {
		in.keep(r, Step{Op: string(action.PressKeys), Value: new(strings.Join(append(in.useHeld(), key.name), "+"))})
	}
}
