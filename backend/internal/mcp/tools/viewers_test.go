package tools

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/require"

	"pillion/backend/internal/chrome/bridge"
	"pillion/backend/internal/process/server"
	"pillion/backend/internal/viewer/live"
	"pillion/backend/internal/viewer/upkeep"
)

// viewers serves /live over pipes, which unlike sockets work in a synctest bubble.
type viewers struct {
	live   *live.Server
	pipes  chan net.Conn
	closed chan struct{}
	once   sync.Once
}

func (v *viewers) Accept() (net.Conn, error) {
	select {
	case pipe := <-v.pipes:
		return pipe, nil
	case <-v.closed:
		return nil, net.ErrClosed
	}
}

func (v *viewers) Addr() net.Addr { return &net.UnixAddr{} }

func (v *viewers) Close() error {
	v.once.Do(func() {
		close(v.closed)
		v.live.Close()
	})
	return nil
}

func (b *bench) serveViewers() *viewers {
	v := &viewers{pipes: make(chan net.Conn), closed: make(chan struct{})}
	v.live = live.New(live.Deps{
		Home: b.Home, Settings: b.Settings, Grants: b.Grants, Browsers: b.Browsers, Control: b.Hub, Timeline: b.timeline,
		Redactor: b.Redactor, URLs: b.URLs, Bridge: &bridge.Hub{}, Sharing: &server.Sharing{}, Own: &upkeep.Browser{}, Presence: &server.Presence{}, SignIns: b.SignIns,
	})
	go func() {
		_ = http.Serve(v, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { v.live.Serve(w, r, "phone") }))
	}()
	return v
}

// viewer keeps the last state that it was sent.
type viewer struct {
	*websocket.Conn
	state atomic.Pointer[live.State]
}

func (v *viewers) open(t require.TestingT) *viewer {
	dialer := websocket.Dialer{NetDialContext: func(context.Context, string, string) (net.Conn, error) {
		near, far := net.Pipe()
		v.pipes <- far
		return near, nil
	}}
	socket, response, err := dialer.Dial("ws://pillion.test/live", nil)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	opened := &viewer{Conn: socket}
	go func() {
		for {
			var message struct {
				Event string
				Data  json.RawMessage
			}
			if socket.ReadJSON(&message) != nil {
				return
			}
			if state := new(live.State); message.Event == "state" && json.Unmarshal(message.Data, state) == nil {
				opened.state.Store(state)
			}
		}
	}()
	return opened
}
