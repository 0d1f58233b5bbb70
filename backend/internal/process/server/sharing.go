package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"pillion/backend/internal/base/fanout"
	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/viewer/live"
)

// Sharing serves the viewer, and nothing else, to paired devices over TLS. It follows the sharing settings.
type Sharing struct {
	home     settings.Home
	settings *settings.Store
	devices  *devices
	watchers fanout.Changes

	mu sync.Mutex
	// wanted is the address and host names that the settings last asked for, or nil for off.
	wanted []string
	// hosts are the names that it answers to, the one for links first; nil while it does not serve.
	hosts   []string
	failure error
	stop    func()
	// invitation is the latest one, which may no longer work.
	invitation *live.Invitation
}

// OpenSharing reads the paired devices. Nothing listens before Start.
func OpenSharing(home settings.Home, store *settings.Store) (*Sharing, error) {
	devices, err := openDevices(home)
	return &Sharing{home: home, settings: store, devices: devices, stop: func() {}}, err
}

// Start serves whenever the settings say so, until stop is called.
func (s *Sharing) Start(files fs.FS, serve LiveFunc) (stop func()) {
	routes := http.NewServeMux()
	routes.Handle("/", viewerFiles(files))
	routes.HandleFunc("POST /pair", s.pair)
	routes.HandleFunc("GET /live", func(w http.ResponseWriter, r *http.Request) {
		ctx, id, leave := s.devices.admit(r.Context(), keyOf(r))
		if ctx == nil {
			http.Error(w, "This device is not paired. Scan a new QR code from Pillion's settings.", http.StatusUnauthorized)
			return
		}
		defer s.watchers.Emit()
		defer leave()
		s.watchers.Emit()
		serve(w, r.WithContext(ctx), id)
	})
	follow := func() {
		var wanted []string
		if current := s.settings.Get(); current.Sharing {
			wanted = append(current.SharingHosts, current.SharingAddress)
		}
		s.become(wanted, routes)
	}
	unwatch := s.settings.Watch(follow)
	follow()
	return func() {
		unwatch()
		s.become(nil, nil)
	}
}

// become takes the host names followed by the address to listen on.
func (s *Sharing) become(wanted []string, routes http.Handler) {
	defer s.watchers.Emit()
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.Equal(wanted, s.wanted) && s.failure == nil {
		return
	}
	s.stop()
	s.devices.withdrawInvitation()
	s.wanted, s.hosts, s.failure, s.stop = wanted, nil, nil, func() {}
	if wanted == nil {
		return
	}
	if s.failure = s.listen(slices.Clone(wanted), routes); s.failure != nil {
		slog.Warn("cannot share the viewer", "error", s.failure)
	}
}

func (s *Sharing) listen(hosts []string, routes http.Handler) error {
	address := &hosts[len(hosts)-1]
	name, _, _ := net.SplitHostPort(*address)
	if name == "" || net.ParseIP(name).IsUnspecified() {
		return phrase.New(
			"Set “{setting}” to one address of this computer, such as 192.168.1.20:17430, "+
				"or 127.0.0.1:17430 behind a tunnel.", "sharingAddress")
	}
	listener, err := net.Listen("tcp", *address)
	if err != nil {
		return phrase.New("Cannot listen on {address}. Set “{setting}” to a free port on an address of this computer.",
			*address, "sharingAddress").For(
			fmt.Errorf("cannot listen on %s (%w). Set sharingAddress to a free port on an address of this computer",
				*address, err))
	}
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	*address = net.JoinHostPort(name, port)
	var names []string
	for i, host := range hosts {
		hosts[i] = plainHost(host)
		names = append(names, (&url.URL{Host: hosts[i]}).Hostname())
	}
	certificate, err := certificateFor(s.home, names)
	if err != nil {
		listener.Close()
		return phrase.New("The certificate for sharing cannot be made: {cause}", err)
	}
	life, end := context.WithCancel(context.Background())
	server := newHTTPServer(life, requireHosts(hosts, routes))
	// Strangers can reach this port, so no connection waits long for them. These limits do not apply to a WebSocket.
	server.ReadTimeout, server.WriteTimeout = time.Minute, time.Minute
	//nolint:errcheck // It ends with stop.
	go server.Serve(tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}}))
	s.hosts = hosts
	s.stop = func() {
		end()
		server.Close()
		listener.Close()
	}
	return nil
}

// plainHost spells a host as a browser does in an https request.
func plainHost(host string) string { return strings.TrimSuffix(strings.ToLower(host), ":443") }

// requireHosts takes any allowed name as the Origin too, since a proxy may rewrite the Host alone.
func requireHosts(hosts []string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := r.Header.Get("Origin")
		originHost, secure := strings.CutPrefix(origin, "https://")
		switch {
		case !slices.Contains(hosts, plainHost(r.Host)):
			http.Error(w, "Pillion does not answer to this name. Add it to sharingHosts in its settings.", http.StatusForbidden)
		case origin == "":
			next.ServeHTTP(w, r)
		case secure && slices.Contains(hosts, plainHost(originHost)):
			r.Host = originHost
			next.ServeHTTP(w, r)
		default:
			refuseOrigin(w)
		}
	})
}

func (s *Sharing) pair(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Code string `json:"code"`
		Name string `json:"name"`
	}
	if !readJSON(w, r, 4<<10, &request) {
		return
	}
	key, err := s.devices.pair(request.Code, request.Name)
	switch {
	case errors.Is(err, errNotInvited):
		http.Error(w, err.Error(), http.StatusUnauthorized)
	case err != nil:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	default:
		s.watchers.Emit()
		writeJSON(w, map[string]string{"key": key})
	}
}

// Hosts are the names under which the viewer is shared now.
func (s *Sharing) Hosts() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.hosts
}
