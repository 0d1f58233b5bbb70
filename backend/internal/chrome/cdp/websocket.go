package cdp

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gorilla/websocket"
)

type socket struct{ conn *websocket.Conn }

// Socket is the transport over an open WebSocket.
func Socket(conn *websocket.Conn) Transport { return socket{conn} }

// Dial opens the transport to a ws or wss endpoint. A user name and password in it are sent as basic authentication.
func Dial(ctx context.Context, endpoint url.URL) (Transport, error) {
	request := http.Request{Header: http.Header{}}
	if user := endpoint.User; user != nil {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
		endpoint.User = nil
	}
	// Keep-alives notice a peer that vanished without closing.
	tcp := net.Dialer{
		KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: 2 * time.Second, Interval: 2 * time.Second, Count: 4},
	}
	dialer := websocket.Dialer{NetDialContext: tcp.DialContext}
	conn, response, err := dialer.DialContext(ctx, endpoint.String(), request.Header)
	if response != nil {
		_ = response.Body.Close()
		if err != nil {
			return nil, fmt.Errorf("the server answered %s", response.Status)
		}
	}
	if err != nil {
		return nil, err
	}
	return dialled{socket{conn}}, nil
}

// dialled is the client's end, which sends a long message in fragments. A proxy such as Selenium Grid
// decodes each by itself, and would break a character that two of them share.
type dialled struct{ socket }

func (d dialled) Write(message []byte) error { return d.socket.Write(inASCII(message)) }

// inASCII escapes all non-ASCII characters in JSON text, where they can only occur within strings.
func inASCII(message []byte) []byte {
	escaped := make([]byte, 0, len(message))
	for _, character := range string(message) {
		if character < utf8.RuneSelf {
			escaped = append(escaped, byte(character))
			continue
		}
		for _, unit := range utf16.AppendRune(nil, character) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return escaped
}

func (s socket) Read() ([]byte, error) {
	_, reader, err := s.conn.NextReader()
	if err != nil {
		return nil, err
	}
	message, err := io.ReadAll(io.LimitReader(reader, MaxMessage+1))
	if len(message) > MaxMessage {
		return tooLarge(message), err
	}
	return message, err
}

func (s socket) Write(message []byte) error {
	return s.conn.WriteMessage(websocket.TextMessage, message)
}

func (s socket) Close() error { return s.conn.Close() }
