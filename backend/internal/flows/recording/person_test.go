package recording

import (
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pillion/backend/internal/agent/testrig"
	"pillion/backend/internal/chrome/fakebrowser"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/page"
)

// person does things on the fake form while it is recorded.
type person struct {
	*Recording
	t    *testing.T
	tab  *browser.Tab
	page *page.Page
	form *fakebrowser.Tab
}

// The fake form draws each control at its own height.
var heights = map[string]float64{"Pay": 25, "Name": 35, "Attach": 125}

// record returns the steps in words.
func record(t *testing.T, do func(person)) (steps []string) {
	synctest.Test(t, func(t *testing.T) {
		rig := testrig.New(t, "{}")
		tab, p := rig.Load("pillion", "https://shop.test/")
		r := Start(rig.Browsers, rig.Redactor)
		defer r.Finish()
		do(person{r, t, tab, p, rig.Latest()})
		composed, err := flow.Composer{SignIns: rig.SignIns.For, Redact: rig.Redactor.Text}.Compose(r.Drafts(t.Context()))
		require.NoError(t, err)
		for _, s := range composed.Steps[1:] {
			steps = append(steps, s.String())
		}
	})
	return steps
}

func (p person) make(g Gesture, effect func()) { p.Observe(p.t.Context(), p.tab, p.page, g, effect) }

func (p person) click(name, button string, clicks int64) {
	for _, kind := range []GestureKind{Press, Release} {
		p.make(Gesture{Kind: kind, At: page.Point{X: 5, Y: heights[name]}, Button: button, Clicks: clicks}, func() {})
	}
}

func TestEachKindOfClickIsOneStep(t *testing.T) {
	assert.Equal(t, []string{`double_click button "Pay"`, `right_click button "Pay"`, `click button "Pay" modifiers="[ctrl]"`},
		record(t, func(p person) {
			p.click("Pay", "left", 1)
			p.click("Pay", "left", 2)
			p.click("Pay", "right", 1)
			p.click("Pay", "middle", 1)
		}))
}

func TestTypingBecomesTheFieldsLastValueInPlaceOfItsClick(t *testing.T) {
	assert.Equal(t, []string{`set_value textbox "Name" = "Ann"`}, record(t, func(p person) {
		p.click("Name", "left", 1)
		for _, text := range []string{"A", "n", "n"} {
			p.make(Gesture{Kind: Entry, Text: text}, func() { p.form.SetValue("Name", p.form.Value("Name")+text) })
		}
	}))
}

func TestKeysOutsideAFieldAreJoinedUntilAShortcut(t *testing.T) {
	assert.Equal(t, []string{`keys = "gi"`, `press = "ctrl+k"`}, record(t, func(p person) {
		for _, g := range []Gesture{{Key: "g", Text: "g"}, {Key: "shift"}, {Key: "i", Text: "i"}, {Key: "k", Held: []string{"ctrl"}}} {
			g.Kind = Keystroke
			p.make(g, func() {})
		}
	}))
}

func TestAChooserBecomesAnUploadOrLeavesNoStep(t *testing.T) {
	assert.Equal(t, []string{`upload button "Attach" "a.pdf"`}, record(t, func(p person) {
		p.click("Attach", "left", 1)
		p.Chose(p.tab, nil)
		p.click("Attach", "left", 1)
		p.Chose(p.tab, []string{"a.pdf"})
	}))
}
