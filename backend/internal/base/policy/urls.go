// Package policy contains the rules for the addresses that agents may visit and the files that they may touch.
package policy

import (
	"cmp"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/settings"
)

// URLs are the address rules under the current settings.
type URLs struct {
	AllowFile bool
	SearchURL string
	// OwnPorts are where Pillion listens on loopback.
	OwnPorts []int
	// OwnHosts are the other names of the viewer while it is shared, each "host" or "host:port".
	OwnHosts []string
}

var (
	// Typed in the address bar, these are searched for.
	browserSchemes = []string{
		"chrome", "edge", "devtools", "chrome-extension", "javascript", "chrome-untrusted", "chrome-search", "brave", "vbscript",
	}
	// These are addresses without a following "//"; "site:example.com" and "note: milk" are not.
	bareSchemes = []string{"http", "https", "file", "about", "data", "blob", "filesystem", "view-source", "mailto", "tel", "sms"}
	// Names under these never have a public certificate.
	privateSuffixes = []string{"localhost", "test", "local", "internal", "lan", "home", "example", "invalid"}

	dottedQuad  = regexp.MustCompile(`^\d+\.\d+\.\d+\.\d+([:/?#]|$)`)
	windowsPath = regexp.MustCompile(`^[a-zA-Z]:[\\/]`)
)

// ForAgent turns an agent's address or search words into a URL that it may visit.
func (u URLs) ForAgent(input string) (string, error) {
	if trim(input) == "" {
		return "", fault.Invalid("The address is empty. Give a URL or words to search for.")
	}
	address := u.resolve(input)
	if err := u.Check(address); err != nil {
		return "", err
	}
	return address, nil
}

// ForPerson turns what was typed in the address bar into a URL.
func (u URLs) ForPerson(input string) string {
	if trim(input) == "" {
		return "about:blank"
	}
	address := u.resolve(input)
	scheme, rest := splitScheme(address)
	if slices.Contains(browserSchemes, scheme) || scheme == "about" && !isBlank(rest) {
		return u.search(input)
	}
	return address
}

// Check says whether an agent's tab may be on, or go to, an absolute URL.
func (u URLs) Check(address string) error {
	if u.IsOwn(address) {
		return fault.New(fault.BlockedURL,
			"That address is Pillion's own viewer, which only the person may use. Go to another address.")
	}
	switch scheme, rest := splitScheme(address); {
	case scheme == "http", scheme == "https", scheme == "data", scheme == "chrome-error", scheme == "about" && isBlank(rest):
		return nil
	case scheme == "" && rest == "": // A tab that has not loaded anything yet.
		return nil
	case scheme == "blob":
		// A blob URL nests one origin, or "null" for a page that has none.
		if inner, _ := splitScheme(rest); inner == "" {
			return nil
		} else if inner != "blob" {
			return u.Check(rest)
		}
	case scheme == "file" && u.AllowFile:
		return nil
	case scheme == "file":
		return fault.New(fault.BlockedURL,
			"file: addresses are closed to agents. The person can turn on allowFileUrls in Pillion's settings.")
	case scheme != "":
		return fault.New(fault.BlockedURL, "%.40s: addresses are closed to agents. Use an http or https address.", scheme)
	}
	return fault.New(fault.BlockedURL, "That is not a web address. Use an http or https address.")
}

// IsOwn reports whether address is on Pillion's own origin, however it is spelled.
func (u URLs) IsOwn(address string) bool {
	at, ok := originOf(address)
	if !ok {
		return false
	}
	return at.isLoopback() && slices.Contains(u.OwnPorts, at.port) || slices.ContainsFunc(u.OwnHosts, func(host string) bool {
		own, _ := originOf("https://" + host)
		return own.host == at.host && (own.port == at.port || !own.explicitPort && !at.explicitPort)
	})
}

// Site names what a grant is for: the host without "www.", or "file:" or "data:".
// It is empty for pages that belong to no site, such as about:blank.
func Site(address string) string {
	if at, ok := originOf(address); ok {
		if bare, found := strings.CutPrefix(at.host, "www."); found && strings.Contains(bare, ".") {
			return bare
		}
		return at.host
	}
	if scheme, _ := splitScheme(address); scheme == "file" || scheme == "data" {
		return scheme + ":"
	}
	return ""
}

func (u URLs) resolve(input string) string {
	text := trim(input)
	scheme, rest := splitScheme(text)
	switch {
	case windowsPath.MatchString(text):
		return (&url.URL{Scheme: "file", Path: "/" + strings.ReplaceAll(text, `\`, "/")}).String()
	case strings.HasPrefix(text, "//"):
		return "https:" + text
	case strings.HasPrefix(text, "/"):
		return (&url.URL{Scheme: "file", Path: filepath.ToSlash(text)}).String()
	case scheme != "" && strings.HasPrefix(rest, "//"), slices.Contains(browserSchemes, scheme),
		slices.Contains(bareSchemes, scheme) && !strings.HasPrefix(rest, " "):
		return scheme + ":" + rest
	}
	if scheme := schemeForHost(text); scheme != "" {
		return scheme + "://" + text
	}
	return u.search(text)
}

// schemeForHost picks the scheme for text such as "example.com/a", or "" if it names no host.
func schemeForHost(text string) string {
	authority := text[:strings.IndexAny(text+"/", "/?#")]
	at, ok := originOf("http://" + text)
	if !ok || strings.ContainsAny(authority, " \t\r\n@") {
		return ""
	}
	if at.ip.IsValid() {
		// "1.5" and "42" are valid hosts to a browser, but nobody means them as hosts.
		if dottedQuad.MatchString(text) || text[0] == '[' {
			return "http"
		}
		return ""
	}
	ending := at.host[strings.LastIndexByte(at.host, '.')+1:]
	dotted := ending != at.host
	_, public := publicsuffix.PublicSuffix("name." + ending)
	switch {
	case at.explicitPort && at.port == 443:
		return "https"
	case at.explicitPort, at.host == "localhost", dotted && slices.Contains(privateSuffixes, ending):
		return "http"
	case dotted && public:
		return "https"
	}
	return ""
}

func (u URLs) search(words string) string {
	return strings.ReplaceAll(cmp.Or(u.SearchURL, settings.Defaults().SearchURL), "%s", url.QueryEscape(trim(words)))
}

func isBlank(page string) bool {
	page = page[:strings.IndexAny(page+"#", "#?")]
	return page == "blank" || page == "srcdoc"
}
