package signin

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"pillion/backend/internal/base/quote"
)

var notInName = regexp.MustCompile(`[^\pL\pN\pM._@+]+`)

// names has each name that is taken, with the last number that was appended to it.
type names map[string]int

func namesOf(entries []entry) names {
	taken := names{}
	for _, e := range entries {
		taken[foldName(e.Name)] = 1
	}
	return taken
}

// foldName goes through upper case, since σ and ς are one letter to indexOf.
func foldName(name string) string { return strings.ToLower(strings.ToUpper(name)) }

// take derives an unused name from a title, or else from a site.
func (taken names) take(title, origin string) string {
	tidy := func(text string) string {
		return strings.Trim(quote.Head(notInName.ReplaceAllString(strings.ToLower(text), "-"), maxName-10), "-._@+")
	}
	base := tidy(norm.NFC.String(title))
	if site, err := url.Parse(origin); err == nil && !validName.MatchString(base) {
		base = tidy(strings.TrimPrefix(site.Hostname(), "www."))
	}
	if !validName.MatchString(base) {
		base = "site"
	}
	name := base
	for key := foldName(base); taken[foldName(name)] > 0; {
		taken[key]++
		name = fmt.Sprintf("%s-%d", base, taken[key])
	}
	taken[foldName(name)] = 1
	return name
}
