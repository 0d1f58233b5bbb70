package stream

import (
	"regexp"
	"slices"

	"pillion/backend/internal/tab/page"
)

var fileAddress = regexp.MustCompile(`^(?i)((view-source|blob|filesystem):\s*)*file:`)

// IsFile reports whether an address leads to this computer's disk, which paired devices may not see.
func IsFile(address string) bool { return fileAddress.MatchString(address) }

// ShowsFile reports whether any frame of the page has such an address.
func ShowsFile(p *page.Page) bool {
	return IsFile(p.State().URL) || slices.ContainsFunc(p.Documents(), func(d *page.Document) bool { return IsFile(d.URL) })
}
