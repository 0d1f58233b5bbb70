package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"

	"pillion/backend/internal/base/settings"
)

var (
	// ErrNotRunning means that no Pillion took the request, so it is safe to send again.
	ErrNotRunning = errors.New("Pillion is not running")
	// ErrCutOff means that the request was sent and its outcome is unknown.
	ErrCutOff = errors.New("Pillion stopped before it answered")
)

// Client talks to the Pillion that endpoint.json named when the client was made.
type Client struct {
	url       string
	keys      Keys
	transport *http.Transport
}

// NewClient reads the home's endpoint. With Agents it never reads the viewer's key.
func NewClient(home settings.Home, access Access) (*Client, error) {
	found, err := readEndpoint(home)
	if err != nil {
		return nil, err
	}
	c := &Client{url: found.URL, keys: Keys{Token: found.Token}}
	if !strings.HasPrefix(c.url, "http://127.0.0.1:") {
		return nil, ErrNotRunning
	}
	if access == Person {
		stored, err := readKeys(home)
		if err != nil {
			return nil, err
		}
		c.keys.Viewer = stored.Viewer
	}
	c.transport = &http.Transport{
		DialContext: func(ctx context.Context, _, address string) (net.Conn, error) {
			return dialProven(ctx, address, c.keys)
		},
		DisableCompression:  true,
		MaxIdleConnsPerHost: 8,
	}
	return c, nil
}

// Endpoint is what an MCP host needs for HTTP.
func (c *Client) Endpoint() (url, token string) { return c.url, c.keys.Token }

// ViewerLink opens the viewer in a web browser.
func (c *Client) ViewerLink() string { return ViewerLink(c.url, c.keys.Viewer) }

// ViewerLink puts the key in the fragment, which a browser never sends.
func ViewerLink(origin, key string) string { return origin + "/#key=" + key }

// Close drops the client's idle connections.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// post returns the body of a successful answer.
func (c *Client) post(ctx context.Context, path string, access Access, in any) (io.ReadCloser, error) {
	body, err := json.Marshal(in)
	if err != nil {
		return nil, err
	}
	if len(body) > MaxMessage {
		return nil, errTooLarge
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url+path, bytes.NewReader(body))
	if err != nil {
		return nil, ErrNotRunning
	}
	request.Header.Set("Authorization", "Bearer "+c.keys.of(access))
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return nil, sendError(ctx, err)
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusServiceUnavailable:
		return nil, ErrNotRunning
	case http.StatusNotFound:
		return nil, errors.New("the running Pillion is another version than this command. Run: pillion restart")
	}
	reason, _ := io.ReadAll(response.Body)
	return nil, errors.New(strings.TrimSpace(string(reason)))
}

func sendError(ctx context.Context, err error) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, ErrNotRunning):
		return ErrNotRunning
	}
	return fmt.Errorf("%w (%w)", ErrCutOff, err)
}
