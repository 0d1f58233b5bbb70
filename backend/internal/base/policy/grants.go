package policy

import (
	"strings"

	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/settings"
)

// Granted returns the person's permanent answer for a site: its own, or else that of the longest rule such as
// *.example.com, which covers example.com and every name below it.
func Granted(grants *settings.Grants, site string) (allowed, known bool) {
	allowed, known = grants.Get(site)
	for domain := site; !known && domain != ""; _, domain, _ = strings.Cut(domain, ".") {
		allowed, known = grants.Get("*." + domain)
	}
	return allowed, known
}

// Grant stores the person's answer for a site, which they may have typed as a host name or as any address on it.
func Grant(grants *settings.Grants, typed string, allowed bool) error {
	site := strings.TrimSpace(typed)
	if _, known := grants.Get(site); !known {
		if !strings.Contains(site, "://") {
			site = "https://" + site
		}
		if site = Site(site); !isSite(site) {
			return phrase.New(
				"“{typed}” is not a site. Write it like example.com, or like *.example.com to include its subdomains.", typed)
		}
	}
	return grants.Set(site, allowed)
}

// isSite accepts a host, a rule for its subdomains, and the sites that are only a scheme.
func isSite(site string) bool {
	return settings.IsHost(strings.TrimPrefix(site, "*.")) || site == "file:" || site == "data:"
}
