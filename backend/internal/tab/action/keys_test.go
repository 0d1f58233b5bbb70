package action

import (
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"pillion/backend/internal/base/fault"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "20") // The same cases on every run; the flag overrides it.
	m.Run()
}

func TestKeysParseAsWritten(t *testing.T) {
	for keys, want := range map[string]Chord{
		"Enter":        {0, key{name: "Enter", code: "Enter", keyCode: 13, text: "\r"}},
		"Control+A":    {ctrl, key{name: "a", code: "KeyA", keyCode: 65, text: "a"}},
		"ctrl + a":     {ctrl, key{name: "a", code: "KeyA", keyCode: 65, text: "a"}},
		"shift+1":      {shift, key{name: "!", code: "Digit1", keyCode: 49, text: "!", shifted: true}},
		"ctrl++":       {ctrl | shift, key{name: "+", code: "Equal", keyCode: 187, text: "+", shifted: true}},
		".":            {0, key{name: ".", code: "Period", keyCode: 190, text: "."}},
		"cmd+alt+DOWN": {meta | alt, key{name: "ArrowDown", code: "ArrowDown", keyCode: 40}},
		"é":            {0, key{name: "é", text: "é"}},
	} {
		chords, err := ParseKeys(keys)
		require.NoError(t, err, keys)
		require.Equal(t, []Chord{want}, chords, keys)
	}
	for _, keys := range []string{"hello", "ctrl+", "a+b", "ctrl+nope", "++", strings.Repeat("a ", MaxKeys+1)} {
		_, err := ParseKeys(keys)
		require.Equal(t, fault.InvalidRequest, fault.CodeOf(err), keys)
	}
}

func TestAnyModifiersGoWithAnyNamedKey(t *testing.T) {
	named := slices.DeleteFunc(slices.Sorted(maps.Keys(keysByName)), func(name string) bool { return len(name) == 1 || keysByName[name].text != "" })
	rapid.Check(t, func(t *rapid.T) {
		var words []string
		var want []Chord
		for _, name := range rapid.SliceOfN(rapid.SampledFrom(named), 1, 5).Draw(t, "keys") {
			chord := Chord{key: keysByName[name]}
			for _, m := range rapid.SliceOfN(rapid.SampledFrom(modifierKeys), 0, 4).Draw(t, "modifiers") {
				name, chord.modifiers = rapid.SampledFrom(strings.Fields(m.names)).Draw(t, "spelling")+"+"+name, chord.modifiers|m.bit
			}
			if rapid.Bool().Draw(t, "capitals") {
				name = strings.ToUpper(name)
			}
			words, want = append(words, name), append(want, chord)
		}
		chords, err := ParseKeys(strings.Join(words, " "))
		require.NoError(t, err)
		require.Equal(t, want, chords)
	})
}

func FuzzParseKeys(f *testing.F) {
	for _, seed := range []string{"ctrl+a shift+arrowdown enter", "+", "ctrl++", "++a", "\xff", "alt+é", " + ", "shift+shift", "İ+a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, keys string) {
		chords, err := ParseKeys(keys)
		if err != nil {
			require.Equal(t, fault.InvalidRequest, fault.CodeOf(err))
		}
		for _, chord := range chords {
			require.NotEmpty(t, chord.key.name)
		}
	})
}

func TestKeysAreReadInTheirCommonSpellings(t *testing.T) {
	for spelled, plain := range map[string]string{
		"Page_Down page-up": "pagedown pageup", "KeyA Digit1 shift+KeyB": "a 1 B", "Control_L+a ShiftLeft": "ctrl+a shift",
		"ctrl-shift-z ctrl+- ctrl+, ,": "ctrl+shift+z ctrl+minus ctrl+comma comma", "Tab, Enter,Escape": "tab enter escape",
		`["Tab","Control","a","Shift"]`: "tab ctrl+a shift", "[ ]": "bracketleft bracketright",
	} {
		got, err := ParseKeys(spelled)
		require.NoError(t, err)
		want, err := ParseKeys(plain)
		require.NoError(t, err)
		require.Equal(t, want, got, spelled)
	}
}
