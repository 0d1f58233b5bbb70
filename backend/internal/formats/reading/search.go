package reading

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"pillion/backend/internal/base/quote"
)

// context is how many bytes of a long line are shown on each side of a match.
const context = 160

// Pattern matches a query apart from case and white space.
func Pattern(query string) *regexp.Regexp { return patternOf(query, false) }

// patternOf can allow for the hyphens that stay in a word which a line's end broke.
func patternOf(query string, hyphenated bool) *regexp.Regexp {
	var pattern strings.Builder
	for i, word := range strings.Fields(query) {
		if i > 0 {
			pattern.WriteString(`\s*`)
		}
		for at, r := range word {
			if hyphenated && at > 0 && unicode.IsLetter(r) {
				pattern.WriteString(`[-‐]?`)
			}
			// Chinese and Japanese lines break anywhere.
			if pattern.WriteString(regexp.QuoteMeta(string(r))); r >= 0x2e80 {
				pattern.WriteString(`\s*?`)
			}
		}
	}
	return regexp.MustCompile(`(?i)` + pattern.String())
}

// Search lists the lines that contain a query, after the first skip, each with its page or line number and its offset.
func (t Text) Search(query string, skip, budget int) (string, error) {
	pattern, room := patternOf(query, t.Pages > 0), budget-noteRoom
	var rows []string
	found, offset, textless := 0, 0, 0
	for page := range max(t.Pages, 1) {
		section, err := t.section(page)
		if err != nil {
			return "", err
		}
		text, _ := t.Page(page) // It has just been read.
		if text = strings.TrimSpace(text); text == "" {
			offset, textless = offset+quote.Length(section), textless+1
			continue
		}
		at, counted, line := strings.Index(section, text), 0, 1
		if t.Pages > 0 {
			at = strings.IndexByte(section, '\n') + 1
		}
		for match := pattern.FindStringIndex(section[at:]); match != nil; match = pattern.FindStringIndex(section[at:]) {
			start, end := lineAround(section, at+match[0], at+match[1])
			offset, line = offset+quote.Length(section[counted:max(start, counted)]), line+
				strings.Count(section[counted:max(start, counted)], "\n")
			counted, at = max(start, counted), end
			if found++; found <= skip {
				continue
			}
			place := fmt.Sprint("line ", line)
			if t.Pages > 0 {
				place = fmt.Sprint("page ", page+1)
			}
			row := fmt.Sprintf("%s: %s offset=%d", place, quote.Text(strings.ToValidUTF8(section[start:end], "")), offset)
			if room -= quote.Length(row) + 1; room < 0 && len(rows) > 0 {
				return strings.Join(rows, "\n") + fmt.Sprintf("\n… more matches: the same query with offset=%d", found-1), nil
			}
			rows = append(rows, row)
		}
		offset += quote.Length(section[counted:])
	}
	if len(rows) == 0 {
		rows = []string{fmt.Sprintf("No match for %s.", quote.Text(query))}
	}
	if textless > 0 && t.Pages > 0 {
		rows = append(rows, fmt.Sprintf(
			"… %d of the %d pages have no text and could not be searched; they may be scans", textless, t.Pages))
	}
	return strings.Join(rows, "\n"), nil
}

func lineAround(text string, from, to int) (start, end int) {
	start = max(from-context, 0)
	start += strings.LastIndexByte(text[start:from], '\n') + 1
	for !utf8.RuneStart(text[start]) {
		start++
	}
	rest, _, _ := strings.Cut(text[to:], "\n")
	return start, to + len(quote.Head(rest, context))
}
