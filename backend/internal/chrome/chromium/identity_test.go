package chromium

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pillion/backend/internal/base/settings"
)

type identity struct {
	Scope, UserAgent, Hints, Language string
	Webdriver, Hover                  bool
	Screen                            []int
	Scale                             float64
}

// identities returns what a page, its cross-site frame and three kinds of worker see, and every request's headers.
func identities(t *testing.T, e *engine) (map[string]identity, []http.Header) {
	html, err := os.ReadFile("testdata/identity.html")
	require.NoError(t, err)
	var reports list[identity]
	var headers list[http.Header]
	e.visit(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
		headers.add(r.Header)
		switch r.URL.Path {
		case "/report":
			var seen identity
			body, _ := io.ReadAll(r.Body)
			assert.NoError(t, json.Unmarshal(body, &seen))
			reports.add(seen)
		case "/report.js":
			w.Header().Set("Content-Type", "text/javascript")
			_, _ = w.Write(regexp.MustCompile(`(?s)id="report">(.*?)</script>`).FindSubmatch(html)[1])
		default:
			_, _ = w.Write(html)
		}
	}))
	byScope := map[string]identity{}
	for _, seen := range reports.await(t, 5) {
		byScope[seen.Scope] = seen
	}
	require.Len(t, byScope, 5)
	return byScope, headers.all()
}

func TestHeadlessLooksLikeTheSameBrowserInAWindow(t *testing.T) {
	startDisplay(t)
	windowed, _ := identities(t, connect(t, newSource(t, func(s *settings.Settings) { s.Mode = settings.ModeWindow })))
	source := newSource(t, func(s *settings.Settings) { s.Lang = "zh-CN" })
	source.SetScale(1.5)
	headless, headers := identities(t, connect(t, source))

	for scope, seen := range headless {
		assert.Equal(t, windowed[scope].UserAgent, seen.UserAgent, scope)
		assert.JSONEq(t, windowed[scope].Hints, seen.Hints, scope)
		assert.False(t, seen.Webdriver || windowed[scope].Webdriver, scope)
		assert.Equal(t, "zh-CN", seen.Language, scope)
	}
	for _, header := range headers {
		assert.Equal(t, windowed["page"].UserAgent, header.Get("User-Agent"))
		assert.NotContains(t, header.Get("Sec-Ch-Ua"), "Headless")
		assert.Equal(t, "zh-CN,zh;q=0.9", header.Get("Accept-Language"))
	}
	assert.Equal(t, []int{1920, 1080}, headless["page"].Screen)
	assert.InDelta(t, 1.5, headless["page"].Scale, 0.001)
	assert.True(t, headless["page"].Hover)
}

func TestBrandsOfOtherMakes(t *testing.T) {
	for line, want := range map[string]string{
		"Google Chrome 131.0.6778.85 ":             `[{"brand":"Google Chrome","version":"131"},{"brand":"Chromium","version":"131"},{"brand":"Not_A Brand","version":"24"}]`,
		"Microsoft Edge 120.0.2210.91 unknown":     `[{"brand":"Not_A Brand","version":"8"},{"brand":"Chromium","version":"120"},{"brand":"Microsoft Edge","version":"120"}]`,
		"Brave Browser 124.1.65.114":               `[{"brand":"Chromium","version":"124"},{"brand":"Brave","version":"124"},{"brand":"Not-A.Brand","version":"99"}]`,
		"Google Chrome for Testing 131.0.6778.204": `[{"brand":"Chromium","version":"131"},{"brand":"Not_A Brand","version":"24"}]`,
	} {
		brands, err := json.Marshal(parseBuild(line).clientHints().Brands)
		require.NoError(t, err)
		assert.JSONEq(t, want, string(brands), line)
	}
	assert.Nil(t, parseBuild("Vivaldi 7.0.3495.11 stable"))
}
