package tools

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/chromedp/cdproto/network"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/formats/stack"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/traffic"
)

const (
	bodyTimeout = 5 * time.Second
	// listedMessages is how many of a stream's messages come with its line in the list.
	listedMessages = 3
)

type networkArgs struct {
	Filter string `json:"filter" doc:"Words that a request's line must hold, or \"failed\""`
	ID     string `json:"id" doc:"One request's timing, initiator, headers, body or messages"`
	Stretch
	Common
}

var networkTool = define("browser_network", reads,
	"List the tab's requests, WebSockets and event streams, or show one.", listRequests)

func listRequests(c *call, args networkArgs) error {
	if err := useHistory(c); err != nil {
		return err
	}
	places, done := c.places()
	defer done()
	if args.ID != "" {
		return showRequest(c, places, args.ID)
	}
	c.reply.say(c.inForce(c.Tab, page.Alteration.OfRequests))
	cursor := cursorOf(c, args.Since, c.Page.Requests().Last())
	requests, lost := c.Page.Requests().After(cursor)
	found := listing{
		Stretch: args.Stretch, what: "requests", lost: lost, next: cursor + lost + len(requests), searched: args.Filter != "",
	}
	for _, request := range requests {
		if args.Current && !c.isPresent(request.Visit) || !passesFilter(c, request, args.Filter) {
			continue
		}
		row := requestRow(c, request, 200)
		if request.Failed() && len(request.Initiator) > 0 {
			row += " by " + places.name(stack.Own(places.sources(request.Visit, request.Initiator)))
		}
		for _, message := range request.Messages[max(0, len(request.Messages)-listedMessages):] {
			row += "\n" + messageRow(c, message, 160)
		}
		found.rows = append(found.rows, logRow{request.Number, request.Visit, row})
	}
	found.list(c)
	return nil
}

func passesFilter(c *call, request traffic.Request, filter string) bool {
	searched := strings.ToLower(requestRow(c, request, maxEntryText))
	if request.Failed() || request.Failure != "" && request.Status == 0 {
		searched += " failed errors"
	}
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(filter)), func(word string) bool {
		return !strings.Contains(searched, word)
	})
}

func requestRow(c *call, r traffic.Request, addressLimit int) string {
	row := fmt.Sprintf("r%d %s %s %s %s", r.Number, r.Method, quote.Cut(c.Redactor.Text(r.URL), addressLimit),
		r.Result(), strings.ToLower(string(r.Type)))
	switch {
	case r.CarriesMessages() && r.Ended.IsZero():
		row += fmt.Sprintf(" open, %d messages", r.MessageCount)
	case r.CarriesMessages():
		row += fmt.Sprintf(" closed, %d messages", r.MessageCount)
	case !r.Ended.IsZero():
		row += fmt.Sprintf(" %d B %d ms", r.Size, r.Ended.Sub(r.Started).Milliseconds())
	}
	if r.From != "" {
		row += " (" + r.From + ")"
	}
	return row
}

func messageRow(c *call, message traffic.Message, limit int) string {
	row := "  received "
	if message.Sent {
		row = "  sent "
	}
	if message.Event != "" && message.Event != "message" {
		row += plain(message.Event) + " "
	}
	return row + quote.Text(quote.Cut(c.Redactor.Text(message.Text), limit))
}

func timingRow(t traffic.Timing) string {
	var phases []string
	for _, phase := range []struct {
		name string
		ms   float64
	}{{"queued", t.Queued}, {"DNS", t.DNS}, {
		"connect", t.Connect - t.TLS,
	}, {"TLS", t.TLS}, {"send", t.Send}, {"wait", t.Wait}, {"receive", t.Receive}} {
		if phase.ms >= 0.5 || phase.name == "wait" {
			phases = append(phases, fmt.Sprintf("%s %.0f", phase.name, phase.ms))
		}
	}
	return "timing in ms: " + strings.Join(phases, ", ")
}

// sayMessages gives a stream's latest messages, as many as fit.
func sayMessages(c *call, request traffic.Request) {
	var rows []string
	room := c.reply.room() - 100
	for _, message := range slices.Backward(request.Messages) {
		row := messageRow(c, message, maxEntryText)
		if room -= quote.Length(row) + 1; room < 0 {
			break
		}
		rows = append(rows, row)
	}
	slices.Reverse(rows)
	c.reply.sayf("the latest %d of %d messages:", len(rows), request.MessageCount)
	c.reply.say(rows...)
}

func showRequest(c *call, places places, id string) error {
	number, _ := strconv.Atoi(strings.Trim(id, "[]r "))
	requests, _ := c.Page.Requests().After(max(number-1, 0))
	if len(requests) == 0 || requests[0].Number != number {
		return fault.Invalid("This tab has no request %q, or no longer keeps it. List them without id.", id)
	}
	request := requests[0]
	c.reply.say(requestRow(c, request, maxEntryText))
	if request.Private {
		c.reply.say("It was made while the person held the tab, so its query, headers and bodies are withheld.")
		return nil
	}
	if !request.Answered.IsZero() || !request.Ended.IsZero() {
		c.reply.say(timingRow(request.Timing()))
	}
	if len(request.Initiator) > 0 {
		c.reply.say("started by " + places.stack(places.sources(request.Visit, request.Initiator)))
	}
	sayHeaders(c, "request headers:", request.RequestHeaders)
	if request.RequestBody != "" {
		c.reply.say("request body: " + bodyText(c, []byte(request.RequestBody), c.reply.limit/4))
	}
	sayHeaders(c, "response headers:", request.ResponseHeaders)
	if request.CarriesMessages() {
		sayMessages(c, request)
		return nil
	}
	if request.Ended.IsZero() {
		c.reply.say("response body: not complete yet")
		return nil
	}
	ctx, cancel := context.WithTimeout(c.Ctx, bodyTimeout)
	defer cancel()
	body, err := request.Body(ctx)
	if err != nil {
		c.reply.say("response body: the browser does not hold it")
		return context.Cause(c.Ctx)
	}
	c.reply.say("response body: " + bodyText(c, body, c.reply.room()-100))
	return nil
}

func sayHeaders(c *call, title string, headers network.Headers) {
	c.reply.say(title)
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		value := c.Redactor.Header(name, fmt.Sprint(headers[name]))
		if value != redact.Mask {
			value = quote.Text(quote.Cut(value, 300))
		}
		c.reply.sayf("  %s: %s", name, value)
	}
}

// bodyText quotes as much of a body as fits in limit.
func bodyText(c *call, body []byte, limit int) string {
	if !utf8.Valid(body) {
		return fmt.Sprintf("%d bytes that are not text", len(body))
	}
	text := c.Redactor.Text(quote.Head(string(body), 2*maxLimit))
	shown := quote.Head(text, limit)
	for quote.Length(quote.Text(shown)) > limit && shown != "" {
		shown = quote.Head(shown, quote.Length(shown)*9/10)
	}
	if len(shown) < len(text) {
		return fmt.Sprintf("%s… (cut; %d bytes in all)", quote.Text(shown), len(body))
	}
	return quote.Text(shown)
}
