package traffic

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/chromedp/cdproto/network"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pillion/backend/internal/base/redact"
)

type object = map[string]any

// Archive writes requests in the HAR 1.2 format, with the fields that Chrome's DevTools adds.
type Archive struct {
	Redactor *redact.Redactor
	// Body returns a response's body, or nil if it is unavailable.
	Body func(Request) []byte
	// Masked counts the secrets that were masked, and Bodiless the responses whose body is left out.
	Masked, Bodiless int
}

// Write returns the file.
func (a *Archive) Write(requests []Request) ([]byte, error) {
	pages, entries := []object{}, []object{}
	ids := map[string]string{}
	for _, r := range requests {
		if ids[r.Visit.Loader] == "" {
			ids[r.Visit.Loader] = fmt.Sprint("page_", len(pages)+1)
			pages = append(pages, object{
				"id": ids[r.Visit.Loader], "title": a.mask(r.Visit.URL), "startedDateTime": stamp(r.Started),
				"pageTimings": object{},
			})
		}
		entry := a.entry(r)
		entry["pageref"] = ids[r.Visit.Loader]
		entries = append(entries, entry)
	}
	log := object{"version": "1.2", "creator": object{"name": "Pillion", "version": ""}, "pages": pages, "entries": entries}
	return json.Marshal(object{"log": log}, json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.WithIndent(" "))
}

func stamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

func (a *Archive) mask(text string) string {
	masked := a.Redactor.Text(text)
	a.Masked += max(0, strings.Count(masked, redact.Mask)-strings.Count(text, redact.Mask))
	return masked
}

func (a *Archive) entry(r Request) object {
	if r.Private {
		r.ResponseHeaders = nil
	}
	t := r.Timing()
	entry := object{
		"startedDateTime": stamp(r.Started), "time": t.Total(), "cache": object{}, "request": a.request(r),
		"response": a.response(r),
		"timings": object{
			"blocked": t.Queued, "dns": t.DNS, "connect": t.Connect, "ssl": t.TLS, "send": t.Send, "wait": t.Wait,
			"receive": t.Receive,
		},
		"_resourceType": strings.ToLower(string(r.Type)),
	}
	if r.Private {
		entry["comment"] = "Made while the person held the tab, so its query, headers and bodies are withheld."
	} else if r.From != "" {
		entry["comment"] = r.From
	}
	var messages []object
	for _, m := range r.Messages {
		messages = append(messages, object{
			"type": map[bool]string{true: "send", false: "receive"}[m.Sent], "opcode": 1, "eventName": m.Event,
			"time": float64(m.Time.UnixMilli()) / 1000, "data": a.mask(m.Text), "eventId": "",
		})
	}
	if r.Type == network.ResourceTypeWebSocket {
		entry["_webSocketMessages"] = messages
	} else if messages != nil {
		entry["_eventSourceMessages"] = messages
	}
	return entry
}

func (a *Archive) request(r Request) object {
	address := AsSent(a.mask(r.URL))
	query := []object{}
	if _, fields, has := strings.Cut(address, "?"); has {
		for field := range strings.SplitSeq(fields, "&") {
			name, value, _ := strings.Cut(field, "=")
			query = append(query, object{"name": unescaped(name), "value": unescaped(value)})
		}
	}
	request := object{
		"method": r.Method, "url": address, "httpVersion": r.Protocol, "headers": a.headers(r.RequestHeaders),
		"queryString": query, "cookies": []object{}, "headersSize": -1, "bodySize": len(r.RequestBody),
	}
	if r.RequestBody != "" && utf8.ValidString(r.RequestBody) {
		request["postData"] = object{"mimeType": Header(r.RequestHeaders, "Content-Type"), "text": a.mask(r.RequestBody)}
	}
	return request
}

func unescaped(text string) string {
	plain, _ := url.QueryUnescape(text)
	return cmp.Or(plain, text)
}

func (a *Archive) response(r Request) object {
	content := object{"size": 0, "mimeType": cmp.Or(r.MimeType, "x-unknown")}
	if redirect := r.Status/100 == 3 && r.Status != 304; r.Status != 0 && r.Status != 204 && !redirect && !r.CarriesMessages() {
		var body []byte
		if !r.Private && !r.Ended.IsZero() {
			body = a.Body(r)
		}
		// Only text can be searched for secrets.
		if content["size"] = len(body); body != nil && utf8.Valid(body) {
			content["text"] = a.mask(string(body))
		} else {
			a.Bodiless++
		}
	}
	response := object{
		"status": r.Status, "statusText": r.StatusText, "httpVersion": r.Protocol,
		"headers": a.headers(r.ResponseHeaders), "cookies": []object{},
		"content": content, "redirectURL": a.Redactor.Text(Header(r.ResponseHeaders, "Location")), "headersSize": -1,
		"bodySize": -1, "_transferSize": r.Size,
	}
	if r.Failure != "" {
		response["_error"] = strings.TrimSpace(r.Failure + " " + a.mask(r.Reason))
	}
	return response
}

func (a *Archive) headers(headers network.Headers) []object {
	list := []object{}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		// Chromium joins a repeated header with line breaks.
		for value := range strings.SplitSeq(fmt.Sprint(headers[name]), "\n") {
			masked := a.Redactor.Header(name, value)
			if masked != value {
				a.Masked++
			}
			list = append(list, object{"name": name, "value": masked})
		}
	}
	return list
}
