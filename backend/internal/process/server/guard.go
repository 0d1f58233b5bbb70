package server

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/gorilla/websocket"
)

// Access says which key a route needs.
type Access int

const (
	// Agents is for holders of the token.
	Agents Access = iota
	// Person is for holders of the viewer's key.
	Person
)

func (k Keys) of(access Access) string {
	if access == Person {
		return k.Viewer
	}
	return k.Token
}

// requireOwnHost stops DNS rebinding, where a site points its own name at 127.0.0.1.
func (s *Server) requireOwnHost(next http.Handler) http.Handler {
	port := ":" + strconv.Itoa(s.Port())
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if name := strings.ToLower(strings.TrimSuffix(r.Host, port)); name != "127.0.0.1" && name != "localhost" {
			http.Error(w, "Pillion answers only as "+s.URL()+".", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// guard admits programs that have the key, and no web page.
func (s *Server) guard(access Access, next http.Handler) http.Handler {
	return refusePages(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !sameKey(keyOf(r), s.keys.of(access)):
			refuseKey(w, access)
		case s.life.Err() != nil:
			http.Error(w, "Pillion is quitting.", http.StatusServiceUnavailable)
		default:
			next.ServeHTTP(w, r)
		}
	}))
}

func refusePages(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if fromOwnPage(r) {
			next.ServeHTTP(w, r)
		} else {
			refuseOrigin(w)
		}
	})
}

// fromPage reports whether a browser made the request on behalf of some document.
func fromPage(r *http.Request) bool {
	site := r.Header.Get("Sec-Fetch-Site")
	return r.Header.Get("Origin") != "" || site != "" && site != "none"
}

// fromOwnPage is true for programs, and for documents of the origin that is asked.
func fromOwnPage(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		parsed, err := url.Parse(origin)
		return err == nil && strings.EqualFold(parsed.Host, r.Host)
	}
	return !fromPage(r) || r.Header.Get("Sec-Fetch-Site") == "same-origin"
}

func fromWindow(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	return origin == "wails://wails" || origin == "http://wails.localhost"
}

func fromExtension(r *http.Request) bool {
	return strings.HasPrefix(r.Header.Get("Origin"), "chrome-extension://")
}

// keyOf reads the bearer key, or the subprotocol that stands in for it, since a
// browser's WebSocket can set no header and an address would end up in logs.
func keyOf(r *http.Request) string {
	if scheme, key, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(key)
	}
	for _, protocol := range websocket.Subprotocols(r) {
		if key, found := strings.CutPrefix(protocol, "pillion.key."); found {
			return key
		}
	}
	return ""
}

func refuseOrigin(w http.ResponseWriter) {
	http.Error(w, "Pillion takes no requests from other sites.", http.StatusForbidden)
}

func refuseKey(w http.ResponseWriter, access Access) {
	cure := "Send the token from endpoint.json in Pillion's folder as Authorization: Bearer TOKEN."
	if access == Person {
		cure = "This needs the viewer's key. Get a viewer link with: pillion open --print"
	}
	http.Error(w, "The key is missing or wrong. "+cure, http.StatusUnauthorized)
}
