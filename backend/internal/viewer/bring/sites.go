package bring

import (
	"net/http"
	"slices"

	"github.com/chromedp/cdproto/network"

	"pillion/backend/internal/base/policy"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/traffic"
)

// Site is a registered domain with its subdomains. Origins are those of its pages that the tab has passed.
type Site struct {
	Name    string
	Origins []string
}

// SitesOf lists whose sign-in a tab may need: first the site that it set out for, then those that it was sent on to, such
// as a sign-in provider's. A pop-up is sent on from its opener.
func SitesOf(tab *browser.Tab) (sites []Site) {
	var addresses []string
	if tab.Opener != nil && tab.Opener.Err() == nil {
		addresses = append(addresses, tab.Opener.Info().URL)
	}
	for _, hop := range hopsOf(tab) {
		addresses = append(addresses, hop.URL)
	}
	for _, address := range append(addresses, tab.Info().URL) {
		origin := policy.Origin(address)
		if origin == "" {
			continue
		}
		at := slices.IndexFunc(sites, func(site Site) bool { return site.Name == policy.Party(origin) })
		if at < 0 {
			at, sites = len(sites), append(sites, Site{Name: policy.Party(origin)})
		}
		if !slices.Contains(sites[at].Origins, origin) {
			sites[at].Origins = append(sites[at].Origins, origin)
		}
	}
	return sites
}

// Destination is the address from which the tab was redirected to its page, or "" if that is not known or is not safe
// to ask for again.
func Destination(tab *browser.Tab) string {
	// The address of a private request is kept without its query.
	if hops := hopsOf(tab); len(hops) > 1 && hops[0].Method == http.MethodGet && !hops[0].Private {
		return hops[0].URL
	}
	return ""
}

// hopsOf returns the requests that led to the tab's document.
func hopsOf(tab *browser.Tab) []traffic.Request {
	p := tab.Attached()
	if p == nil {
		return nil
	}
	top := p.Top()
	requests, _ := p.Requests().After(0)
	return slices.DeleteFunc(slices.Clone(requests), func(r traffic.Request) bool {
		return top == nil || r.Loader != top.Loader || r.Type != network.ResourceTypeDocument
	})
}
