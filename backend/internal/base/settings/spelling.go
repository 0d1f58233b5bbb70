package settings

import (
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// fold gives all spellings of a name one form: "Read-only" and "read_only" become "readonly".
func fold(name string) string { return separators.Replace(strings.ToLower(strings.TrimSpace(name))) }

// keyMeant returns the setting that written is a spelling of, or else written.
func keyMeant(written string) string {
	if isSwitchedOff(written) {
		return written
	}
	folded := fold(written)
	for key := range rules {
		if strings.EqualFold(key, folded) {
			return key
		}
	}
	return written
}

// restrictions are the keys whose loss would leave agents with more than the person meant.
var restrictions = []string{"approval", "allowEval", "allowFileUrls", "agentClipboard", "uploadDirs", "guard"}

// restrictionMeant returns the restriction of which an unknown key is a near miss, or "".
func restrictionMeant(written string) string {
	if isSwitchedOff(written) {
		return ""
	}
	for _, key := range restrictions {
		// A short key is near too many words that are not it. Swapped letters count twice.
		distance, reach := levenshtein.Distance(fold(written), fold(key), nil), 2
		if len(key) < len("approval") && !sameLetters(fold(written), key) {
			reach = 1
		}
		if distance <= reach {
			return key
		}
	}
	return ""
}

func sameLetters(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b))))
}

// isSwitchedOff reports whether the person has put a mark before a key, as in "_allowFileUrls".
func isSwitchedOff(written string) bool { return strings.IndexAny(written, "_-#/") == 0 }
