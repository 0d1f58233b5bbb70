package action

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"pillion/backend/internal/base/quote"
)

// longestShown is the longest value that a reply shows.
const longestShown = 120

// likeness is how a field's value compares with the text that was entered.
type likeness int

const (
	differs likeness = iota
	same
	// masked means that the page reformatted the text, and the value is short enough for the reply to show.
	masked
)

// compareText compares a field's value with text. If whole is false, the value need only contain the text.
func compareText(f field, text string, whole bool) likeness {
	shown, entered := strings.TrimSpace(f.Value), strings.TrimSpace(text)
	if f.Kind == "rich" {
		// An editor's white space is layout, and cannot be read back as it was entered.
		shown, entered = compact(shown), compact(entered)
	}
	switch {
	case shown == entered || !whole && strings.Contains(shown, entered):
		return same
	case quote.Length(text) <= longestShown && meansTheSame(f, entered, whole):
		return masked
	}
	return differs
}

// countryCode is what a phone mask may put before a number.
var countryCode = regexp.MustCompile(`^\s*\(?\+\d{1,3}\b`)

func meansTheSame(f field, text string, whole bool) bool {
	shown, entered := significant(f.Value), significant(text)
	if entered == "" {
		// An emptied mask shows its pattern, or zero.
		return text == "" && strings.Trim(shown, "0") == ""
	}
	if !whole {
		return strings.Contains(shown, entered)
	}
	if !strings.HasPrefix(text, "+") && countryCode.MatchString(f.Value) &&
		significant(countryCode.ReplaceAllString(f.Value, "")) == entered {
		return true
	}
	if wanted, isNumber := numberIn(text, false); isNumber {
		if have, isNumber := numberIn(f.Value, f.DecimalComma); isNumber {
			return have == wanted
		}
		if strings.ContainsAny(text, ".-") {
			return false // Dropping a sign or a decimal point would change it.
		}
	}
	// A mask adds punctuation. Punctuation that the page only dropped may have been significant, except between digits.
	return shown == entered && (len(compact(f.Value)) >= len(compact(text)) || strings.Trim(entered, "0123456789") == "")
}

func isOtherNumber(f field, text string) bool {
	wanted, isNumber := numberIn(text, false)
	have, alsoNumber := numberIn(f.Value, f.DecimalComma)
	return isNumber && alsoNumber && have != wanted
}

var (
	// A leading zero marks a code, such as a postcode or a date, rather than an amount.
	amount     = regexp.MustCompile(`^-?(0|[1-9]\d*|[1-9]\d{0,2}(,\d{3})+)?(\.\d+)?$`)
	unitsAside = strings.NewReplacer("$", "", "€", "", "£", "", "¥", "", "%", "", "'", "", "−", "-")
	swapMarks  = strings.NewReplacer(".", ",", ",", ".")
)

// numberIn parses an amount with its currency sign and digit grouping. decimalComma decides how
// "1.250" and "1,250" are read.
func numberIn(text string, decimalComma bool) (float64, bool) {
	text = unitsAside.Replace(compact(text))
	spellings := []string{text, swapMarks.Replace(text)}
	if decimalComma {
		spellings[0], spellings[1] = spellings[1], spellings[0]
	}
	for _, spelling := range spellings {
		if number, err := strconv.ParseFloat(strings.ReplaceAll(spelling, ",", ""), 64); err == nil &&
			amount.MatchString(spelling) {
			return number, true
		}
	}
	return 0, false
}

var decimals = regexp.MustCompile(`([.,])(\d{1,3})\D*$`)

// decimalsAdvice is for a mask that fills from the right, so that 125 became 1.25.
func decimalsAdvice(f field, text string) string {
	match := decimals.FindStringSubmatch(f.Value)
	if match == nil || f.Secret() || significant(text) != text || !isOtherNumber(f, text) {
		return ""
	}
	return "it may fill from the right, so give the decimals too, as in " +
		quote.Text(text+match[1]+strings.Repeat("0", len(match[2])))
}

func compact(text string) string { return strings.Join(strings.Fields(text), "") }

func significant(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// madeIt describes what the page turned a text into, and points out a difference beyond the part that a reply shows.
func madeIt(f field, text string) string {
	have, want := []rune(f.Value), []rune(text)
	at := 0
	for at < min(len(have), len(want)) && have[at] == want[at] {
		at++
	}
	why := "the page made it " + f.shown(f.Value)
	if at < longestShown || f.Secret() {
		return why
	}
	return why + fmt.Sprintf(", which differs from character %d on: %s", at+1, f.shown(string(have[at:])))
}
