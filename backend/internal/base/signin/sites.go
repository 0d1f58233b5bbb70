package signin

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"pillion/backend/internal/base/policy"
)

// A site is an origin that a row names.
type site struct {
	origin string
	// upgraded is set if the row has it as http, from before it had HTTPS.
	upgraded bool
}

var (
	// No address has a line break or a space, so these always separate two.
	certainSeparator = regexp.MustCompile(`\s*\n\s*|\s*,\s+`)
	hasScheme        = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*://`)
	appAddress       = regexp.MustCompile(`(?i)^(android|androidapp|iosapp)://`)
	hostLike         = regexp.MustCompile(`^[\pL\pN.-]+\.\pL{2,}(:\d+)?(/|$)`)
	// notSite is an e-mail address, or a host with a comma.
	notSite = regexp.MustCompile(`^[^/]*@|^([^/]*//)?[^/?#]*,`)
)

// sites reads a row's addresses, except those of phone apps. lost is set if it may name another site as well.
func (r row) sites() (sites []site, lost bool) {
	addresses, doubtful := splitAddresses(r.trimmed("urls"))
	addresses = append(strings.Split(r.trimmed("url"), "\n"), addresses...)
	// A person may have typed a list where the manager expects one address.
	typed, _ := splitAddresses(r.trimmed("url"))
	doubtful = append(doubtful, slices.DeleteFunc(typed, func(piece string) bool { return !hasScheme.MatchString(piece) })...)
	// Proton Pass lists addresses again with rules for matching them, one of which may be "never".
	var ruled []struct{ URL string }
	_ = json.Unmarshal([]byte(r.cells["autofillUrls"]), &ruled) // Most files have none.
	for _, rule := range ruled {
		doubtful = append(doubtful, rule.URL)
	}
	taken := map[string]bool{}
	for _, address := range addresses {
		if one, usable := siteOf(address); usable {
			sites, taken[one.origin] = append(sites, one), true
		} else if strings.TrimSpace(address) != "" && !appAddress.MatchString(address) {
			lost = true
		}
	}
	for _, address := range doubtful {
		one, _ := siteOf(address)
		lost = lost || !taken[one.origin] && !appAddress.MatchString(address)
	}
	return sites, lost
}

// splitAddresses splits a list that was joined with commas, which an address may contain too. What could be either
// another address or the end of the last one is doubtful.
func splitAddresses(list string) (addresses, doubtful []string) {
	for _, part := range certainSeparator.Split(list, -1) {
		var inPath, inQuery bool
		for piece := range strings.SplitSeq(part, ",") {
			scheme := hasScheme.FindString(piece)
			switch {
			case !inQuery && (scheme != "" || !inPath):
				addresses = append(addresses, piece)
				_, path, _ := strings.Cut(piece[len(scheme):], "/")
				inPath = path != ""
			case scheme != "" || hostLike.MatchString(piece):
				doubtful = append(doubtful, piece)
			}
			inQuery = inQuery || strings.ContainsAny(piece, "?#")
		}
	}
	return addresses, doubtful
}

func siteOf(address string) (_ site, usable bool) {
	if notSite.MatchString(address) {
		return site{}, false
	}
	origin, err := policy.SignInOrigin(address)
	// With a port, nothing says where its HTTPS is.
	if plain := policy.Origin(address); err != nil && strings.Count(plain, ":") == 1 {
		origin, err = policy.SignInOrigin(strings.Replace(plain, "http:", "https:", 1))
		return site{origin, true}, err == nil
	}
	return site{origin: origin}, err == nil
}
