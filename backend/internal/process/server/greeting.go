package server

import (
	"context"
	"io"
	"maps"
	"net/http"
	"slices"
)

// greetOp shows a host as connected before its first call. It makes no agent, because hosts also start servers only to
// inspect them, and such a server must not take or end an agent's name.
var greetOp = Op[string, None]{Name: "greet", Access: Agents}

func (p *Presence) greet(w http.ResponseWriter, r *http.Request, client string) {
	p.count(client, 1)
	defer p.count(client, -1)
	_ = http.NewResponseController(w).Flush()
	<-r.Context().Done()
}

func (p *Presence) count(client string, change int) {
	p.mu.Lock()
	if p.clients[client] += change; p.clients[client] == 0 {
		delete(p.clients, client)
	}
	p.mu.Unlock()
	p.watchers.Emit()
}

// Clients names the MCP clients that are running a `pillion mcp`.
func (p *Presence) Clients() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Sorted(maps.Keys(p.clients))
}

// Watch calls changed when Clients may have changed.
func (p *Presence) Watch(changed func()) (stop func()) { return p.watchers.Watch(changed) }

// Greet keeps an MCP client listed until ctx or Pillion ends, and returns then.
func (c *Client) Greet(ctx context.Context, client string) error {
	body, err := c.post(ctx, greetOp.path(), greetOp.Access, client)
	if err != nil {
		return err
	}
	defer body.Close()
	_, err = io.Copy(io.Discard, body)
	return err
}
