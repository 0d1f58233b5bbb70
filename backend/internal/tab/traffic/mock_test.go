package traffic

import (
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/stretchr/testify/assert"
)

func TestWhatAMockMatches(t *testing.T) {
	const address = "https://shop.test:8080/api/caf%C3%A9/orders?page=2"
	for pattern, matches := range map[string]bool{
		address: true, "*": true, "/api/*": true, "/api/café/orders": true, "orders": true, "**/orders": true, "shop.test:8080/*": true, "*page=2": true,
		"/orders": false, "ders": false, "/api": false, "/api/*/orders?page=3": false, "http://shop.test:8080/*": false, "/api/caf./orders": false,
	} {
		assert.Equal(t, matches, Mock{URL: AsSent(pattern)}.Matches(&network.Request{Method: "GET", URL: address}), pattern)
	}
}

func TestAPreflightCountsAsTheRequestThatItAsksAbout(t *testing.T) {
	preflight := &network.Request{Method: "OPTIONS", URL: "https://shop.test/a", Headers: network.Headers{"access-control-request-method": "PUT"}}
	assert.True(t, Mock{URL: "/a", Method: "PUT"}.Matches(preflight))
	assert.False(t, Mock{URL: "/a", Method: "GET"}.Matches(preflight))
}
