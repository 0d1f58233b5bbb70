package timeline

import (
	"cmp"
	"regexp"
	"strings"
)

var networkError = regexp.MustCompile(`\bERR_[A-Z0-9_]+|\bHTTP \d{3}\b`)

// Why says why a step failed as a code, which the viewer puts into words, and a detail that needs no translation.
func (e Entry) Why() (reason, detail string) {
	code, message, _ := strings.Cut(e.Failure, ": ")
	if code == "NAVIGATION_FAILED" {
		detail = networkError.FindString(message)
	}
	return cmp.Or(e.Reason, code), detail
}
