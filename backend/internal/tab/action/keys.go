package action

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/chrome/cdp"
)

// MaxKeys is how many key presses one call may contain.
const MaxKeys = 200

// The protocol's bits for modifiers.
const (
	alt = 1 << iota
	ctrl
	meta
	shift
)

// key is one key of a US keyboard.
type key struct {
	name    string
	code    string
	keyCode int64
	text    string
	shifted bool
}

// Chord is a key and the modifiers held for it.
type Chord struct {
	modifiers int64
	key       key
}

var modifierKeys = []struct {
	bit   int64
	key   key
	names string
}{
	{ctrl, key{name: "Control", code: "ControlLeft", keyCode: 17}, "ctrl control mod controlormeta"},
	{alt, key{name: "Alt", code: "AltLeft", keyCode: 18}, "alt option opt"},
	{meta, key{name: "Meta", code: "MetaLeft", keyCode: 91}, "meta cmd command win super"},
	{shift, key{name: "Shift", code: "ShiftLeft", keyCode: 16}, "shift"},
}

// keysByName maps a character or a lower-case name to its key; shiftOf maps a character to its shifted form.
var keysByName, shiftOf = keyboard()

func keyboard() (keys map[string]key, upper map[string]string) {
	keys, upper = map[string]key{}, map[string]string{}
	character := func(plain, shifted, code string, keyCode int64) {
		keys[plain] = key{name: plain, code: code, keyCode: keyCode, text: plain}
		keys[shifted] = key{name: shifted, code: code, keyCode: keyCode, text: shifted, shifted: true}
		upper[plain] = shifted
	}
	for letter := 'A'; letter <= 'Z'; letter++ {
		character(string(unicode.ToLower(letter)), string(letter), "Key"+string(letter), int64(letter))
	}
	for digit, shifted := range ")!@#$%^&*(" {
		character(fmt.Sprint(digit), string(shifted), fmt.Sprint("Digit", digit), int64('0'+digit))
	}
	for code, p := range map[string]struct {
		pair    string
		keyCode int64
	}{
		"Semicolon": {";:", 186}, "Equal": {"=+", 187}, "Comma": {",<", 188}, "Minus": {"-_", 189},
		"Period": {".>", 190}, "Slash": {"/?", 191},
		"Backquote": {"`~", 192}, "BracketLeft": {"[{", 219}, "Backslash": {`\|`, 220},
		"BracketRight": {"]}", 221}, "Quote": {`'"`, 222},
	} {
		character(p.pair[:1], p.pair[1:], code, p.keyCode)
		keys[strings.ToLower(code)] = keys[p.pair[:1]]
	}
	for name, keyCode := range map[string]int64{
		"Backspace": 8, "Tab": 9, "Escape": 27, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36, "ArrowLeft": 37,
		"ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Insert": 45, "Delete": 46, "ContextMenu": 93, "CapsLock": 20,
	} {
		keys[strings.ToLower(name)] = key{name: name, code: name, keyCode: keyCode}
	}
	for n := int64(1); n <= 12; n++ {
		keys[fmt.Sprint("f", n)] = key{name: fmt.Sprint("F", n), code: fmt.Sprint("F", n), keyCode: 111 + n}
	}
	for _, plain := range "abcdefghijklmnopqrstuvwxyz0123456789" {
		one := keys[string(plain)]
		keys[strings.ToLower(one.code)] = one
		if digit := int64(plain - '0'); digit <= 9 {
			keys[fmt.Sprint("numpad", digit)] = key{
				name: one.name, code: fmt.Sprint("Numpad", digit), keyCode: 96 + digit, text: one.text,
			}
		}
	}
	keys["enter"] = key{name: "Enter", code: "Enter", keyCode: 13, text: "\r"}
	keys[" "] = key{name: " ", code: "Space", keyCode: 32, text: " "}
	for alias, name := range map[string]string{
		"space": " ", "spacebar": " ", "return": "enter", "esc": "escape", "del": "delete", "plus": "+",
		"pgup": "pageup", "pgdn": "pagedown",
		"pgdown": "pagedown", "prior": "pageup", "next": "pagedown", "ins": "insert", "numpadenter": "enter", "kpenter": "enter",
		"uparrow": "arrowup", "downarrow": "arrowdown", "leftarrow": "arrowleft", "rightarrow": "arrowright",
		"up": "arrowup", "down": "arrowdown", "left": "arrowleft", "right": "arrowright",
	} {
		keys[alias] = keys[name]
	}
	return keys, upper
}

var (
	// The comma in "Tab, Enter" is a stray separator; the one in "ctrl+," is a key.
	listComma = regexp.MustCompile(`([^\s+,]),(\s+\S|[[:alpha:]]{2})`)
	dashed    = regexp.MustCompile(`(?i)\b(ctrl|control|alt|shift|meta|cmd)-(\S)`)
	side      = regexp.MustCompile(`(left|right|_[lr])$`)
)

