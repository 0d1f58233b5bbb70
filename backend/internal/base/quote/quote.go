// Package quote writes text from pages so that it cannot pose as anything else.
package quote

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Text returns s as a JSON string on one line. Control characters and the
// marks that reorder text are escaped; all other text stays readable.
func Text(s string) string { return escaped(s, `"`) }

// OneLine is Text for what is quoted in another way: quotes and backslashes stay as they are.
func OneLine(s string) string { return escaped(s, "") }

func escaped(s, mark string) string {
	var b strings.Builder
	b.Grow(len(s) + 2*len(mark))
	b.WriteString(mark)
	for _, r := range s {
		switch {
		case mark != "" && (r == '"' || r == '\\'):
			b.WriteByte('\\')
			b.WriteRune(r)
		case r == '\n':
			b.WriteString(`\n`)
		case r == '\t':
			b.WriteString(`\t`)
		case unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control):
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	b.WriteString(mark)
	return b.String()
}

// Length counts characters as MCP hosts do, in UTF-16 units.
func Length(s string) int {
	length := 0
	for _, r := range s {
		length += utf16.RuneLen(r)
	}
	return length
}

// Head returns as many whole characters of s as fit in limit.
func Head(s string, limit int) string {
	for i, r := range s {
		if limit -= utf16.RuneLen(r); limit < 0 {
			return s[:i]
		}
	}
	return s
}

// Cut returns s, or when that is over limit, a copy of its start and an ellipsis.
func Cut(s string, limit int) string {
	if len(s) <= limit || len(Head(s, limit)) == len(s) {
		return s
	}
	return Head(s, limit-1) + "…"
}

// Squeeze turns each run of white space into one space and trims the ends.
func Squeeze(s string) string { return strings.Join(strings.Fields(s), " ") }

// Value is the start of a value that came from JSON, for an error message.
func Value(value any) string {
	text, _ := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
	return Cut(string(text), 60)
}

// Numbers lists numbers as "1, 2, 3".
func Numbers(list []int) string {
	return strings.Trim(strings.ReplaceAll(fmt.Sprint(list), " ", ", "), "[]")
}

// smuggled finds characters that draw nothing and that a model still reads: Unicode's tags, other than a flag's, and
// runs of variation selectors.
var smuggled = regexp.MustCompile(`\x{1F3F4}[\x{E0061}-\x{E007A}]{4,6}\x{E007F}|[\x{E0000}-\x{E007F}]+|` +
	`[\x{FE00}-\x{FE0F}\x{E0100}-\x{E01EF}]{3,}`)

// Visible returns a text without the characters that only a model could read, and whether it had any.
func Visible(text string) (visible string, changed bool) {
	if !strings.Contains(text, "\xf3\xa0") && !strings.Contains(text, "\xef\xb8") { // Their first bytes.
		return text, false
	}
	visible = smuggled.ReplaceAllStringFunc(text, func(found string) string {
		if strings.HasPrefix(found, "\U0001F3F4") {
			return found
		}
		return ""
	})
	return visible, visible != text
}
