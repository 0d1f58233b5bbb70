package redact

import (
	"encoding/json"
	"html"
	"iter"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxEscapeLevels covers JSON in a form in a quoted line of a reply.
const maxEscapeLevels = 4

// unescaped is a text with some levels of its escapes undone.
type unescaped struct {
	text string
	// edits are the escapes that the last level undid, in order.
	edits []edit
	outer *unescaped
}

// An edit gives an escape's place before and after it was undone.
type edit struct{ from, to span }

var escapeShape = regexp.MustCompile(
	`^(?:%[[:xdigit:]]{2}|(?i:\\ud[89ab][[:xdigit:]]{2})?\\u[[:xdigit:]]{4}|\\x[[:xdigit:]]{2}|\\[[:punct:]]|&#?\w{1,8};)`)

// unescape undoes one level of percent, backslash and HTML escapes.
func unescape(text string) unescaped {
	var out strings.Builder
	var edits []edit
	done := 0
	for at := 0; at < len(text); at++ {
		if c := text[at]; c != '%' && c != '\\' && c != '&' {
			continue
		}
		escape := escapeShape.FindString(after(text, at, 12))
		if plain := meaningOf(escape); plain != escape {
			out.WriteString(text[done:at])
			edits = append(edits, edit{span{at, at + len(escape)}, span{out.Len(), out.Len() + len(plain)}})
			out.WriteString(plain)
			done = at + len(escape)
			at = done - 1
		}
	}
	if edits == nil {
		return unescaped{text: text}
	}
	return unescaped{text: out.String() + text[done:], edits: edits}
}

// meaningOf takes what escapeShape has matched, so none of it can fail to parse.
func meaningOf(escape string) (plain string) {
	switch {
	case escape == "":
	case escape[0] == '&':
		plain = html.UnescapeString(escape)
	case escape[0] == '%' || escape[1] == 'x':
		value, _ := strconv.ParseUint(escape[len(escape)-2:], 16, 8)
		plain = string([]byte{byte(value)})
	case len(escape) > 2:
		_ = json.Unmarshal([]byte(`"`+escape+`"`), &plain)
	default:
		plain = escape[1:]
	}
	return plain
}

// unescapings yields text, and then text with one more level of escapes undone, while any are left.
func unescapings(text string) iter.Seq[*unescaped] {
	return func(yield func(*unescaped) bool) {
		current := &unescaped{text: text}
		for levels := 0; yield(current) && levels < maxEscapeLevels; levels++ {
			next := unescape(current.text)
			if next.edits == nil {
				return
			}
			next.outer, current = current, &next
		}
	}
}

// source returns where a part of the text was before any unescaping.
func (u *unescaped) source(part span) span {
	for ; u != nil; u = u.outer {
		part = span{u.sourceOfByte(part.start).start, u.sourceOfByte(part.end - 1).end}
	}
	return part
}

func (u *unescaped) sourceOfByte(at int) span {
	if index := sort.Search(len(u.edits), func(i int) bool { return u.edits[i].to.start > at }); index > 0 {
		last := u.edits[index-1]
		if at < last.to.end {
			return last.from
		}
		at += last.from.end - last.to.end
	}
	return span{at, at + 1}
}

const notBase64 = 0xff

// sextets gives the value of each character of both base64 alphabets.
var sextets = func() (values [256]byte) {
	for i := range values {
		values[i] = notBase64
	}
	for i, c := range []byte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/") {
		values[c] = byte(i)
	}
	values['-'], values['_'] = values['+'], values['/']
	return values
}()

// A base64Reading is a whole text decoded as though it were base64 from some offset on.
// What is not base64 decodes to zeros, so no run has to be found first.
type base64Reading struct {
	text    string
	encoded string
	offset  int
}

func base64Readings(text string) (readings [4]base64Reading) {
	for offset := range min(len(readings), len(text)) {
		decoded := make([]byte, 0, len(text)*3/4+1)
		bits, count, last := uint(0), 0, byte(0)
		for _, c := range []byte(text[offset:]) {
			value := sextets[c]
			// Each byte takes its bits from two characters.
			if bits, count = bits<<6|uint(value&0x3f), count+6; count >= 8 {
				count -= 8
				if decoded = append(decoded, byte(bits>>count)); value == notBase64 || last == notBase64 {
					decoded[len(decoded)-1] = 0
				}
			}
			last = value
		}
		readings[offset] = base64Reading{string(decoded), text, offset}
	}
	return readings
}

// source returns the characters that encode any bit of a decoded part.
func (b base64Reading) source(part span) span {
	return span{b.offset + part.start*8/6, min(b.offset+(part.end*8+5)/6, len(b.encoded))}
}

// isTextAround reports whether the run of base64 that contains a decoded part decodes to printable text.
func (b base64Reading) isTextAround(part span) bool {
	const reach = 16
	lead, rest := before(b.text, part.start, reach), after(b.text, part.start, part.end-part.start+reach)
	run := lead[strings.LastIndexByte(lead, 0)+1:] + rest[:indexOrEnd(rest, "\x00")]
	// Cutting at reach may have split a character at either end.
	if len(run) >= reach {
		run = strings.TrimFunc(run, func(r rune) bool { return r == utf8.RuneError })
	}
	return utf8.ValidString(run) &&
		!strings.ContainsFunc(run, func(r rune) bool { return !unicode.IsGraphic(r) && !unicode.IsSpace(r) })
}
