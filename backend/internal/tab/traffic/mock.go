package traffic

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"pillion/backend/internal/chrome/cdp"
)

// Mock answers, delays or fails the requests that it matches.
type Mock struct {
	// URL is a pattern in which * matches anything. It may start at the path, and may leave the query out.
	URL string `json:"url"`
	// Method is empty for any.
	Method string `json:"method,omitzero"`
	// Status is 0 for a mock that gives no answer of its own.
	Status  int               `json:"status,omitzero"`
	Headers map[string]string `json:"headers,omitzero"`
	Body    string            `json:"body,omitzero"`
	DelayMs int               `json:"delayMs,omitzero"`
	Fail    bool              `json:"fail,omitzero"`
}

// Subject is what the mock matches. A tab has one mock for each.
func (m Mock) Subject() string { return strings.TrimSpace(m.Method + " " + m.URL) }

func (m Mock) String() string {
	var effects []string
	if m.DelayMs > 0 {
		effects = append(effects, fmt.Sprintf("+%d ms", m.DelayMs))
	}
	if m.Fail {
		effects = append(effects, "net::ERR_FAILED")
	} else if m.Status != 0 {
		effects = append(effects, fmt.Sprint(m.Status))
	}
	return m.Subject() + " → " + strings.Join(effects, ", ")
}

// Pattern is what the browser must intercept for this mock, which may be more than it matches.
func (m Mock) Pattern() string {
	return "*" + strings.NewReplacer(`\`, `\\`, "?", `\?`).Replace(m.URL) + "*"
}

// Matches reports whether a request is for this mock. A CORS preflight counts as the request that it asks about.
func (m Mock) Matches(request *network.Request) bool {
	method := cmp.Or(preflightFor(request), request.Method)
	start := `^`
	if strings.HasPrefix(m.URL, "/") {
		start = `^\w+://[^/]+`
	} else if !strings.Contains(m.URL, "://") {
		start = `^(.*/)?`
	}
	pattern := start + strings.ReplaceAll(regexp.QuoteMeta(m.URL), `\*`, ".*") + `(\?.*)?$`
	matches, _ := regexp.MatchString(pattern, request.URL) // Only invalid UTF-8 fails, which no address has.
	return matches && (m.Method == "" || m.Method == method)
}

// IsPreflight reports whether the browser only asks if another request may be sent.
func IsPreflight(request *network.Request) bool { return preflightFor(request) != "" }

func preflightFor(request *network.Request) string {
	if request.Method != http.MethodOptions {
		return ""
	}
	return Header(request.Headers, "Access-Control-Request-Method")
}

// Header returns a header's value, however its name is spelled.
func Header(headers network.Headers, name string) string {
	for given, value := range headers {
		if strings.EqualFold(given, name) {
			return fmt.Sprint(value)
		}
	}
	return ""
}

// Answer ends a paused request as the mock says. It is false for a mock that only delays.
func (m Mock) Answer(s *cdp.Session, paused fetch.EventRequestPaused) (answered bool) {
	fail := func(error) {
		cdp.Send(s, fetch.FailRequest, fetch.FailRequestParams{
			RequestID: paused.RequestID, ErrorReason: network.ErrorReasonFailed,
		})
	}
	preflight := IsPreflight(paused.Request)
	switch {
	case m.Fail && !preflight:
		fail(nil)
		return true
	case !m.Fail && m.Status == 0:
		return false
	}
	headers := map[string]string{"Cache-Control": "no-cache"}
	// A page may read a mocked answer from any origin, unless the mock sets its own CORS headers.
	if origin := Header(paused.Request.Headers, "Origin"); origin != "" {
		headers["Access-Control-Allow-Origin"], headers["Access-Control-Allow-Credentials"] = origin, "true"
		headers["Access-Control-Expose-Headers"] = strings.Join(slices.Sorted(maps.Keys(m.Headers)), ", ")
	}
	params := fetch.FulfillRequestParams{RequestID: paused.RequestID, ResponseCode: http.StatusNoContent}
	if preflight {
		headers["Access-Control-Allow-Methods"], headers["Access-Control-Max-Age"] = preflightFor(paused.Request), "0"
		headers["Access-Control-Allow-Headers"] = Header(paused.Request.Headers, "Access-Control-Request-Headers")
	} else {
		maps.Copy(headers, m.Headers)
		params.ResponseCode, params.Body = int64(m.Status), []byte(m.Body)
	}
	// Chromium refuses a status for which it has no reason phrase.
	params.ResponsePhrase = cmp.Or(http.StatusText(int(params.ResponseCode)), "Mocked")
	for name, value := range headers {
		if value != "" {
			params.ResponseHeaders = append(params.ResponseHeaders, &fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	cdp.Tell(s, fetch.FulfillRequest, params, fail)
	return true
}

// AsSent writes a pattern as the browser writes addresses, with spaces and all that is not ASCII escaped.
func AsSent(pattern string) string {
	var sent strings.Builder
	for _, b := range []byte(pattern) {
		if b <= ' ' || b == '"' || b > '~' {
			fmt.Fprintf(&sent, "%%%02X", b)
		} else {
			sent.WriteByte(b)
		}
	}
	return sent.String()
}
