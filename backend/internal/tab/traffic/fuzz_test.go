package traffic

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/stretchr/testify/require"

	"pillion/backend/internal/base/redact"
)

func FuzzMockPattern(f *testing.F) {
	f.Add("/api/*/cart?a=[1]", "安 x")
	f.Fuzz(func(t *testing.T, path, filler string) {
		mock := Mock{URL: AsSent("/" + path)}
		address := "https://shop.test" + strings.ReplaceAll(mock.URL, "*", AsSent(filler))
		require.True(t, mock.Matches(&network.Request{URL: address, Method: "GET"}))
	})
}

func FuzzEventsInAHAR(f *testing.F) {
	f.Add("?a=%zz&password=hunter22", "event: price\ndata: 1\ndata:2\n: comment")
	f.Fuzz(func(t *testing.T, query, block string) {
		message, _ := parseEvent(block)
		archive := Archive{Redactor: &redact.Redactor{}, Body: func(Request) []byte { return []byte(block) }}
		file, err := archive.Write([]Request{{
			URL: "https://shop.test/" + query, Status: 200, RequestBody: block, RequestHeaders: network.Headers{query: block}, Messages: []Message{message},
		}})
		require.NoError(t, err)
		require.True(t, json.Valid(file))
	})
}
