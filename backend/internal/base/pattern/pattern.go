// Package pattern reads templates: texts with parameters and wildcards.
package pattern

import (
	"net/url"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"pillion/backend/internal/base/quote"
)

// In a template, {{name}} stands for a parameter's value and {{{{ for two braces.
// Where a text is looked for, these stand for any text and for a word with a digit.
const (
	Any    = "{{*}}"
	AnyID  = "{{#}}"
	Braces = "{{{{"
)

const nameForm = `[\p{L}\p{N}_][\p{L}\p{N}_ -]{0,63}`

var (
	token = regexp.MustCompile(`\{\{\{\{|\{\{(\*|#|` + nameForm + `)\}\}`)
	// Compiling this takes longer than all the rest of a command's start.
	wholeName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^" + nameForm + "$") })
)

// Literal is the template that stands for exactly this text.
func Literal(text string) string { return strings.ReplaceAll(text, "{{", Braces) }

// Placeholder is the token for a parameter.
func Placeholder(name string) string { return "{{" + name + "}}" }

// ParamOf returns the parameter that a token names, if it names one.
func ParamOf(token string) (name string, isParam bool) {
	return strings.TrimSpace(strings.Trim(token, "{}")), token != Braces && token != Any && token != AnyID
}

// Rewrite maps a template's plain pieces through text and its tokens through each, and joins the results.
func Rewrite(template string, text func(string) string, each func(token, before string) string) string {
	var out strings.Builder
	at := 0
	for _, found := range token.FindAllStringIndex(template, -1) {
		out.WriteString(text(template[at:found[0]]))
		out.WriteString(each(template[found[0]:found[1]], out.String()))
		at = found[1]
	}
	return out.String() + text(template[at:])
}

// AsIs changes nothing.
func AsIs(text string) string { return text }

// Plain is the text of a template whose parameters have been filled. A wildcard becomes a star.
func Plain(template string) string {
	return Rewrite(template, AsIs, func(token, _ string) string {
		if _, isParam := ParamOf(token); isParam {
			return token
		} else if token == Braces {
			return "{{"
		}
		return "*"
	})
}

// Pieces are the parts of a filled template between its wildcards.
func Pieces(template string) (pieces []string) {
	const gap = "\x00"
	for piece := range strings.SplitSeq(Rewrite(template, AsIs, func(token, _ string) string {
		if token == Braces {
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
	return Rewrite(quote.Squeeze(template), regexp.QuoteMeta, func(token, _ string) string {
		switch token {
		case Braces:
			return `\{\{`
		case AnyID:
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
func Within(template, text string) bool { return Matcher(Any + template + Any)(text) }

// SameAddress reports whether an address fits a filled template. A wildcard stays within one segment.
func SameAddress(template, address string) bool {
	return regexp.MustCompile("^" + expression(strings.ToValidUTF8(PagePart(template), ""), "[^/]*") +
		"$").MatchString(PagePart(address))
}

// PagePart is an address without its query, and without a fragment that is not a route.
func PagePart(address string) string {
	const hidden = "\x00"
	page, fragment, _ := strings.Cut(strings.ReplaceAll(address, AnyID, hidden), "#")
	page, _, _ = strings.Cut(page, "?")
	if route, _, _ := strings.Cut(fragment, "?"); strings.Contains(route, "/") {
		page += "#" + route
	}
	return strings.ReplaceAll(strings.TrimRight(page, "/#"), hidden, AnyID)
}

// IsWordly reports whether a character is a letter or a digit.
func IsWordly(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// LettersOf is a text in lower case, with only its letters and digits.
func LettersOf(text string) string {
	return strings.ToLower(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !IsWordly(r) }), ""))
}

// IsName reports whether a text can name a parameter.
func IsName(text string) bool { return wholeName().MatchString(text) }

// Params lists the parameters in a template, once for each use.
func Params(template string) (names []string) {
	for _, found := range token.FindAllString(template, -1) {
		if name, isParam := ParamOf(found); isParam {
			names = append(names, name)
		}
	}
	return names
}

var origin = regexp.MustCompile(`^\w+://[^/?#]*`)

// Origin returns the scheme and host that an address or its template starts with, or "".
func Origin(address string) string { return origin.FindString(address) }

// OfAddress is the template for a page's address with any ids in its path. It is "" if the address is no page's.
func OfAddress(address string) string {
	template := Literal(PagePart(address))
	if strings.HasPrefix(address, "about:") {
		return template
	}
	site := Origin(template)
	if site == "" {
		return ""
	}
	segments := strings.Split(template[len(site):], "/")
	for i, segment := range segments {
		segments[i] = AnyIDFor(segment)
	}
	return site + strings.Join(segments, "/")
}

// AnyIDFor returns the wildcard for a segment of a path that has a digit, and any other segment as it is.
func AnyIDFor(segment string) string {
	// A segment that cannot be decoded is no id.
	if plain, _ := url.PathUnescape(segment); strings.ContainsFunc(plain, unicode.IsDigit) {
		return AnyID
	}
	return segment
}
