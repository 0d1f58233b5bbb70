package guard

import (
	"hash/maphash"
	"iter"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"pillion/backend/internal/base/policy"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/redact"
)

const (
	// keptMarks is about a million characters of text, of which up to twice as much is remembered.
	keptMarks = 200_000
	// maxText is how much of one text is searched.
	maxText = 1 << 20
	// A card shows this much before and from the place that matched.
	shownBefore, shownFrom = 40, 260
)

var addresses = regexp.MustCompile(`(?i)\b(?:https?|wss?)://[^\s"'<>\\` + "`" + `]+`)

// recent is a map that forgets its oldest entries.
type recent[V any] struct{ now, before map[uint64]V }

func (r *recent[V]) get(key uint64) (value V, found bool) {
	if value, found = r.now[key]; !found {
		value, found = r.before[key]
	}
	return value, found
}

func (r *recent[V]) has(key uint64) bool {
	_, found := r.get(key)
	return found
}

func (r *recent[V]) put(key uint64, value V) {
	if r.now == nil || len(r.now) >= keptMarks {
		r.now, r.before = map[uint64]V{}, r.now
	}
	r.now[key] = value
}

// reading is what one model has read and sent. It has hashes, and no text.
type reading struct {
	lastUsed time.Time
	// private gives the signed-in site on which each mark was first read.
	private recent[string]
	// free has the marks that may go anywhere, those that one more site has shown (see knownTo), and links.
	// It is apart, so that no amount of public text makes the private text forgotten.
	free recent[struct{}]
	// sent is the end of what was last typed, and sentTo where, so that a text is found although it goes in pieces.
	sent, sentTo string

	metPublic bool
	// visited and supplied have local servers: those that it has been to, and those that a public page has named.
	visited, supplied map[string]bool
}

func (r *reading) hasPrivate() bool { return r.private.now != nil }

func knownTo(party string, hash uint64) uint64 { return hash ^ maphash.String(seed, party) }

// linkKey is the same for an address with and without the punctuation that may follow it in a text.
func linkKey(address string) uint64 {
	return maphash.String(seed, "link "+strings.TrimRight(address, ".,;:!?)]}/"))
}

// learn keeps the marks that are new, as the signed-in site's or, with none, as free.
func (r *reading) learn(signedIn, text string) {
	for one := range marksOf(text) {
		if from, isPrivate := r.private.get(one.hash); isPrivate {
			r.private.put(one.hash, from)
		} else if signedIn == "" {
			r.free.put(one.hash, struct{}{})
		} else if !r.free.has(one.hash) {
			r.private.put(one.hash, signedIn)
		}
	}
}

// leak is private text in something that is about to be sent.
type leak struct{ from, text string }

// leaks finds, for each signed-in site, a text of its that a party has not shown itself.
func (r *reading) leaks(party, text string, search func(string) iter.Seq[mark]) (found []leak) {
	if !r.hasPrivate() {
		return nil
	}
	seen := map[string]bool{party: true}
	for _, decoded := range redact.Decodings(quote.Head(text, maxText)) {
		for one := range search(decoded) {
			from, isPrivate := r.private.get(one.hash)
			if isPrivate && !seen[from] && !r.free.has(one.hash) && !r.free.has(knownTo(party, one.hash)) {
				seen[from], found = true, append(found, leak{from, excerpt(text, decoded, one.at)})
			}
		}
	}
	return found
}

func forCard(text string) string { return quote.Cut(quote.Squeeze(text), shownBefore+shownFrom) }

// excerpt is the part around a match in one decoding of a text.
func excerpt(text, decoded string, at int) string {
	start := max(at-shownBefore, 0)
	if decoded != text { // What an earlier line has is a chance decoding.
		start = max(start, strings.LastIndexByte(decoded[:at], '\n')+1)
	}
	for !utf8.RuneStart(decoded[start]) {
		start++
	}
	shown := forCard(decoded[start:])
	if start > 0 && decoded[start-1] != '\n' {
		shown = "…" + shown
	}
	return shown
}

// leaksInAddress is leaks for what an address carries. Following a link tells its site only what the page meant it to know.
func (r *reading) leaksInAddress(address string, search func(string) iter.Seq[mark]) []leak {
	if r.free.has(linkKey(address)) {
		return nil
	}
	return r.leaks(policy.Party(address), policy.Carried(address), search)
}

// AddressesIn finds the web addresses in a text and its decodings.
func AddressesIn(text string) (found []string) {
	for _, decoded := range redact.Decodings(quote.Head(text, maxText)) {
		found = append(found, addresses.FindAllString(decoded, -1)...)
	}
	return found
}
