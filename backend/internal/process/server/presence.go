package server

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"pillion/backend/internal/base/fanout"
)

// Arrival is how a `pillion mcp` process introduces itself.
type Arrival struct {
	// Name is what its agent would like to be called.
	Name string `json:"name"`
	// Exact keeps the name even if another process has it, which makes the two one agent.
	Exact bool `json:"exact"`
	// Lineage lists the ids of the processes from its parent up to its host.
	Lineage []int32 `json:"lineage"`
}

var arriveOp = Op[Arrival, string]{Name: "arrive", Access: Agents}

// Presence knows the `pillion mcp` processes that are alive: each keeps one request open.
type Presence struct {
	mu      sync.Mutex
	present []*Arrival
	// clients counts the processes of each MCP client, from its start.
	clients  map[string]int
	watchers fanout.Changes
}

// HandlePresence calls arrived for each process, and what that returns when the process is gone.
func (s *Server) HandlePresence(arrived func(agent string) (left func())) *Presence {
	p := &Presence{clients: map[string]int{}}
	greetOp.route(s, p.greet)
	arriveOp.route(s, func(w http.ResponseWriter, r *http.Request, arrival Arrival) {
		p.add(&arrival)
		// The name stays taken until its agent has been cleared away.
		defer p.remove(&arrival)
		defer arrived(arrival.Name)()
		writeJSON(w, arrival.Name)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	return p
}

func (p *Presence) add(arrival *Arrival) {
	p.mu.Lock()
	defer p.mu.Unlock()
	wish := arrival.Name
	taken := func(other *Arrival) bool { return other.Name == arrival.Name }
	for n := 2; !arrival.Exact && slices.ContainsFunc(p.present, taken); n++ {
		arrival.Name = wish + "-" + strconv.Itoa(n)
	}
	p.present = append(p.present, arrival)
}

func (p *Presence) remove(arrival *Arrival) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.present = slices.DeleteFunc(p.present, func(other *Arrival) bool { return other == arrival })
}

// AgentsOf returns the agents that share the nearest process of a hook's lineage.
func (p *Presence) AgentsOf(lineage []int32) []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, pid := range lineage {
		var agents []string
		for _, arrival := range p.present {
			if slices.Contains(arrival.Lineage, pid) && !slices.Contains(agents, arrival.Name) {
				agents = append(agents, arrival.Name)
			}
		}
		if agents != nil {
			return agents
		}
	}
	return nil
}

// Arrive keeps this process present until ctx ends. It returns the name that its
// agent got, and a channel that is closed when the presence has ended.
func (c *Client) Arrive(ctx context.Context, arrival Arrival) (name string, ended <-chan struct{}, err error) {
	body, err := c.post(ctx, arriveOp.path(), arriveOp.Access, arrival)
	if err != nil {
		return "", nil, err
	}
	if err := json.NewDecoder(body).Decode(&name); err != nil {
		body.Close()
		return "", nil, sendError(ctx, err)
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer body.Close()
		_, _ = io.Copy(io.Discard, body)
	}()
	return name, done, nil
}
