package server

import (
	"bufio"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"
)

// proofs show that a server knows the keys, without giving them away.
type proofs struct {
	Token  string `json:"token"`
	Viewer string `json:"viewer"`
}

// prove covers the address, so that a program on another port cannot pass on the real server's answer.
func prove(key, address, nonce string) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte("pillion\n" + address + "\n" + nonce))
	return hex.EncodeToString(mac.Sum(nil))
}

func (s *Server) hello(w http.ResponseWriter, r *http.Request) {
	address, nonce := s.listener.Addr().String(), r.URL.Query().Get("nonce")
	writeJSON(w, proofs{prove(s.keys.Token, address, nonce), prove(s.keys.Viewer, address, nonce)})
}

// dialProven returns a connection on which the other end has shown that it knows keys. After a crash any program may be
// listening on the port that endpoint.json names.
func dialProven(ctx context.Context, address string, keys Keys) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, ErrNotRunning
	}
	nonce := rand.Text()
	given, err := askForProofs(conn, address, nonce)
	if err != nil || !sameKey(given.Token, prove(keys.Token, address, nonce)) ||
		keys.Viewer != "" && !sameKey(given.Viewer, prove(keys.Viewer, address, nonce)) {
		conn.Close()
		return nil, ErrNotRunning
	}
	return conn, nil
}

func askForProofs(conn net.Conn, address, nonce string) (given proofs, err error) {
	_ = conn.SetDeadline(time.Now().Add(5 * time.Second))
	if _, err := fmt.Fprintf(conn, "GET /hello?nonce=%s HTTP/1.1\r\nHost: %s\r\n\r\n", nonce, address); err != nil {
		return given, err
	}
	response, err := http.ReadResponse(bufio.NewReader(io.LimitReader(conn, 4<<10)), nil)
	if err != nil {
		return given, err
	}
	defer response.Body.Close()
	if err := json.NewDecoder(response.Body).Decode(&given); err != nil {
		return given, err
	}
	return given, conn.SetDeadline(time.Time{})
}
