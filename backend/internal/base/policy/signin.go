package policy

import (
	"fmt"
	"strings"

	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/settings"
)

// Origin returns an http or https address's origin as browsers write it, and "" for any other address.
func Origin(address string) string {
	scheme, _ := splitScheme(address)
	at, ok := originOf(address)
	switch {
	case !ok || scheme != "http" && scheme != "https":
		return ""
	case at.port == map[string]int{"http": 80, "https": 443}[scheme]:
		return scheme + "://" + at.host
	}
	return fmt.Sprintf("%s://%s:%d", scheme, at.host, at.port)
}

// SignInOrigin reads a site as the person typed it, and refuses one to which a password would travel unencrypted.
func SignInOrigin(typed string) (string, error) {
	address := trim(typed)
	if !strings.Contains(address, "://") {
		address = "https://" + address
		if at, ok := originOf(address); ok && at.isLoopback() {
			address = "http://" + trim(typed)
		}
	}
	origin := Origin(address)
	at, _ := originOf(origin)
	if !settings.IsHost(at.host) {
		return "", phrase.New(
			"“{site}” is not a site. Write it like https://example.com, and name each subdomain by itself.", typed)
	}
	if strings.HasPrefix(origin, "http:") && !at.isLoopback() {
		return "", phrase.New(
			"{site} is not encrypted, and a sign-in is only filled over HTTPS or on this computer. "+
				"Give its https address.", origin)
	}
	return origin, nil
}
