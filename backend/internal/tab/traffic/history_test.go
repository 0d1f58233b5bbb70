package traffic

import (
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pillion/backend/internal/base/redact"
)

func TestEventsAreReadAcrossChunksAndNotWhileThePersonHoldsTheTab(t *testing.T) {
	held := false
	r := Listener{Log: &Log{}, Effects: unfollowed{}, Private: func() bool { return held }}
	r.Log.start(Request{id: "1"})
	stream := ": hello\r\n\r\nevent: price\r\ndata: 安\r\ndata: two\r\n\r\ndata: " + strings.Repeat("x", 10*maxMessageText) + "\n\n"
	for i := range len(stream) {
		r.onData("1", []byte(stream[i:i+1]))
	}
	held = true
	r.onData("1", []byte("data: typed\n\n"))
	requests, _ := r.Log.After(0)
	require.Len(t, requests[0].Messages, 2)
	assert.Equal(t, 3, requests[0].MessageCount)
	assert.Equal(t, []string{"price", "安\ntwo"}, []string{requests[0].Messages[0].Event, requests[0].Messages[0].Text})
}

func TestAnErrorStatusIsToldOnceAndBeforeItsBodyEnds(t *testing.T) {
	told := 0
	r := Listener{Log: &Log{}, Effects: unfollowed{}, Answered: func(string, int) {}, WentWrong: func(Request) { told++ }}
	r.Log.start(Request{id: "1"})
	r.onResponse("1", &network.Response{Status: 500})
	assert.Equal(t, 1, told)
	r.end("1", func(*Request) {})
	assert.Equal(t, 1, told)
}

func TestThePhasesOfARequestAddUp(t *testing.T) {
	phases := &network.ResourceTiming{
		RequestTime: 10.25, DNSStart: 1, DNSEnd: 11, ConnectStart: 11, ConnectEnd: 41, SslStart: 21, SslEnd: 41, SendStart: 42, SendEnd: 43, ReceiveHeadersEnd: 143,
	}
	timing := timingOf(phases, 10, 10.5)
	assert.Equal(t, Timing{Queued: 252, DNS: 10, Connect: 30, TLS: 20, Send: 1, Wait: 100, Receive: 107}, timing)
	assert.EqualValues(t, 500, timing.Total())
}

func TestAnArchiveHasNothingOfWhatThePersonDid(t *testing.T) {
	archive := Archive{Redactor: &redact.Redactor{}, Body: func(Request) []byte { return []byte("balance 12") }}
	file, err := archive.Write([]Request{{
		Method: "GET", URL: "https://bank.test/me", Status: 200, Ended: time.Now(), Private: true, ResponseHeaders: network.Headers{"X-User": "ann"},
	}})
	require.NoError(t, err)
	assert.Contains(t, string(file), "https://bank.test/me")
	assert.NotRegexp(t, "balance|X-User", string(file))
}

type unfollowed struct{}

func (unfollowed) RequestStarted(Request) bool { return false }
func (unfollowed) RequestChanged(Request) bool { return false }
func (unfollowed) Messaged(Request, Message)   {}
