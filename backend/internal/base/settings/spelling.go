package settings

import "strings"

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// fold gives all spellings of a name one form: "Read-only" and "read_only" become "readonly".
func fold(name string) string { return separators.Replace(strings.ToLower(strings.TrimSpace(name))) }

// keyMeant returns the setting that written is a spelling of, or else written.
func keyMeant(written string) string {
	// People switch a key off by putting a mark before it, as in "_allowFileUrls".
	if strings.HasPrefix(written, "_") || strings.HasPrefix(written, "-") {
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
