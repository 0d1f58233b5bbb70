package server

import (
	"io/fs"
	"net/http"
	"strings"
)

// viewerFiles serves the built viewer. The files contain no secret, so they need no key.
func viewerFiles(files fs.FS) http.Handler {
	serve := http.FileServerFS(files)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		followedLink := r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Dest") == "document"
		if !fromOwnPage(r) && !followedLink {
			refuseOrigin(w)
			return
		}
		if r.Method != http.MethodGet && r.Method != http.MethodHead || r.URL.Path != "/" && strings.HasSuffix(r.URL.Path, "/") {
			http.NotFound(w, r)
			return
		}
		header := w.Header()
		// Safari's 'self' does not cover WebSockets.
		header.Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; "+
			"img-src 'self' data: blob:; connect-src 'self' ws://"+r.Host+" wss://"+r.Host+"; worker-src 'self'; "+
			"base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-cache")
		serve.ServeHTTP(w, r)
	})
}
