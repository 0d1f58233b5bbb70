package flow

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"

	"pillion/backend/internal/base/quote"
)

// In a template, {{name}} stands for a parameter's value and {{{{ for two braces.
// Where a text is looked for, these stand for any text and for a word with a digit.
const (
	anyText = "{{*}}"
	anyID   = "{{#}}"
	braces  = "{{{{"
)

const nameForm = `[\p{L}\p{N}_][\p{L}\p{N}_ -]{0,63}`

var (
	token = regexp.MustCompile(`\{\{\{\{|\{\{(\*|#|` + nameForm + `)\}\}`)
	// Compiling this takes longer than all the rest of a command's start.
	wholeName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^" + nameForm + "$") })
)

// Literal is the template that stands for exactly this text.
func Literal(text string) string { return strings.ReplaceAll(text, "{{", braces) }

func placeholder(name string) string { return "{{" + name + "}}" }

func paramOf(token string) (name string, isParam bool) {
	return strings.TrimSpace(strings.Trim(token, "{}")), token != braces && token != anyText && token != anyID
}

// rewrite maps a template's plain pieces through text and its tokens through each, and joins the results.
func rewrite(template string, text func(string) string, each func(token, before string) string) string {
	var out strings.Builder
	at := 0
	for _, found := range token.FindAllStringIndex(template, -1) {
		out.WriteString(text(template[at:found[0]]))
		out.WriteString(each(template[found[0]:found[1]], out.String()))
		at = found[1]
	}
	return out.String() + text(template[at:])
}

func asIs(text string) string { return text }

// Plain is the text of a template whose parameters have been filled. A wildcard becomes a star.
func Plain(template string) string {
	return rewrite(template, asIs, func(token, _ string) string {
		if _, isParam := paramOf(token); isParam {
			return token
		} else if token == braces {
			return "{{"
		}
		return "*"
	})
}

// Pieces are the parts of a filled template between its wildcards.
func Pieces(template string) (pieces []string) {
	const gap = "\x00"
	for piece := range strings.SplitSeq(rewrite(template, asIs, func(token, _ string) string {
		if token == braces {
			return "{{"
		}
		return gap
	}), gap) {
		if piece = quote.Squeeze(piece); piece != "" {
			pieces = append(pieces, piece)
		}
	}
	return pieces
}

func expression(template, anything string) string {
	return rewrite(quote.Squeeze(template), regexp.QuoteMeta, func(token, _ string) string {
		switch token {
		case braces:
			return `\{\{`
		case anyID:
			return `[^\s/]*\d[^\s/]*`
		}
		return anything
	})
}

// Matcher tests whether a whole text fits a filled template, whatever its case and spacing.
func Matcher(template string) func(text string) bool {
	fits := regexp.MustCompile("(?i)^" + expression(strings.ToValidUTF8(template, ""), ".*") + "$")
	return func(text string) bool { return fits.MatchString(quote.Squeeze(text)) }
}

// Within reports whether a text has a part that fits a filled template.
func Within(template, text string) bool { return Matcher(anyText + template + anyText)(text) }

// SameAddress reports whether an address fits a filled template. A wildcard stays within one segment.
func SameAddress(template, address string) bool {
	return regexp.MustCompile("^" + expression(strings.ToValidUTF8(pagePart(template), ""), "[^/]*") + "$").MatchString(pagePart(address))
}

// pagePart is an address without its query, and without a fragment that is not a route.
func pagePart(address string) string {
	const hidden = "\x00"
	page, fragment, _ := strings.Cut(strings.ReplaceAll(address, anyID, hidden), "#")
	page, _, _ = strings.Cut(page, "?")
	if route, _, _ := strings.Cut(fragment, "?"); strings.Contains(route, "/") {
		page += "#" + route
	}
	return strings.ReplaceAll(strings.TrimRight(page, "/#"), hidden, anyID)
}

// An encoding escapes a value so that it stays plain text where it is inserted. Before is the text that precedes it.
type encoding func(value, before string) string

func asText(value, _ string) string { return value }

func inAddress(value, before string) string {
	switch {
	case before == "":
		return value
	case strings.Contains(before, "?"):
		return url.QueryEscape(value)
	}
	segments := strings.Split(value, "/")
	if slices.Contains(segments, "..") {
		return url.PathEscape(value)
	}
	for i, segment := range segments {
		segments[i] = url.PathEscape(segment)
	}
	return strings.Join(segments, "/")
}

// inScript escapes a value so that it is correct in any kind of string literal, and cannot run as code outside one.
func inScript(value, _ string) string {
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(value)) {
		if unit < unicode.MaxASCII && isWordly(rune(unit)) {
			out.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}

func isWordly(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func lettersOf(text string) string {
	return strings.ToLower(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !isWordly(r) }), ""))
}

// place says what kind of text a template is.
type place int

const (
	typed place = iota
	address
	script
	sought
	expected
)

// mapTexts returns the step with each of its templates changed.
func (s Step) mapTexts(change func(template string, at place) string) Step {
	s.URL = change(s.URL, address)
	if s.Value != nil {
		s.Value = new(change(*s.Value, typed))
	}
	s.Files = mapEach(s.Files, func(file string) string { return change(file, typed) })
	s.Target, s.To = s.Target.mapTexts(change), s.To.mapTexts(change)
	if s.With != nil {
		s.With = mapStrings(s.With, "", change).(map[string]any)
	}
	s.Expect.URL = change(s.Expect.URL, address)
	for _, text := range []*string{&s.Expect.Shows, &s.Expect.Dialog, &s.Expect.Download} {
		*text = change(*text, expected)
	}
	return s
}

func mapEach[T, U any](list []T, change func(T) U) (changed []U) {
	for _, one := range list {
		changed = append(changed, change(one))
	}
	return changed
}

func mapStrings(value any, name string, change func(string, place) string) any {
	switch value := value.(type) {
	case string:
		return change(value, map[string]place{"expression": script, "url": address, "urlIncludes": address}[name])
	case []any:
		return mapEach(value, func(item any) any { return mapStrings(item, name, change) })
	case map[string]any:
		changed := map[string]any{}
		for name, member := range value {
			changed[name] = mapStrings(member, name, change)
		}
		return changed
	}
	return value
}

// Fill puts values in place of the parameters. The texts are still templates, for Plain or a match.
func (s Step) Fill(values Values) Step {
	return s.mapTexts(func(template string, at place) string {
		encode := map[place]encoding{address: inAddress, script: inScript}[at]
		if encode == nil {
			encode = asText
		}
		return rewrite(template, asIs, func(token, before string) string {
			name, isParam := paramOf(token)
			if value, has := values[name]; isParam && has {
				return Literal(encode(value, before))
			}
			return token
		})
	})
}

// Plain makes plain text of all that a filled step enters or passes on.
func (s Step) Plain() Step {
	plain := s.mapTexts(func(template string, _ place) string { return Plain(template) })
	plain.Target, plain.To, plain.Expect = s.Target, s.To, s.Expect
	return plain
}

// Uses lists the parameters in a step.
func (s Step) Uses() (names []string) {
	s.mapTexts(func(template string, _ place) string {
		for _, found := range token.FindAllString(template, -1) {
			if name, isParam := paramOf(found); isParam && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		return template
	})
	return names
}
