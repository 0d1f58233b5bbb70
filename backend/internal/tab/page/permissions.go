package page

import (
	"net/url"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/browser"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"

	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/chrome/driver"
)

// Grant is the permissions that an agent gave one origin.
type Grant struct {
	Origin string `json:"origin"`
	// Names are Permissions API names, separated by spaces.
	Names string `json:"names"`
}

// permissions gives sites what an agent has granted in a tab.
type permissions struct {
	page *Page

	mu sync.Mutex
	// granted is set once this session has given a site a permission.
	granted bool
}

// OriginOf returns the origin of a web address, and is empty for any other.
func OriginOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}

// grant gives the agent's permissions to their origin, and an emulated location to the site at address.
// Chromium keeps them by origin and not by tab, and lets no extension give any.
func (g *permissions) grant(address string) (sent replies) {
	wanted := g.page.tab.Emulation()
	give := func(origin, name string) {
		if origin == "" || g.page.config.Kind == driver.Personal {
			return
		}
		g.mu.Lock()
		defer g.mu.Unlock()
		g.granted = true
		sent = append(sent, cdp.Send(g.page.session, browser.SetPermission, browser.SetPermissionParams{
			Permission: &browser.PermissionDescriptor{Name: name}, Setting: browser.PermissionSettingGranted,
			Origin: origin, BrowserContextID: proto.BrowserContextID(g.page.config.Context),
		}))
	}
	for name := range strings.FieldsSeq(wanted.Grant.Names) {
		give(wanted.Grant.Origin, name)
	}
	if wanted.Location != (Location{}) {
		give(OriginOf(address), "geolocation")
	}
	return sent
}

// grantAhead grants the permissions before a page's first script can ask for them.
func (g *permissions) grantAhead(s *cdp.Session, paused fetch.EventRequestPaused) (answered bool) {
	if g.page.isMain(s, paused.FrameID) {
		_ = g.grant(paused.Request.URL).await(g.page.life) // On failure the page is denied, and reports that itself.
	}
	return false
}

// revoke resets what agents granted in the tab's context. CDP can only reset them all, so other tabs grant theirs again
// in Mend.
func (g *permissions) revoke() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.granted {
		g.granted = false
		cdp.Send(g.page.session, browser.ResetPermissions, browser.ResetPermissionsParams{
			BrowserContextID: proto.BrowserContextID(g.page.config.Context),
		})
	}
}
