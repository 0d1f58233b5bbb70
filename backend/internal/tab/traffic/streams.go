package traffic

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/chrome/cdp"
)

const (
	maxMessages    = 30
	maxMessageText = 2000
	eventStream    = "text/event-stream"
)

// Message is one message of a WebSocket or an event stream.
type Message struct {
	Time time.Time
	// Sent is set for one from the page.
	Sent bool
	// Event is the name of a server-sent event.
	Event string
	Text  string
}

// The generated type assumes that every payload is base64.
type socketFrame struct {
	RequestID network.RequestID `json:"requestId"`
	Response  struct {
		Opcode  int    `json:"opcode"`
		Payload string `json:"payloadData"`
	} `json:"response"`
}

func (r Listener) listenToStreams(s *cdp.Session) {
	cdp.On(s, network.WebSocketCreated, func(e network.EventWebSocketCreated) {
		request := r.newRequest(s, e.RequestID, &network.Request{Method: http.MethodGet, URL: e.URL}, e.Initiator)
		request.Type, request.Loader = network.ResourceTypeWebSocket, r.Log.Visit().Loader
		r.Log.start(request)
	})
	cdp.On(s, network.WebSocketHandshakeResponseReceived, func(e network.EventWebSocketHandshakeResponseReceived) {
		r.Log.change(e.RequestID, func(request *Request) {
			request.Status, request.StatusText, request.Answered = int(e.Response.Status), e.Response.StatusText, time.Now()
			if !request.Private {
				request.RequestHeaders, request.ResponseHeaders = e.Response.RequestHeaders, e.Response.Headers
			}
		})
	})
	cdp.On(s, network.WebSocketFrameError, func(e network.EventWebSocketFrameError) {
		r.end(e.RequestID, func(request *Request) {
			request.Failure, request.Reason = "failed", quote.Cut(quote.Squeeze(e.ErrorMessage), 200)
		})
	})
	cdp.On(s, network.WebSocketClosed, func(e network.EventWebSocketClosed) { r.end(e.RequestID, func(*Request) {}) })
	for method, sent := range map[string]bool{"Network.webSocketFrameSent": true, "Network.webSocketFrameReceived": false} {
		cdp.On(s, cdp.Event[socketFrame]{Method: method}, func(e socketFrame) {
			text := e.Response.Payload
			if e.Response.Opcode != 1 {
				text = fmt.Sprintf("(%d bytes of binary data)", len(strings.TrimRight(text, "="))*3/4)
			}
			if socket := r.addMessage(e.RequestID, Message{Sent: sent, Text: text}); socket != nil {
				r.Effects.Messaged(*socket, Message{Sent: sent, Text: text})
			}
		})
	}
	cdp.On(s, network.EventSourceMessageReceived, func(e network.EventEventSourceMessageReceived) {
		r.addMessage(e.RequestID, Message{Event: e.EventName, Text: e.Data})
	})
}

func (r Listener) addMessage(id network.RequestID, message Message) *Request {
	private := r.Private()
	return r.Log.change(id, func(request *Request) {
		if request.MessageCount++; private || request.Private {
			return
		}
		message.Time, message.Event, message.Text = time.Now(), quote.Cut(message.Event, 100), quote.Cut(message.Text,
			maxMessageText)
		// Readers have copies of the slice, so its entries are never overwritten.
		request.Messages = append(request.Messages[max(0, len(request.Messages)-maxMessages+1):], message)
	})
}

// followEvents asks for the data of an event stream that is read with fetch, whose messages Chromium does not report.
func (r Listener) followEvents(s *cdp.Session, id network.RequestID) {
	cdp.Then(s, network.StreamResourceContent, network.StreamResourceContentParams{RequestID: id},
		func(result network.StreamResourceContentResult) { r.onData(id, result.BufferedData) })
}

func (r Listener) onData(id network.RequestID, data []byte) {
	var blocks []string
	first := false
	read := r.Log.change(id, func(request *Request) {
		if first, request.Read = !request.Read, true; len(data) > 0 {
			blocks = strings.Split(request.unfinished+strings.ReplaceAll(string(data), "\r", ""), "\n\n")
			last := blocks[len(blocks)-1]
			// Keep a long event's start, which is shown, and its end, which may be half of the blank line that ends it.
			if len(last) > 8*maxMessageText {
				last = last[:4*maxMessageText] + last[len(last)-1:]
			}
			blocks, request.unfinished = blocks[:len(blocks)-1], last
		}
	})
	if first {
		r.Effects.RequestChanged(*read)
	}
	for _, block := range blocks {
		if message, isEvent := parseEvent(block); isEvent {
			r.addMessage(id, message)
		}
	}
}

func parseEvent(block string) (message Message, isEvent bool) {
	var data []string
	for line := range strings.SplitSeq(block, "\n") {
		switch field, value, _ := strings.Cut(line, ":"); field {
		case "event":
			message.Event = strings.TrimSpace(value)
		case "data":
			data = append(data, strings.TrimPrefix(value, " "))
		}
	}
	message.Text = strings.Join(data, "\n")
	return message, data != nil
}
