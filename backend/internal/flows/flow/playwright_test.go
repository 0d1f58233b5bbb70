package flow

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pillion/backend/internal/tab/locator"
)

func TestAnExportNamesWhatItCannotWrite(t *testing.T) {
	card := &locator.Locator{Text: "Card"}
	f := Flow{Steps: []Step{
		{Op: "extract"},
		{Op: "accept"},
		{Op: Ask, Value: new("Sign in.")},
		{Op: "click", With: map[string]any{"x": 1.0, "y": 2.0}},
		{Op: "drag", Target: card, To: card, With: map[string]any{"via": []any{"1,2"}, "a\nb": true}},
		{Op: "press", Value: new("{{key}}")},
		{Op: "press", Value: new("down ctrl+a pgdn")},
	}}
	test, notes := f.PlaywrightWithNotes("all")
	for i, part := range []string{"left out", "left out", "--headed", "left out", "without a b, via", "from a parameter"} {
		assert.Contains(t, notes[i], part)
		assert.Contains(t, test, "// "+notes[i]+"\n")
	}
	assert.Len(t, notes, 6)
	assert.Contains(t, test, `["ArrowDown", "ControlOrMeta+a", "PageDown"]`)
	_, omitted := f.Playwright("all")
	assert.Equal(t, []int{1, 2, 4}, omitted)
}
