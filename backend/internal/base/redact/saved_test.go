package redact

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"pillion/backend/internal/base/quote"
)

func inJSON(text string) string {
	encoded, _ := json.Marshal(map[string]string{"v": text})
	return string(encoded)
}

func each[T any](format string, units []T) (text string) {
	for _, unit := range units {
		text += fmt.Sprintf(format, unit)
	}
	return text
}

func inBase64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

var encodings = map[string]func(string) string{
	"plain":            func(s string) string { return s },
	"form":             url.QueryEscape,
	"every byte":       func(s string) string { return each("%%%02x", []byte(s)) },
	"JSON":             inJSON,
	"ASCII JSON":       func(s string) string { return each(`\u%04X`, utf16.Encode([]rune(s))) },
	"HTML":             html.EscapeString,
	"JSON in a form":   func(s string) string { return url.QueryEscape(inJSON(s)) },
	"quoted JSON":      func(s string) string { return quote.Text(inJSON(s)) },
	"base64":           inBase64,
	"basic 1":          func(s string) string { return inBase64("u:" + s) },
	"basic 2":          func(s string) string { return inBase64("us:" + s) },
	"basic 3":          func(s string) string { return inBase64("use:" + s) },
	"base64 in a form": func(s string) string { return url.QueryEscape(inBase64("u:" + s)) },
	"JSON in base64":   func(s string) string { return base64.RawURLEncoding.EncodeToString([]byte(inJSON(s))) },
}

func TestASavedPasswordIsMaskedAtAnyLengthInAnyEncoding(t *testing.T) {
	for _, password := range []string{"q", "x7", "cat", "4711", "hunter", `a "b" \c+d/e`, "pä߷ss🔑wörd", `50%41&amp;\`, "???>>>~~~", strings.Repeat("long-", 400)} {
		r := &Redactor{}
		r.RememberSaved(password)
		for name, encode := range encodings {
			masked := r.Text("it said " + encode(password) + " to us")
			assert.Regexp(t, "^it said .*"+Mask+".* to us$", masked, "%s as %s", password, name)
			assert.Equal(t, masked, r.Text(masked))
			// Another password of the same length must leave the same rest, but for the bits that base64 shares.
			assert.Less(t, len(masked), len("it said  to us"+Mask+encode(""))+8, "%s as %s: %s", password, name, masked)
		}
	}
}

func TestAnySavedPasswordIsMasked(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		password := rapid.StringMatching(`[!-~][ -~é中🔑]{0,20}[!-~]`).Draw(t, "password")
		r := &Redactor{}
		r.RememberSaved(password)
		for name, encode := range encodings {
			assert.Contains(t, r.Text("= "+encode(password)+" ="), Mask, name)
		}
	})
}

func TestASavedPasswordIsMaskedWhenCutOrJoinedToOtherText(t *testing.T) {
	r := &Redactor{}
	r.RememberSaved("correct-horse-9")
	assert.Equal(t, "?p="+Mask+"…", r.Text("?p=correct-ho…"))
	assert.Equal(t, "corre…", r.Text("corre…"), "a short guess learns nothing")
	assert.Equal(t, "abc"+Mask+"def", r.Text("abccorrect-horse-9def"))
	assert.Equal(t, []string{"correct%2Dhorse-9"}, r.SavedIn("?p=correct%2Dhorse-9&q=1"))
}

func TestAWeakPasswordOrACodeSparesLongerWordsAndPaths(t *testing.T) {
	r := &Redactor{}
	r.RememberSaved("admin")
	r.RememberCode("123456")
	const ordinary = "administration at /admin/users with admin.password, order 91234567"
	assert.Equal(t, ordinary, r.Text(ordinary))
	assert.Equal(t, "p="+Mask+"&c="+Mask+", "+Mask, r.Text("p=admin&c=123456, 123 456"))
	assert.Empty(t, r.SavedIn("admin 123456"))
	assert.True(t, r.IsSaved("admin"))
}

func BenchmarkTextWithSavedPasswords(b *testing.B) {
	text := strings.Repeat(`[e12] link "A page of \"ordinary\" text" /search?q=a%20b`+"\n", 200)
	for _, count := range []int{0, 500} {
		r := &Redactor{}
		for i := range count {
			r.RememberSaved(inBase64(fmt.Sprint(i*7919, "-password")))
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				r.Text(text)
			}
		})
	}
}
