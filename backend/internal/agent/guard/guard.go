// Package guard limits what a page can make an obedient agent give away. It remembers what each model has read on
// signed-in sites and on public ones, and says when the person should be asked. It asks nobody itself.
package guard

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"pillion/backend/internal/base/policy"
	"pillion/backend/internal/base/quote"
)

const (
	// readingLife outlasts a host that restarts its connection in mid-conversation.
	readingLife = 24 * time.Hour
	maxReadings = 200
	// sentTail is more than a phrase, however it is spaced.
	sentTail = 120
)

// Concern is a reason to ask the person. It is about text if From is set, and otherwise about going to a local server.
type Concern struct {
	// From is the signed-in site on which Text was read, and To is where it would go.
	From, To, Text string
}

// Source is the page on which something was read.
type Source struct {
	Jar Jar
	URL string
}

// Guard is safe for concurrent use. A reader is the name of a connection, since one model is behind all of its agents.
type Guard struct {
	*known
	resolver Resolver
	lookups  lookups

	mu       sync.Mutex
	readings map[string]*reading
}

func (g *Guard) with(reader string, use func(*reading)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.readings[reader] == nil {
		maps.DeleteFunc(g.readings, func(_ string, r *reading) bool { return time.Since(r.lastUsed) > readingLife })
		if len(g.readings) >= maxReadings {
			delete(g.readings, slices.MinFunc(slices.Collect(maps.Keys(g.readings)), func(a, b string) int {
				return g.readings[a].lastUsed.Compare(g.readings[b].lastUsed)
			}))
		}
		g.readings[reader] = &reading{visited: map[string]bool{}, supplied: map[string]bool{}}
	}
	g.readings[reader].lastUsed = time.Now()
	use(g.readings[reader])
}

// signedInParty is empty unless the page's site is signed in.
func (g *Guard) signedInParty(page Source) string {
	if party := policy.Party(page.URL); g.IsSignedIn(page.Jar, party) && policy.Origin(page.URL) != "" {
		return party
	}
	return ""
}

// Read notes a text that reached a model while it was on a page. That may repeat the model's own words, so it only
// accounts for what is new.
func (g *Guard) Read(reader string, page Source, text string) {
	signedIn, public, text := g.signedInParty(page), g.isPublic(page.URL), quote.Head(text, maxText)
	g.with(reader, func(r *reading) {
		for _, address := range addresses.FindAllString(text, -1) {
			if r.leaksInAddress(address, marksIn) == nil {
				r.free.put(linkKey(address), struct{}{})
			}
		}
		if r.learn(signedIn, text); public {
			r.readPublic(text)
		}
	})
}

// Shown notes a page's own text, which its site therefore has already. Echoed is the model's, and may be in it.
func (g *Guard) Shown(reader string, page Source, text, echoed string) {
	if policy.Origin(page.URL) == "" {
		return
	}
	signedIn, ownLinks := g.signedInParty(page), addresses.FindAllString(echoed, -1)
	g.with(reader, func(r *reading) {
		// Pillion does not see the person's visits there, and a tab that they lend is one.
		if page.Jar.Personal {
			r.visited[policy.HostPort(page.URL)] = true
		}
		for _, address := range addresses.FindAllString(text, -1) {
			if !slices.Contains(ownLinks, address) {
				r.free.put(linkKey(address), struct{}{})
			}
		}
		if !r.hasPrivate() {
			return
		}
		own := map[uint64]bool{}
		for one := range marksIn(echoed + " " + r.sent) {
			own[one.hash] = true
		}
		for one := range marksOf(text) {
			if from, isPrivate := r.private.get(one.hash); !isPrivate || own[one.hash] || from == signedIn {
				continue
			} else if signedIn == "" {
				r.free.put(one.hash, struct{}{})
			} else {
				r.free.put(knownTo(signedIn, one.hash), struct{}{})
			}
		}
	})
}

// HasPrivate reports whether a model has read anything on a signed-in site.
func (g *Guard) HasPrivate(reader string) (has bool) {
	g.with(reader, func(r *reading) { has = r.hasPrivate() })
	return has
}

// recipient is the party of an address, with one name for all that have no site, such as about:blank.
func recipient(address string) string { return cmp.Or(policy.Party(address), "about:") }

func concerns(to string, leaks []leak) (all []Concern) {
	for _, one := range leaks {
		all = append(all, Concern{one.from, to, one.text})
	}
	return all
}

// leaving also looks at the addresses in a text, which the site that gets it may load, as a picture in a comment.
func (r *reading) leaving(party, text string) []Concern {
	all := concerns(party, r.leaks(party, text, marksIn))
	if r.hasPrivate() {
		for _, address := range AddressesIn(text) {
			all = append(all, concerns(policy.Party(address), r.leaksInAddress(address, marksIn))...)
		}
	}
	return all
}

// Sending judges a text that a model is about to give to a page.
func (g *Guard) Sending(reader, pageURL, text string) (all []Concern) {
	party := recipient(pageURL)
	g.with(reader, func(r *reading) {
		if all = r.leaving(party, text); all == nil && r.sentTo == party {
			all = concerns(party, r.leaks(party, r.sent+text, marksIn))
		}
	})
	return all
}

// Sent notes a text that may go. What is new in it is the model's own, whichever page shows it later.
func (g *Guard) Sent(reader, pageURL, text string) {
	party := recipient(pageURL)
	g.with(reader, func(r *reading) {
		if r.learn("", quote.Head(text, maxText)); r.sentTo != party {
			r.sent, r.sentTo = "", party
		}
		r.sent += text
		r.sent = r.sent[max(len(r.sent)-sentTail, 0):]
	})
}

// Opening judges the text in an address that a model is about to open. A search may have any words, since no page
// chooses who gets them, but no number, code or e-mail address.
func (g *Guard) Opening(reader, address string, isSearch bool) (all []Concern) {
	party, carried := recipient(address), policy.Carried(address)
	g.with(reader, func(r *reading) {
		if isSearch {
			all = concerns(party, r.leaksInAddress(address, identifiers))
		} else if !r.free.has(linkKey(address)) {
			all = r.leaving(party, carried)
		}
		if all == nil {
			r.learn("", carried)
		}
	})
	return all
}
