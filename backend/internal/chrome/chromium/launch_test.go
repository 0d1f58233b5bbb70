package chromium

import (
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/chrome/cdp"
)

func TestALauncherIsReachedByWebSocket(t *testing.T) {
	var cookies list[string]
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/in") {
			http.SetCookie(w, &http.Cookie{Name: "session", Value: "1"})
			cookies.add(r.Header.Get("Cookie"))
			assert.NotContains(t, r.UserAgent()+r.Header.Get("Sec-Ch-Ua"), "Headless")
		}
	})
	source := newSource(t, nil)
	for _, launcher := range [][]string{{"proot", "chromium"}, {"env", "chromium"}, {"chromium-headless-shell"}} {
		require.NoError(t, source.store.Update(func(s *settings.Settings) { s.Launcher = launcher }))
		e := connect(t, source)
		_, session := e.visit(t, site+"/in")
		require.Len(t, e.opened.all(), 1)
		// Uploads without a shared disk send messages of this size.
		require.NoError(t, cdp.Do(t.Context(), session, page.SetDocumentContent, page.SetDocumentContentParams{
			FrameID: cdp.FrameID(e.opened.all()[0].ID), HTML: "<!--" + strings.Repeat("x", 3<<20) + "-->",
		}))
		require.NoError(t, e.Close(t.Context()))
	}
	assert.Equal(t, []string{"", "session=1"}, cookies.all()[:2])
}
