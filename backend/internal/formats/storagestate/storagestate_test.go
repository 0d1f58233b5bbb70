package storagestate

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func TestReadsAFileHoweverItWasSaved(t *testing.T) {
	const saved = `{"cookies": [
		{"name": "id", "value": "7", "domain": "shop.test", "path": "/", "expires": -1, "httpOnly": true, "sameSite": "None"},
		{"name": "old", "value": "1", "domain": "shop.test", "expires": 1000.5}],
	"origins": [{"origin": "https://Shop.test:443/", "localStorage": [{"name": "k", "value": "ü\ud83d"}, {"name": "empty"}],
		"indexedDB": [{}], "opfs": [{}]}], "credentials": [{}]}`
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(saved)
	for _, text := range []string{saved, "\ufeff" + strings.ReplaceAll(saved, "\n", "\r\n"), utf16, "// mine\n" + strings.ReplaceAll(saved, "}]", "},]")} {
		state, err := Read(strings.NewReader(text))
		require.NoError(t, err)
		assert.Equal(t, State{
			Cookies:      []*network.CookieParam{{Name: "id", Value: "7", Domain: "shop.test", Path: "/", HTTPOnly: true}},
			LocalStorage: map[string][][2]string{"https://shop.test": {{`"k"`, `"ü\ud83d"`}, {`"empty"`, `""`}}}, Expired: 1,
			Unloaded: []string{"IndexedDB", "OPFS files", "passkeys (credentials)"},
		}, state)
	}
}

func TestSaysWhatIsWrongAndQuotesNoValue(t *testing.T) {
	for text, why := range map[string]string{
		`hunter2`:                  "not JSON",
		`[{"value": "hunter2"}]`:   "no object with",
		`{"token": "hunter2"}`:     "no object with",
		`{"cookies": ["hunter2"]}`: `"/cookies/0" has the wrong type`,
		`{"cookies": [{"name": "a", "value": "hunter2"}]}`:          "cookie 1 has no domain",
		"{\"cookies\": [{\"value\": \"hunter2\xe4\"}]}":             "not UTF-8",
		`{"origins": [{"localStorage": [{"value": ["hunter2"]}]}]}`: `"/origins/0/localStorage/0/value" has the wrong type`,
		`{"origins": [{"origin": "file:///hunter2"}]}`:              "origin 1 is no http",
	} {
		_, err := Read(strings.NewReader(text))
		require.ErrorContains(t, err, why)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}
