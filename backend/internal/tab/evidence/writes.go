package evidence

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/network"

	"pillion/backend/internal/base/policy"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/tab/effects"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/traffic"
)

// largestRefusal is the longest answer that is searched for an error.
const largestRefusal = 64 << 10

// Write is a request that may have changed something on a server.
type Write struct {
	Method, URL string
	// Own is set for a form, and for a request to the page's own site. API is set for an answer in JSON.
	Own, API bool
	// OnArrival is set when it was sent by a document that the step has only led to.
	OnArrival bool
	// Reads is set when it looks like a search. That is only a guess, so its answer is still awaited.
	Reads bool
	// Open is set until it is answered, and Lost if it ended without an answer.
	Open, Lost bool
	// Redirected is how many sites tell a form that they took from one that they show again.
	Redirected bool
	// Refusal is the answer, if that says no.
	Refusal string
}

func (w Write) String() string { return w.Method + " " + quote.Cut(w.URL, 200) }

// Taken reports whether the server has answered, and not with a refusal.
func (w Write) Taken() bool { return !w.Open && !w.Lost && w.Refusal == "" }

// Wrote reports whether the step has sent any write so far.
func (w *Witness) Wrote() bool {
	requests, _ := w.page.Requests().After(w.requests)
	return slices.ContainsFunc(requests, isWrite)
}

func isWrite(r traffic.Request) bool {
	carries := r.Type == network.ResourceTypeDocument || r.ByScript()
	return effects.Entry{Kind: effects.Request, Request: r}.Writes() && carries && !r.Recurring
}

var graphQLQuery = regexp.MustCompile(`"query"\s*:\s*"(\s|\\n)*(query\b|\{)`)

func looksLikeRead(r traffic.Request) bool {
	path, _, _ := strings.Cut(r.URL, "?")
	return r.Method == http.MethodPost && (strings.HasSuffix(path, "/search") ||
		graphQLQuery.MatchString(r.RequestBody) && !strings.Contains(r.RequestBody, "mutation"))
}

func (w *Witness) readRequests(ctx context.Context, e *Evidence) {
	requests, _ := w.page.Requests().After(w.requests)
	loaded := map[string]bool{}
	for _, r := range requests {
		if r.Type == network.ResourceTypeDocument {
			loaded[r.Loader] = true
		}
		own := r.Type == network.ResourceTypeDocument || w.isOwn(r.URL)
		if !isWrite(r) {
			// Pages often read what does not exist, so only a server's error counts.
			if own && r.ByScript() && !r.Recurring && r.Status >= http.StatusInternalServerError {
				e.Failed = fmt.Sprintf("%s %s (%s)", r.Method, quote.Cut(r.URL, 200), r.Result())
			}
			continue
		}
		ended := !r.Ended.IsZero()
		write := Write{
			Method: r.Method, URL: r.URL, Own: own, API: strings.Contains(r.MimeType, "json"),
			OnArrival: r.ByScript() && loaded[r.Loader],
			Open:      r.Status == 0 && !ended, Lost: r.Status == 0 && ended, Redirected: r.Status/100 == 3,
		}
		write.Reads = r.ByScript() && looksLikeRead(r)
		if r.Status >= http.StatusBadRequest {
			write.Refusal = r.Result()
		} else if write.API && ended && r.Size <= largestRefusal {
			write.Refusal = w.refusalOf(ctx, r)
		}
		e.Writes = append(e.Writes, write)
	}
	e.Messaged = slices.ContainsFunc(w.page.Requests().Running(), func(socket traffic.Request) bool {
		return slices.ContainsFunc(socket.Messages, func(m traffic.Message) bool { return m.Sent && m.Time.After(w.began) })
	})
}

// isOwn reports whether an address is on the site of the page, or of the frame that the step acts in.
func (w *Witness) isOwn(address string) bool {
	site := policy.Site(address)
	return site == policy.Site(w.address) ||
		slices.ContainsFunc(w.documents, func(d *page.Document) bool { return policy.Site(d.URL) == site })
}

func (w *Witness) refusalOf(ctx context.Context, r traffic.Request) string {
	if _, known := w.refusals[r.Number]; !known && w.page.State().Blocked() == nil {
		ctx, cancel := context.WithTimeout(ctx, readLimit)
		defer cancel()
		body, _ := r.Body(ctx) // One that the browser has dropped says nothing.
		w.refusals[r.Number] = refusalIn(body)
	}
	return w.refusals[r.Number]
}

// refusalIn finds the error that GraphQL and many other APIs send with the status 200.
func refusalIn(body []byte) string {
	var answer map[string]json.RawMessage
	if json.Unmarshal(body, &answer) != nil {
		return ""
	}
	for _, name := range []string{"errors", "error"} {
		if value := string(answer[name]); !slices.Contains([]string{"", "null", "false", "0", `""`, `"0"`, "[]", "{}"}, value) {
			return quote.OneLine(quote.Cut(name+": "+value, 200))
		}
	}
	for _, name := range []string{"ok", "success"} {
		if string(answer[name]) == "false" {
			return name + ": false"
		}
	}
	return ""
}
