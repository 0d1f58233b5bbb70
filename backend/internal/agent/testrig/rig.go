// Package testrig puts Pillion together from control down, on a fake browser. Only tests import it.
package testrig

import (
	"context"
	"net/netip"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/guard"
	"pillion/backend/internal/base/policy"
	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/base/signin"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/chrome/fakebrowser"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/page"
)

// Rig is Pillion from control down, on a fake browser. Make it inside a synctest bubble.
type Rig struct {
	*fakebrowser.Browser
	Home     settings.Home
	Settings *settings.Store
	Grants   *settings.Grants
	Redactor *redact.Redactor
	SignIns  *signin.Vault
	Browsers *browser.Manager
	Hub      *control.Hub

	t   *testing.T
	own []driver.Source
}

// New starts with this settings.json. The browsers are Pillion's own, the default first; none means a plain one.
func New(t *testing.T, settingsFile string, browsers ...*fakebrowser.Browser) *Rig {
	if len(browsers) == 0 {
		browsers = []*fakebrowser.Browser{{BrowserID: "pillion"}}
	}
	r := &Rig{Browser: browsers[0], Home: settings.Home(t.TempDir()), t: t}
	for _, own := range browsers {
		r.own = append(r.own, own)
	}
	require.NoError(t, os.WriteFile(r.Home.Path("settings.json"), []byte(settingsFile), 0o600))
	r.start()
	t.Cleanup(r.stop)
	return r
}

// Restart is Pillion quitting and starting again on the same folder.
func (r *Rig) Restart() {
	r.stop()
	r.start()
}

func (r *Rig) start() {
	var err error
	r.Redactor = &redact.Redactor{}
	r.SignIns = signin.Open(r.Home, noKeychain{}, r.Redactor)
	r.Settings, err = settings.Open(r.Home)
	require.NoError(r.t, err)
	r.Grants, err = settings.OpenGrants(r.Home)
	require.NoError(r.t, err)
	r.Browsers, err = browser.NewManager(browser.Config{Home: r.Home, Settings: r.Settings, Redactor: r.Redactor, Own: r.own})
	require.NoError(r.t, err)
	guarding, err := guard.Open(r.Home, func(context.Context, string) []netip.Addr { return nil })
	require.NoError(r.t, err)
	r.Hub, err = control.OpenHub(control.Config{
		Guard: guarding,
		Home:  r.Home, Redactor: r.Redactor, Browsers: r.Browsers, Settings: r.Settings, Grants: r.Grants, URLs: r.URLs,
	})
	require.NoError(r.t, err)
}

func (r *Rig) stop() {
	r.Hub.Close()
	require.NoError(r.t, r.Browsers.Close(context.Background()))
}

// URLs are the address rules.
func (r *Rig) URLs() policy.URLs { return policy.URLs{} }

// Load opens a tab of the person's in a browser, and waits until it shows url.
func (r *Rig) Load(browserID, url string) (*browser.Tab, *page.Page) {
	tab, err := r.Browsers.Open(r.t.Context(), browserID)
	require.NoError(r.t, err)
	p, err := tab.Page(r.t.Context())
	require.NoError(r.t, err)
	require.NoError(r.t, p.Navigate(r.t.Context(), url))
	_, err = p.Await(r.t.Context(), func(state page.State) bool { return state.URL == url && state.Loaded })
	require.NoError(r.t, err)
	return tab, p
}

// noKeychain has the vault keep its key in a file.
type noKeychain struct{ signin.Keychain }

func (noKeychain) Present(context.Context) bool { return false }
