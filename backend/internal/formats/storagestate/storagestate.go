// Package storagestate reads the cookies and localStorage that Playwright saves with storageState.
package storagestate

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pillion/backend/internal/base/policy"
)

const maxMegabytes = 32

// State is a file's content.
type State struct {
	Cookies []*network.CookieParam
	// LocalStorage has the items of each origin.
	LocalStorage map[string]map[string]string
	// Expired counts the cookies that were left out, and HasIndexedDB says that databases were.
	Expired      int
	HasIndexedDB bool
}

type file struct {
	Cookies []cookie `json:"cookies"`
	Origins []struct {
		Origin       string `json:"origin"`
		LocalStorage []struct {
			Name  string `json:"name"`
			Value string `json:"value"`
		} `json:"localStorage"`
		IndexedDB []jsontext.Value `json:"indexedDB"`
	} `json:"origins"`
}

type cookie struct {
	Name     string `json:"name"`
	Value    string `json:"value"`
	URL      string `json:"url"`
	Domain   string `json:"domain"`
	Path     string `json:"path"`
	HTTPOnly bool   `json:"httpOnly"`
	Secure   bool   `json:"secure"`
	SameSite string `json:"sameSite"`
	// Expires is in seconds since 1970, or -1 for the end of the session.
	Expires           float64 `json:"expires"`
	PartitionKey      string  `json:"partitionKey"`
	CrossSiteAncestor *bool   `json:"_crHasCrossSiteAncestor"`
}

// Read takes the file in UTF-8 or UTF-16. Its errors quote no value, since those are credentials.
func Read(from io.Reader) (state State, err error) {
	parsed, err := parse(from)
	if err != nil {
		return state, err
	}
	for i, one := range parsed.Cookies {
		if one.Expires > 0 && one.Expires < float64(time.Now().Unix()) {
			state.Expired++
			continue
		}
		param, err := one.param()
		if err != nil {
			return state, fmt.Errorf("cookie %d %w", i+1, err)
		}
		state.Cookies = append(state.Cookies, param)
	}
	state.LocalStorage = map[string]map[string]string{}
	for i, site := range parsed.Origins {
		origin := policy.Origin(strings.TrimSpace(site.Origin))
		if origin == "" {
			return state, fmt.Errorf("origin %d is no http or https address", i+1)
		}
		state.HasIndexedDB = state.HasIndexedDB || len(site.IndexedDB) > 0
		for _, item := range site.LocalStorage {
			if state.LocalStorage[origin] == nil {
				state.LocalStorage[origin] = map[string]string{}
			}
			state.LocalStorage[origin][item.Name] = item.Value
		}
	}
	return state, nil
}

func parse(from io.Reader) (parsed file, err error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(from, unicode.BOMOverride(transform.Nop)), maxMegabytes<<20+1))
	if err != nil {
		return parsed, err
	}
	if len(text) > maxMegabytes<<20 {
		return parsed, fmt.Errorf("it is over %d MB", maxMegabytes)
	}
	if text, err = hujson.Standardize(text); err != nil {
		return parsed, errors.New("it is not JSON")
	}
	err = json.Unmarshal(text, &parsed, json.MatchCaseInsensitiveNames(true))
	misfit, _ := errors.AsType[*json.SemanticError](err)
	switch {
	case misfit != nil && misfit.JSONPointer != "":
		return parsed, fmt.Errorf("%q has the wrong type", misfit.JSONPointer)
	case err != nil && misfit == nil:
		return parsed, errors.New("it is not UTF-8, or has a key twice")
	case parsed.Cookies == nil && parsed.Origins == nil:
		return parsed, errors.New(`it is no object with "cookies" or "origins"`)
	}
	return parsed, nil
}

var sameSites = map[string]network.CookieSameSite{
	"": "", "strict": network.CookieSameSiteStrict, "lax": network.CookieSameSiteLax, "none": network.CookieSameSiteNone,
}

func (c cookie) param() (*network.CookieParam, error) {
	sameSite, known := sameSites[strings.ToLower(c.SameSite)]
	switch {
	case !known:
		return nil, errors.New("has a sameSite other than Strict, Lax or None")
	case c.Domain == "" && c.URL == "":
		return nil, errors.New("has no domain")
	case sameSite == network.CookieSameSiteNone && !c.Secure:
		// Firefox and WebKit write None for a cookie that set no SameSite, and Chromium would drop the cookie.
		sameSite = ""
	}
	param := &network.CookieParam{
		Name: c.Name, Value: c.Value, URL: c.URL, Domain: c.Domain, Path: c.Path, HTTPOnly: c.HTTPOnly,
		Secure: c.Secure, SameSite: sameSite,
	}
	if c.Expires > 0 {
		param.Expires = cdp.TimeSinceEpoch(c.Expires)
	}
	if c.PartitionKey != "" {
		param.PartitionKey = &network.CookiePartitionKey{
			TopLevelSite: c.PartitionKey, HasCrossSiteAncestor: c.CrossSiteAncestor == nil || *c.CrossSiteAncestor,
		}
	}
	return param, nil
}
