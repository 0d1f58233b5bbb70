package action

import "strings"

// macMoves are the keys that macOS, and not the browser, turns into editing commands. Agents cannot
// know the browser's platform, so Ctrl does what it does on the others.
var macMoves = map[int64]map[string]string{
	meta: {
		"ArrowLeft": "moveToBeginningOfLine", "ArrowRight": "moveToEndOfLine", "Backspace": "deleteToBeginningOfLine",
		"ArrowUp": "moveToBeginningOfDocument", "ArrowDown": "moveToEndOfDocument",
	},
	alt: {"ArrowLeft": "moveWordLeft", "ArrowRight": "moveWordRight", "Backspace": "deleteWordBackward",
		"Delete": "deleteWordForward"},
	ctrl: {
		"ArrowLeft": "moveWordLeft", "ArrowRight": "moveWordRight", "Backspace": "deleteWordBackward",
		"Delete": "deleteWordForward",
		"Home":   "moveToBeginningOfDocument", "End": "moveToEndOfDocument",
	},
}

// onPlatform returns the modifiers to hold for a chord, and the editing commands to send with it.
func (c Chord) onPlatform(mac bool) (modifiers int64, commands []string) {
	if command := c.editCommand(); command != "" && c.modifiers != shift {
		// Ctrl and Cmd both mean the platform's editing key.
		if mac {
			return c.modifiers&shift | meta, []string{command}
		}
		return c.modifiers&shift | ctrl, nil
	}
	command := macMoves[c.modifiers&^shift][c.key.name]
	if !mac || command == "" {
		return c.modifiers, nil
	}
	if c.modifiers&shift != 0 && strings.HasPrefix(command, "move") {
		command += "AndModifySelection"
	}
	return c.modifiers, []string{command}
}