// wordsOf splits keys into presses. In a JSON list, modifiers that stand alone go with the key after them.
func wordsOf(keys string) []string {
	var list []string
	if cdp.Decode([]byte(keys), &list) == nil && len(list) > 0 {
		keys = ""
		for i, item := range list {
			if bit, _ := modifier(item); bit != 0 && i+1 < len(list) {
				keys += item + "+"
			} else {
				keys += item + " "
			}
		}
	}
	for dashed.MatchString(keys) {
		keys = dashed.ReplaceAllString(keys, "$1+$2")
	}
	return strings.Fields(strings.ReplaceAll(listComma.ReplaceAllString(keys, "$1 $2"), " + ", "+"))
}

// ParseModifiers returns the protocol's bits for names such as "shift".
func ParseModifiers(names []string) (bits int64, err error) {
	for name := range strings.FieldsFuncSeq(strings.Join(names, " "), func(r rune) bool {
		return strings.ContainsRune(" +,", r)
	}) {
		bit, _ := modifier(name)
		if bits |= bit; bit == 0 {
			return 0, fault.Invalid("%q is no modifier. Use shift, ctrl, alt or meta.", quote.Cut(name, 40))
		}
	}
	return bits, nil
}

// ModifierNames returns the DOM's names for the protocol's bits.
func ModifierNames(bits int64) (names []string) {
	for _, m := range modifierKeys {
		if bits&m.bit != 0 {
			names = append(names, m.key.name)
		}
	}
	return names
}

// String joins the DOM's names of the keys, as in "Control+ArrowDown".
func (c Chord) String() string {
	return strings.Join(append(ModifierNames(c.modifiers), c.key.name), "+")
}

// ParseKeys reads presses such as "ctrl+a shift+arrowdown enter".
func ParseKeys(keys string) ([]Chord, error) {
	words := wordsOf(keys)
	if len(words) > MaxKeys {
		return nil, fault.Invalid("keys holds %d presses, and a call takes %d. Split it, or use text.", len(words), MaxKeys)
	}
	chords := make([]Chord, len(words))
	for i, word := range words {
		var ok bool
		if chords[i], ok = parseChord(word); !ok {
			return nil, fault.Invalid("%q is no key, so none was pressed. Write keys such as enter, tab, escape, "+
				"arrowdown, f5 or ctrl+a, apart by spaces; put words in text.", word)
		}
	}
	return chords, nil
}

func parseChord(word string) (chord Chord, ok bool) {
	// From the second character on, so that the last of "ctrl++" is the key.
	for at := strings.Index(word[1:], "+") + 1; at > 0; at = strings.Index(word[1:], "+") + 1 {
		bit, _ := modifier(word[:at])
		if word = word[at+1:]; bit == 0 || word == "" {
			return chord, false
		}
		chord.modifiers |= bit
	}
	if bit, lone := modifier(word); bit != 0 {
		chord.key = lone
		return chord, true
	}
	// In "Ctrl+A" the capital is only how shortcuts are written.
	if utf8.RuneCountInString(word) > 1 || chord.modifiers&^shift != 0 {
		word = strings.ToLower(word)
	}
	if utf8.RuneCountInString(word) > 1 {
		word = strings.NewReplacer("_", "", "-", "").Replace(word)
	}
	// "KeyA" is the same key as "a".
	if named := keysByName[word]; len(named.name) == 1 && !strings.HasPrefix(named.code, "Numpad") {
		word = named.name
	}
	if upper, has := shiftOf[word]; has && chord.modifiers&shift != 0 {
		word = upper
	}
	if chord.key, ok = keysByName[word]; !ok {
		character, size := utf8.DecodeRuneInString(word)
		chord.key, ok = key{name: word, text: word}, size == len(word) && character != utf8.RuneError &&
			unicode.IsPrint(character)
	}
	if chord.key.shifted {
		chord.modifiers |= shift
	}
	return chord, ok
}

func modifier(name string) (int64, key) {
	for _, m := range modifierKeys {
		if strings.Contains(" "+m.names+" ", " "+side.ReplaceAllString(strings.ToLower(name), "")+" ") {
			return m.bit, m.key
		}
	}
	return 0, key{}
}

// editCommand returns the editing command that a chord stands for on any platform, or "".
func (c Chord) editCommand() string {
	if c.modifiers == shift && c.key.name == "Insert" {
		return "paste"
	}
	if held := c.modifiers &^ shift; held != ctrl && held != meta {
		return ""
	}
	if c.key.name == "Z" {
		return "redo"
	}
	return map[string]string{
		"a": "selectAll", "c": "copy", "x": "cut", "v": "paste", "V": "paste", "z": "undo", "y": "redo",
	}[c.key.name]
}
