// Package reading cuts a long text into replies, and searches it. It asks only for the pages that it needs.
package reading

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
)

// noteRoom is kept free for the notes around a text.
const noteRoom = 160

// Text is a document whose secrets have been masked.
type Text struct {
	// Pages is how many pages it has, or 0 for a text without any, which is all page 0.
	Pages int
	// Page returns one page, counted from 0.
	Page func(index int) (string, error)
}

// Plain is a Text without pages.
func Plain(text string) Text {
	return Text{Page: func(int) (string, error) { return text, nil }}
}

// section is a page as it is shown and counted.
func (t Text) section(index int) (string, error) {
	text, err := t.Page(index)
	if t.Pages == 0 {
		return text, err
	}
	if text = strings.TrimSpace(text); text == "" {
		text = "(This page has no text. It may be a scan, which only a screenshot shows.)"
	}
	return fmt.Sprintf("## Page %d of %d\n%s\n\n", index+1, t.Pages, text), err
}

// Passage returns as much as fits from an offset on, which counts characters, and says how to continue.
func (t Text) Passage(offset, budget int) (string, error) {
	budget -= noteRoom
	var rest strings.Builder
	skip, startsOn, page := offset, 0, 0
	for ; page < max(t.Pages, 1) && quote.Length(rest.String()) <= budget; page++ {
		section, err := t.section(page)
		if err != nil {
			return "", err
		}
		skipped := quote.Head(section, skip)
		if skip = max(skip-quote.Length(section), 0); rest.Len() == 0 && len(skipped) < len(section) && skipped != "" {
			startsOn = page + 1
		}
		rest.WriteString(section[len(skipped):])
	}
	if rest.Len() == 0 && offset > 0 {
		return "", PastTheEnd(offset)
	}
	shown, end := Fit(rest.String(), budget)
	if shown == "" {
		shown = "(no text)"
	}
	if startsOn > 0 && t.Pages > 0 {
		shown = fmt.Sprintf("… page %d goes on:\n%s", startsOn, shown)
	}
	if strings.TrimSpace(rest.String()[end:]) != "" || page < t.Pages {
		shown += fmt.Sprintf("\n… more below: offset=%d, or use query", offset+quote.Length(rest.String()[:end]))
	}
	return shown, nil
}

// Whole returns every page, unescaped, for a file.
func (t Text) Whole() (string, error) {
	var whole strings.Builder
	for page := range max(t.Pages, 1) {
		section, err := t.section(page)
		if err != nil {
			return "", err
		}
		whole.WriteString(section)
	}
	return whole.String(), nil
}

// PastTheEnd refuses an offset.
func PastTheEnd(offset int) error {
	return fault.Invalid("The offset %d is past the end of the text. Use one that a reply gave, or 0 for the top.", offset)
}

// A row of a text that looks like one of Pillion's own gets a backslash, as Markdown would give it.
var imitation = regexp.MustCompile(`(?m)^([ \t]*)((?:[-+~] +)?\[e\d+\]|… |t\d+ "|[A-Z]+_[A-Z_]+: )`)

// Fit returns the escaped start of a text that fits the budget, and where in the text that ends.
func Fit(text string, budget int) (shown string, end int) {
	for room := budget; ; room -= max(1, quote.Length(shown)-budget) {
		piece := quote.Head(text, max(room, 2))
		if len(piece) < len(text) {
			// Cut at a line's end if there is one, so that a secret is not split and missed.
			if at := strings.LastIndexAny(piece, "\n"); at > len(piece)/2 {
				piece = piece[:at+1]
			} else if at := strings.LastIndexAny(piece, " "); at > len(piece)/2 {
				piece = piece[:at+1]
			}
		}
		shown = imitation.ReplaceAllString(strings.TrimRight(piece, "\n"), `$1\$2`)
		if quote.Length(shown) <= budget || utf8.RuneCountInString(piece) <= 2 {
			return shown, len(piece)
		}
	}
}
