// Package server is how agents, viewers and commands reach Pillion: the loopback
// server with its keys and guards, the client of that server, and the sharing server.
package server

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strconv"
	"time"

	"pillion/backend/internal/base/settings"
)

// The ports where the extension looks for Pillion.
const (
	FirstPort = 17420
	LastPort  = 17429
)

// MaxMessage is the most bytes that one request or MCP message may have.
const MaxMessage = 4 << 20

// LiveFunc serves an authorised /live request. device is the id of a paired one, and empty on this computer.
type LiveFunc func(w http.ResponseWriter, r *http.Request, device string)

// Server is the loopback server. Routes are added between Listen and Start.
type Server struct {
	home     settings.Home
	keys     Keys
	listener net.Listener
	routes   *http.ServeMux
	http     *http.Server
	// life ends with TurnAway, and every request's context with it.
	life context.Context
	end  context.CancelFunc
}

// Listen takes the port, or with 0 the first free one of the usual ports, else any.
func Listen(home settings.Home, keys Keys, port int) (*Server, error) {
	listener, err := listenLoopback(port)
	if err != nil {
		return nil, err
	}
	s := &Server{home: home, keys: keys, listener: listener, routes: http.NewServeMux()}
	s.life, s.end = context.WithCancel(context.Background())
	s.http = newHTTPServer(s.life, s.requireOwnHost(s.routes))
	s.routes.Handle("GET /hello", refusePages(http.HandlerFunc(s.hello)))
	return s, nil
}

func listenLoopback(port int) (net.Listener, error) {
	listen := func(port int) (net.Listener, error) { return net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port)) }
	if port != 0 {
		listener, err := listen(port)
		if err != nil {
			return nil, fmt.Errorf("cannot use port %d (%w). Set another port in settings.json, or 0 for any free one", port, err)
		}
		return listener, nil
	}
	for port := FirstPort; port <= LastPort; port++ {
		if listener, err := listen(port); err == nil {
			return listener, nil
		}
	}
	return listen(0)
}

func newHTTPServer(life context.Context, handler http.Handler) *http.Server {
	return &http.Server{
		Handler:           handler,
		BaseContext:       func(net.Listener) context.Context { return life },
		ReadHeaderTimeout: 10 * time.Second,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
}

// Port is the port that the server listens on.
func (s *Server) Port() int { return s.listener.Addr().(*net.TCPAddr).Port }

// URL is the server's origin.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() }

// HandleViewer serves the viewer's files and its /live socket.
func (s *Server) HandleViewer(files fs.FS, live LiveFunc) {
	s.routes.Handle("/", viewerFiles(files))
	s.routes.HandleFunc("GET /live", func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !fromOwnPage(r) && !fromWindow(r):
			refuseOrigin(w)
		case !sameKey(keyOf(r), s.keys.Viewer):
			refuseKey(w, Person)
		default:
			live(w, r, "")
		}
	})
}

// HandleBridge serves the extension, which authenticates itself to bridge by pairing.
func (s *Server) HandleBridge(bridge http.Handler) {
	s.routes.HandleFunc("/bridge", func(w http.ResponseWriter, r *http.Request) {
		if fromExtension(r) || !fromPage(r) {
			bridge.ServeHTTP(w, r)
		} else {
			refuseOrigin(w)
		}
	})
}

// Start announces the server in endpoint.json and serves until Close.
func (s *Server) Start() error {
	// The file comes first, so that a client that has had an answer finds this process in it.
	if err := writeEndpoint(s.home, s.URL(), s.keys.Token); err != nil {
		return err
	}
	go func() {
		if err := s.http.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
			slog.Error("the server stopped", "error", err)
		}
	}()
	return nil
}

// TurnAway ends every request, and tells new ones that Pillion is quitting.
func (s *Server) TurnAway() { s.end() }

// Close stops listening, giving running calls a moment to send their replies.
func (s *Server) Close() {
	s.TurnAway()
	if found, err := readEndpoint(s.home); err == nil && found.PID == os.Getpid() {
		_ = os.Remove(s.home.Path(endpointFile))
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = s.http.Shutdown(ctx)
	_ = s.http.Close()
	_ = s.listener.Close()
}
