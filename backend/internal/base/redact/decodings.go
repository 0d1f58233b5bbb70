package redact

import (
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// shortestEncoded is the fewest characters of base64 or hex that are taken for an encoding.
const shortestEncoded = 8

var (
	base64Run = regexp.MustCompile(`[A-Za-z0-9+/_-]{8,}`)
	hexRun    = regexp.MustCompile(`(?:[[:xdigit:]]{2}){4,}[[:xdigit:]]?`)
)

// Decodings returns a text and whatever else it spells under escapes, base64 and hex, in up to two layers.
func Decodings(text string) []string {
	all := unescapedForms(text)
	for range 2 {
		for _, known := range all {
			for _, found := range unescapedForms(decodedRuns(known)) {
				if found != "" && !slices.Contains(all, found) {
					all = append(all, found)
				}
			}
		}
	}
	return all
}

func unescapedForms(text string) (forms []string) {
	for one := range unescapings(text) {
		forms = append(forms, strings.ToValidUTF8(one.text, "\x00"))
	}
	return forms
}

// decodedRuns has a line for each stretch of text that a run decodes to. A run may begin with other characters, such as a
// path's, so every alignment is tried.
func decodedRuns(text string) string {
	var lines []string
	keep := func(decoded string) {
		for piece := range strings.FieldsFuncSeq(decoded, isNoText) {
			// Anything decodes to a few printable characters by chance.
			if len(piece) >= shortestEncoded*3/4 && (len(piece) >= 2*shortestEncoded || 2*len(piece) > len(decoded)) {
				lines = append(lines, piece)
			}
		}
	}
	for _, run := range base64Run.FindAllString(text, -1) {
		for _, reading := range base64Readings(run) {
			keep(reading.text)
		}
	}
	for _, run := range hexRun.FindAllString(text, -1) {
		for offset := range 2 {
			decoded, _ := hex.DecodeString(run[offset:]) // It returns what comes before an odd last digit.
			keep(string(decoded))
		}
	}
	return strings.Join(lines, "\n")
}

func isNoText(r rune) bool {
	return r == unicode.ReplacementChar || !unicode.IsGraphic(r) && !unicode.IsSpace(r)
}
