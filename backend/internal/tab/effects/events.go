package effects

import (
	"cmp"
	"regexp"
	"time"

	"github.com/chromedp/cdproto/network"
	"golang.org/x/net/publicsuffix"

	"pillion/backend/internal/base/policy"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/tab/traffic"
)

// RequestStarted reports whether the page keeps making the request by itself.
func (l *Ledger) RequestStarted(r traffic.Request) (repeated bool) {
	if !carriesResult(r) {
		return false
	}
	l.apply(func(now time.Time) {
		if r.Type == network.ResourceTypeDocument {
			l.end(key{kind: Navigation}, false)
		}
		e := &Entry{Began: now, Request: r, origin: r.Origin}
		repeated = l.begin(key{kind: Request, id: r.Number}, e)
		// Adverts and trackers never run out of new addresses, so only the page's own site buys the step more time.
		if step := e.step; step != nil && !step.addresses[r.URL+r.RequestBody] && domainOf(r.URL) == domainOf(r.Visit.URL) {
			step.addresses[r.URL+r.RequestBody], step.news, e.novel = true, now, true
		}
	})
	return repeated
}

func domainOf(address string) string {
	site := policy.Site(address)
	domain, _ := publicsuffix.EffectiveTLDPlusOne(site) // A host without one, such as localhost, stands for itself.
	return cmp.Or(domain, site)
}

// RequestChanged takes in an answer, the first data, or the end. It reports whether an agent has been told of a failure.
func (l *Ledger) RequestChanged(r traffic.Request) (told bool) {
	var lost *Entry
	l.apply(func(time.Time) {
		k, ended := key{kind: Request, id: r.Number}, !r.Ended.IsZero()
		if r.Type == network.ResourceTypeWebSocket {
			k.kind = Message
		}
		e := l.open[k]
		if e == nil {
			return
		}
		e.Request = r
		unanswered := ended && e.Writes() && (r.Status == 0 || e.Kind == Message)
		if e.left != nil && (r.Failed() || unanswered) {
			lost, e.left = new(*e), nil
		}
		// A stream that is merely open is nothing to wait for.
		if ended || e.Kind == Request && r.Streams() {
			l.end(k, r.Failure == "")
		}
	})
	if lost != nil {
		lost.left(*lost)
	}
	return lost != nil
}

var digits = regexp.MustCompile(`\d+`)

// Messaged takes in a message of a socket's.
func (l *Ledger) Messaged(socket traffic.Request, message traffic.Message) {
	l.apply(func(now time.Time) {
		k := key{kind: Message, id: socket.Number}
		waiting := l.open[k]
		if !message.Sent {
			l.end(k, true)
			return
		}
		shape := digits.ReplaceAllString(quote.Head(message.Text, 60), "")
		e := &Entry{Began: now, Request: socket, origin: socket.Origin + shape}
		if l.begin(k, e); e.step == nil && waiting != nil {
			l.open[k] = waiting // A heartbeat must not take the place of a step's message.
		}
	})
}

// NavigationRequested takes in that a frame has asked to navigate.
func (l *Ledger) NavigationRequested() {
	l.apply(func(now time.Time) { l.begin(key{kind: Navigation}, &Entry{Began: now, inInput: true}) })
}

// NavigationEnded takes in that a frame has got a document, or that the tab has stayed on its own.
func (l *Ledger) NavigationEnded() { l.apply(func(time.Time) { l.end(key{kind: Navigation}, false) }) }

// SetTimer is one call of setTimeout, setInterval or requestAnimationFrame.
type SetTimer struct {
	ID    int `json:"id"`
	Delay int `json:"delay"`
	// Origin is the same each time that one callback is scheduled.
	Origin   string `json:"origin"`
	Interval bool   `json:"interval"`
	// InInput is set when a handler of the input made the call. Debounce is set after an edit, or after a clearTimeout there.
	InInput  bool `json:"inInput"`
	Debounce bool `json:"debounce"`
}

// Timers is one report of frontend/page/engine/timers.ts.
type Timers struct {
	Set     []SetTimer `json:"set"`
	Cleared []int      `json:"cleared"`
	// Firing is a timer whose callback runs next. Fired is one whose callback has run, and a frame after it.
	Firing int `json:"firing"`
	Fired  int `json:"fired"`
	// Quiet is set when Fired changed nothing that a reply would show, and Repeats when it will fire again.
	Quiet   bool `json:"quiet"`
	Repeats bool `json:"repeats"`
	// Unseen stands for any number of timers that could not be reported, as when one script sets too many.
	Unseen bool `json:"unseen"`
}

// Timed takes in a report of a document's timers.
func (l *Ledger) Timed(document string, report Timers) {
	l.apply(func(now time.Time) {
		for _, set := range report.Set {
			k, known := key{Timer, document, set.ID}, l.habitOf(set.Origin)
			e := &Entry{
				Began: now, Delay: time.Duration(set.Delay) * time.Millisecond, origin: set.Origin,
				inInput: set.InInput, debounce: set.Debounce,
				// A search may do nothing for two letters and something for three, so a debounce is never idle.
				idle: known.quiet && !known.effective && (known.repeats || !set.Debounce),
			}
			if l.begin(k, e); e.Delay <= oneFrame {
				l.end(k, true)
			}
		}
		for _, id := range report.Cleared {
			l.end(key{Timer, document, id}, false)
		}
		if e := l.end(key{Timer, document, report.Firing}, true); e != nil {
			l.firing[key{Timer, document, report.Firing}] = e
		}
		if k := (key{Timer, document, report.Fired}); l.firing[k] != nil {
			e, known := l.firing[k], l.habitOf(l.firing[k].origin)
			known.quiet, known.effective, known.repeats = true, known.effective || e.started || !report.Quiet, report.Repeats
			delete(l.firing, k)
		}
		if report.Unseen {
			// It never fires, so it is given up after as long as a short timer may take.
			l.begin(key{Timer, document, -1}, &Entry{Began: now})
		}
	})
}
