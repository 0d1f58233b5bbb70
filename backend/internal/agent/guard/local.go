package guard

import (
	"context"
	"net/netip"
	"regexp"
	"sync"
	"time"

	"pillion/backend/internal/base/policy"
)

const (
	lookupTimeout = 2 * time.Second
	lookupLife    = time.Minute
	maxLookups    = 1000
)

// serverNames finds what may name a server, with or without a scheme.
var serverNames = regexp.MustCompile(`(?i)(?:https?://)[^\s/"'<>\\)]+|(?:[a-z0-9][a-z0-9.-]*|\[[0-9a-f:.]+\]):\d{2,5}\b`)

// Resolver looks a name up as the browser will. It returns nothing where that cannot be known, as behind a proxy.
type Resolver func(ctx context.Context, name string) []netip.Addr

// lookups remembers what names have resolved to.
type lookups struct {
	mu    sync.Mutex
	reach map[string]lookup
}

type lookup struct {
	reach policy.Reach
	at    time.Time
}

// knownReach asks no server. Stale is the name if it should be looked up.
func (g *Guard) knownReach(address string) (reach policy.Reach, stale string) {
	reach, name := policy.ReachOf(address)
	g.lookups.mu.Lock()
	defer g.lookups.mu.Unlock()
	last, known := g.lookups.reach[name]
	if known && time.Since(last.at) < lookupLife {
		name = ""
	}
	return max(reach, last.reach), name
}

func (g *Guard) isPublic(address string) bool {
	reach, _ := g.knownReach(address)
	return reach == policy.Public
}

// reachOf counts a name as local if any of its addresses is.
func (g *Guard) reachOf(ctx context.Context, address string) policy.Reach {
	reach, name := g.knownReach(address)
	if name == "" {
		return reach
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	reach = policy.Public
	for _, ip := range g.resolver(ctx, name) {
		if found := policy.ReachOfIP(ip); found != policy.Public && reach != policy.Private {
			reach = found
		}
	}
	g.lookups.mu.Lock()
	defer g.lookups.mu.Unlock()
	if g.lookups.reach == nil || len(g.lookups.reach) >= maxLookups {
		g.lookups.reach = map[string]lookup{}
	}
	g.lookups.reach[name] = lookup{reach, time.Now()}
	return reach
}

func (r *reading) readPublic(text string) {
	r.metPublic = true
	for _, name := range serverNames.FindAllString(text, -1) {
		if !addresses.MatchString(name) {
			name = "http://" + name
		}
		if len(r.supplied) >= keptMarks {
			return
		}
		r.supplied[policy.HostPort(name)] = true
	}
}

// Trip is a tab or a frame that is about to load an address.
type Trip struct {
	To string
	// From is the page that leads there, or the address that redirects. It is empty for an address that a model gave.
	From string
}

// Going judges whether a trip is to a local server that a public page may have chosen.
func (g *Guard) Going(ctx context.Context, reader string, trip Trip) (all []Concern) {
	server, reach := policy.HostPort(trip.To), g.reachOf(ctx, trip.To)
	led := trip.From != "" && g.reachOf(ctx, trip.From) == policy.Public
	g.with(reader, func(r *reading) {
		switch {
		case reach == policy.NoReach, reach == policy.Public:
		case r.visited[server], g.personVisited(server), server == policy.HostPort(trip.From):
		case led, r.supplied[server], reach == policy.Private && r.metPublic:
			all = []Concern{{To: server}}
		default:
			r.visited[server] = true
		}
	})
	return all
}

// PersonWent notes a visit of the person's own, which allows agents that server if it is a local one.
func (g *Guard) PersonWent(ctx context.Context, jar Jar, address string) {
	if reach := g.reachOf(ctx, address); reach == policy.Private || reach == policy.Loopback {
		g.noteVisit(jar, policy.HostPort(address))
	}
}
