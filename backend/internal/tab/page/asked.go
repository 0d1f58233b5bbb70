package page

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	cdppage "github.com/chromedp/cdproto/page"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/script"
	"pillion/backend/internal/tab/traffic"
)

// Asked is a page's latest request for one of the browser's own dialogs, which block all input to the tab.
type Asked struct {
	ID int64
	// Kind is a key of askedFor.
	Kind string
	// URL is set for a link to another application.
	URL string
	// Declined is set when no dialog opened. Otherwise the person sees one in the browser's window.
	Declined bool
}

var askedFor = map[string]string{
	"app":     "to open another application",
	"passkey": "for a passkey or security key",
	"screen":  "to share the screen",
	"payment": "for the browser's payment sheet",
	"device":  "for a USB, Bluetooth or serial device",
	"picker":  "to open or save a file through the system's own picker",
}

func (p *Page) watchAsking(s *cdp.Session) {
	cdp.On(s, cdppage.FrameRequestedNavigation, func(e cdppage.EventFrameRequestedNavigation) { p.noteIfApp(e.URL) })
	cdp.On(s, cdppage.WindowOpen, func(e cdppage.EventWindowOpen) {
		p.noteIfApp(e.URL)
		// Chromium blocks every pop-up that no click or key led to.
		if !e.UserGesture && strings.HasPrefix(e.URL, "http") {
			p.askPermission(PermissionRequest{Kind: "popup", URL: e.URL})
		}
	})
	preload(s, "prompts", "", fmt.Sprintf("(%t)", !p.config.Traits.Windowed))
}

// onAsked reports whether a console message was such a request.
func (p *Page) onAsked(message string) bool {
	report, isReport := strings.CutPrefix(message, script.AskedPrefix+" ")
	kind, url, _ := strings.Cut(report, " ")
	if !isReport || askedFor[kind] == "" {
		return false
	}
	p.noteAsked(&Asked{Kind: kind, URL: url, Declined: kind == "app" || !p.config.Traits.Windowed})
	return true
}

// forTheBrowser matches the addresses that open no other application, relative ones included.
var forTheBrowser = regexp.MustCompile(`^(?i)((` + script.BrowserSchemes + `):|[^:]*([/?#]|$))`)

// noteIfApp records a frame or pop-up that leads to another application. No script can block those, but the profile's
// preferences do.
func (p *Page) noteIfApp(url string) {
	if !forTheBrowser.MatchString(url) {
		p.noteAsked(&Asked{Kind: "app", URL: url, Declined: p.config.Kind == driver.Own && !p.config.Traits.Windowed})
	}
}

// declineAppRedirect stops a server from redirecting a frame to another application.
func (i *interceptor) declineAppRedirect(s *cdp.Session, paused fetch.EventRequestPaused) (answered bool) {
	i.page.mu.Lock()
	// In a real window the person sees the dialog, so the redirect is only declined during an agent's call.
	unseen := !i.page.config.Traits.Windowed || i.page.Screen.frozen > 0
	i.page.mu.Unlock()
	location := headerOf(paused, "location")
	if !unseen || paused.ResponseStatusCode/100 != 3 || forTheBrowser.MatchString(location) {
		return false
	}
	i.page.noteAsked(&Asked{Kind: "app", URL: location, Declined: true})
	traffic.Abort(s, paused)
	return true
}

func (p *Page) noteAsked(asked *Asked) {
	asked.ID, asked.URL = promptIDs.Add(1), quote.Cut(asked.URL, maxURL)
	if !p.tab.Private.Load() {
		p.tab.addProblem(asked.String())
	}
	p.update(func(state *State) { state.Asked = asked })
	// A page can write any report to its console, so the address is checked again.
	if asked.Declined && (asked.Kind != "app" || !forTheBrowser.MatchString(asked.URL)) {
		p.askPermission(PermissionRequest{Kind: asked.Kind, URL: asked.URL})
	}
}

func (a *Asked) String() string {
	text := "The page asked " + askedFor[a.Kind]
	if a.URL != "" {
		text += " with " + quote.Text(quote.Cut(a.URL, maxProblemText))
	}
	switch {
	case !a.Declined:
		return text +
			". The browser shows its own dialog, and the tab takes no input until the person has answered that; ask them to."
	case a.Kind == "picker":
		return text + ", which no agent can answer, so no file was opened or saved. " +
			"Use a file input or a download if the page has one, or ask the person to do it in window mode."
	case a.Kind == "app":
		return text + ", which was declined. If that is needed, give the person the address."
	}
	return text +
		", which was declined: this browser has no window to ask in. " +
		"Use another way that the page offers, or ask the person to do it in window mode."
}
