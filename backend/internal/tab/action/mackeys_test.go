package action

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyAMacIsToldEditingCommands(t *testing.T) {
	for keys, want := range map[string][]string{
		"ctrl+a": {"selectAll"}, "cmd+left": {"moveToBeginningOfLine"}, "option+shift+right": {"moveWordRightAndModifySelection"},
		"ctrl+end": {"moveToEndOfDocument"}, "alt+backspace": {"deleteWordBackward"}, "left": nil, "ctrl+alt+left": nil,
	} {
		chord, _ := parseChord(keys)
		_, onMac := chord.onPlatform(true)
		_, elsewhere := chord.onPlatform(false)
		assert.Equal(t, want, onMac, keys)
		assert.Empty(t, elsewhere, keys)
	}
}
