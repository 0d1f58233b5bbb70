package flow

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// importSteps imports steps that follow a navigation, and returns the flow's later lines and the notes.
func importSteps(t *testing.T, steps string) (f Flow, lines, notes string) {
	t.Helper()
	f, all, err := Import([]byte(`{"steps": [{"type": "navigate", "url": "https://shop.test/"}, `+steps+`]}`),
		func(Step) error { return nil })
	require.NoError(t, err)
	_, err = Parse(f.Encode(), func(Step) error { return nil })
	require.NoError(t, err)
	return f, strings.Join(f.Lines()[1:], "\n"), strings.Join(all, "\n")
}

func TestARecordedStepIsKeptOrNamed(t *testing.T) {
	const click, wait = `{"type": "click", "selectors": ["aria/Go"]`, `{"type": "waitForElement", "selectors": [".a"], `
	const inOther = `{"type": "click", "selectors": ["aria/Pay"], "target": `
	for _, c := range []struct{ steps, lines, note string }{
		{wait + `"operator": "==", "count": 0}`, `2. wait_for selector=".a" state="hidden"`, ""},
		{wait + `"visible": false}`, `2. wait_for selector=".a" state="hidden"`, ""},
		{wait + `"operator": ">=", "count": 3}`, `2. wait_for selector=".a" state="visible"`, "cannot check a count"},
		{wait + `"operator": "<=", "count": 2}`, "", "Recorded step 2 is left out"},
		{wait + `"visible": false, "attributes": {"a": "b"}}`, "", "is left out"},
		{`{"type": "scroll", "y": 90}`, "", "Recorded step 2 is left out"},
		{`{"type": "keyDown", "key": "Dead"}`, "", `cannot press the key "Dead"`},
		{`{"type": "keyDown", "key": "Alt"}, {"type": "keyUp", "key": "Alt"}`, `2. press = "alt"`, ""},
		{`{"type": "keyDown", "key": "Alt"}, ` + click + `}`, `2. click "Go"`, "never releases"},
		{
			`{"type": "keyDown", "key": "Enter"},
			{"type": "keyUp", "key": "Enter", "assertedEvents": [{"url": "https://shop.test/12"}]}`,
			`2. press = "enter" → is on https://shop.test/*`, "",
		},
		{click + `, "button": "back"}`, "", `"back" button`},
		{click + `, "duration": 900}`, `2. click "Go"`, "(step 2 of the flow) held the button for 900 ms"},
		{`{"type": "click", "selectors": [["aria/[role=\"main\"]", "aria/Go"]]}`, `2. click "Go"`, "on the whole page"},
		{`{"type": "click", "selectors": [["aria/Go[role=\"link\"]", "aria/[role=\"generic\"]"]]}`, `2. click link "Go"`, ""},
		{`{"type": "click", "selectors": [["aria/Map", "aria/[role=\"generic\"]"], "#dot"]}`, `2. click "#dot"`, ""},
		{inOther + `"https://pay.test/form"}`, `2. click "Pay" in the frame "https://pay.test/form"`, ""},
		{
			click + `}, ` + inOther + `"https://pay.test/form"}`,
			"2. click \"Go\"\n3. click \"Pay\" in the frame \"https://pay.test/form\"", "is taken to be in a frame",
		},
		{
			click + `}, ` + inOther + `"https://id.test/oauth"}`,
			"2. click \"Go\" → opens tab 1, is on https://id.test/oauth\n3. click \"Pay\" in tab 1", "is taken to be in a pop-up",
		},
		{
			inOther + `"https://shop.test/b"}`,
			"2. navigate https://shop.test/b in tab 1\n3. click \"Pay\" in tab 1", "no recorded step opens",
		},
	} {
		_, lines, notes := importSteps(t, c.steps)
		assert.Equal(t, c.lines, lines, c.steps)
		assert.Contains(t, notes, c.note, c.steps)
		assert.Equal(t, c.note == "", notes == "", notes)
	}
	_, _, err := Import([]byte("{\"steps\": [\n{\"type\": \"customStep\"}]}"), nil)
	require.ErrorContains(t, err, "line 2: step 1: the type customStep cannot be imported")
}

func TestWhichRecordedFieldsAreSecret(t *testing.T) {
	for secret, selectors := range map[bool][]string{
		true: {
			"aria/Kennwort", "aria/Mot de passe", "aria/Contraseña", "aria/Senha", "aria/Пароль", "aria/パスワード", "aria/비밀번호",
			"aria/密码", "aria/Code", "aria/PIN", "aria/Card number", "#user_password", "#userPin2", "pierce/#pw",
			"input[type=password]", "[autocomplete=one-time-code]", "xpath///*[@id='otp']/input[2]",
		},
		false: {"aria/Shipping", "aria/Postal code", "#promoCode", "aria/Passenger", "#reset-password > #email", "aria/Spinach"},
	} {
		for _, selector := range selectors {
			_, lines, _ := importSteps(t, `{"type": "change", "value": "tall-oak", "selectors": ["`+selector+`", "#f"]}`)
			assert.Equal(t, secret, strings.HasPrefix(lines, "2. ask"), selector)
		}
	}
}

func TestARecordedSecretIsKeptNowhere(t *testing.T) {
	f, lines, notes := importSteps(t, `{"type": "keyDown", "key": "§"},
		{"type": "change", "value": "tall-o", "selectors": ["aria/Kennwort", "#a"]},
		{"type": "keyDown", "key": "ArrowLeft"},
		{"type": "change", "value": "tall-oak", "selectors": ["aria/Kennwort", "#a", "text/tall-o"]},
		{"type": "keyDown", "key": "§"},
		{"type": "change", "value": "tall-oak", "selectors": ["aria/Noch einmal", "#b"]},
		{"type": "doubleClick", "selectors": ["#b", "text/tall-oak"]},
		{"type": "click", "selectors": ["#old-password", "text/tall-elm"]},
		{"type": "navigate", "url": "https://me:tall-ash@shop.test/?p=tall-oak&q=1"}`)
	assert.Equal(t, `2. ask = "Enter Kennwort."
3. ask = "Enter Noch einmal."
4. double_click "#b"
5. click "#old-password"
6. navigate https://me@shop.test/?p=&q=1`, lines)
	assert.NotRegexp(t, "tall|§", string(f.Encode())+notes)
}
