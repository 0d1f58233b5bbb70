package policy

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pillion/backend/internal/base/fault"
)

var urls = URLs{SearchURL: "https://find.test/?q=%s", OwnPorts: []int{17420}, OwnHosts: []string{"192.168.1.5:17430", "tunnel.test"}}

var typed = map[string]string{
	" https://example.com/a b ": "https://example.com/a b",
	"HTTP://example.com":        "http://example.com",
	"example.com/a?b=c@d":       "https://example.com/a?b=c@d",
	"\ufeffexample.com":         "https://example.com",
	"例子.中国":                     "https://例子.中国",
	"//example.com":             "https://example.com",
	"localhost":                 "http://localhost",
	"localhost:3000/a":          "http://localhost:3000/a",
	"devbox:8080":               "http://devbox:8080",
	"shop.test":                 "http://shop.test",
	"127.0.0.1:8000":            "http://127.0.0.1:8000",
	"[::1]:8000":                "http://[::1]:8000",
	"about:blank":               "about:blank",
	"data:text/html,<p>a b":     "data:text/html,<p>a b",
	"go modules":                "https://find.test/?q=go+modules",
	"node.js":                   "https://find.test/?q=node.js",
	"3.14":                      "https://find.test/?q=3.14",
	"12:30":                     "https://find.test/?q=12%3A30",
	"me@example.com":            "https://find.test/?q=me%40example.com",
	"site:example.com a&b":      "https://find.test/?q=site%3Aexample.com+a%26b",
	"data: a short history":     "https://find.test/?q=data%3A+a+short+history",
	"天气":                        "https://find.test/?q=%E5%A4%A9%E6%B0%94",
}

var blocked = []string{
	"chrome://settings", "EDGE://flags", "devtools://devtools/x", "chrome-extension://abc/x", "view-source:https://example.com",
	"javascript:void 0", " \x01JaVa\tScr\nipt:void 0", "about:settings", "brave://wallet", "mailto:a@example.com",
	"file:///tmp/a", "FILE:/tmp/a", "/tmp/a", `C:\a.html`, "blob:chrome://settings/1", "filesystem:https://example.com/a",
}

var ownSpellings = []string{
	"http://127.0.0.1:17420/#key", "localhost:17420", "http://LOCALHOST.:017420", "http://a.localhost:17420", "http://127.1:17420",
	"http://2130706433:17420", "http://0x7f.0.0.1:17420", "http://0177.0.0.1:17420", "http://0:17420", "http://[::1]:17420",
	"http://[::ffff:7f00:1]:17420", "http://x:y@127.0.0.1:17420", `http:\\127.0.0.1:17420\a`, "http:127.0.0.1:17420",
	"http://%6cocalhost:17420", "http://１２７。０。０。１:17420", "http://127.0.0.1:174\t20", "blob:http://127.0.0.1:17420/1",
	"https://192.168.1.5:17430/", "https://Tunnel.test/", "http://tunnel.test/", "https://tunnel.test:443/",
}

func TestTypedAddresses(t *testing.T) {
	for input, want := range typed {
		got, err := urls.ForAgent(input)
		require.NoError(t, err, input)
		assert.Equal(t, want, got)
		assert.Equal(t, want, urls.ForPerson(input))
	}
	_, err := urls.ForAgent(" ")
	assert.Equal(t, fault.InvalidRequest, fault.CodeOf(err))
}

func TestWhatAgentsAreRefused(t *testing.T) {
	for _, input := range append(blocked, ownSpellings...) {
		_, err := urls.ForAgent(input)
		assert.Equal(t, fault.BlockedURL, fault.CodeOf(err), input)
	}
	require.ErrorContains(t, urls.Check("file:///tmp/a"), "allowFileUrls")
	got, err := URLs{AllowFile: true}.ForAgent("/tmp/a b.html")
	require.NoError(t, err)
	assert.Equal(t, "file:///tmp/a%20b.html", got)
	for _, other := range []string{"http://127.0.0.1:17421", "http://example.com:17420", "http://127.0.0.1:17420@example.com", "http://example.com/127.0.0.1:17420", "https://tunnel.test:8443", "blob:null/1", ""} {
		assert.NoError(t, urls.Check(other), other)
	}
}

func TestTheAddressBarSearchesForBrowserSchemes(t *testing.T) {
	for _, input := range []string{"chrome://settings", "edge://flags", "devtools://x", "chrome-extension://abc/", "Java\tScript:void 0", "about:flags"} {
		assert.True(t, strings.HasPrefix(urls.ForPerson(input), "https://find.test/?q="), input)
	}
	for _, input := range []string{"view-source:https://example.com", "file:///tmp/a"} {
		assert.Equal(t, input, urls.ForPerson(input))
	}
}

func TestSite(t *testing.T) {
	for address, want := range map[string]string{
		"https://WWW.Example.com.:8443/a": "example.com", "https://login.example.com": "login.example.com", "https://www.com": "www.com",
		"https://bank.test@shop.test/": "shop.test", `https://shop.test\@bank.test`: "shop.test", "blob:https://shop.test/1": "shop.test",
		"http://0x7f.1": "127.0.0.1", "https://bücher.test": "xn--bcher-kva.test", "file:///a": "file:", "about:blank": "",
	} {
		assert.Equal(t, want, Site(address), address)
	}
}

func FuzzAddressInput(f *testing.F) {
	for _, seed := range append(blocked, ownSpellings...) {
		f.Add(seed)
	}
	for seed := range typed {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		scheme, _ := splitScheme(urls.ForPerson(input))
		require.NotEmpty(t, scheme)
		require.NotContains(t, browserSchemes, scheme)
		address, err := urls.ForAgent(input)
		if err != nil {
			require.NotEmpty(t, fault.CodeOf(err))
			return
		}
		require.Regexp(t, `^(https?|data|blob|about|chrome-error):`, address)
		require.False(t, urls.IsOwn(address))
		Site(address)
	})
}
