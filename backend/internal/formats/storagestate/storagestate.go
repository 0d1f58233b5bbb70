// Package storagestate reads the cookies and localStorage that Playwright saves with storageState.
package storagestate

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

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
	// LocalStorage has each origin's names and values as JSON strings, which unlike Go's can hold a lone surrogate.
	LocalStorage map[string][][2]string
	// Expired counts the cookies that were left out.
	Expired int
	// Unloaded names the other kinds of data that the file has.
	Unloaded []string
}

type file struct {
	Cookies []cookie `json:"cookies"`
	Origins []struct {
		Origin       string `json:"origin"`
		LocalStorage []struct {
			Name  literal `json:"name"`
			Value literal `json:"value"`
		} `json:"localStorage"`
		IndexedDB []jsontext.Value `json:"indexedDB"`
		OPFS      []jsontext.Value `json:"opfs"`
	} `json:"origins"`
	Credentials []jsontext.Value `json:"credentials"`
}

// A literal is a JSON string as it is written, without its quotes.
type literal string

func (l *literal) UnmarshalJSON(text []byte) error {
	switch jsontext.Value(text).Kind() {
	case '"':
		*l = literal(text[1 : len(text)-1])
	case 'n':
	default:
		return errors.New("no string")
	}
	return nil
}

func (l literal) quoted() string { return `"` + string(l) + `"` }

func (s *State) noteUnloaded(kind string, items []jsontext.Value) {
	if len(items) > 0 && !slices.Contains(s.Unloaded, kind) {
		s.Unloaded = append(s.Unloaded, kind)
	}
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
	state.LocalStorage = map[string][][2]string{}
	for i, site := range parsed.Origins {
		origin := policy.Origin(strings.TrimSpace(site.Origin))
		if origin == "" {
			return state, fmt.Errorf("origin %d is no http or https address", i+1)
		}
		state.noteUnloaded("IndexedDB", site.IndexedDB)
		state.noteUnloaded("OPFS files", site.OPFS)
		for _, item := range site.LocalStorage {
			state.LocalStorage[origin] = append(state.LocalStorage[origin], [2]string{item.Name.quoted(), item.Value.quoted()})
		}
	}
	state.noteUnloaded("passkeys (credentials)", parsed.Credentials)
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
	if !utf8.Valid(text) {
		return parsed, errors.New("it is not UTF-8")
	}
	if text, err = hujson.Standardize(text); err != nil {
		return parsed, errors.New("it is not JSON")
	}
	// The bytes are valid, so this only allows an escaped lone surrogate.
	err = json.Unmarshal(text, &parsed, json.MatchCaseInsensitiveNames(true), jsontext.AllowInvalidUTF8(true))
	misfit, _ := errors.AsType[*json.SemanticError](err)
	switch {
	case misfit != nil && misfit.JSONPointer != "":
		return parsed, fmt.Errorf("%q has the wrong type", misfit.JSONPointer)
	case err != nil && misfit == nil:
		return parsed, errors.New("it has a key twice")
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
