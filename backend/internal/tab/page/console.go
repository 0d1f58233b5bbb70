package page

import (
	"regexp"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	cdplog "github.com/chromedp/cdproto/log"

	"pillion/backend/internal/base/history"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/formats/stack"
	"pillion/backend/internal/tab/traffic"
)

const (
	maxConsoleText = 4000
	maxProblemText = 300
	maxURL         = 2000
	// uncaughtPrefix starts the console messages that frontend/page/errors writes.
	uncaughtPrefix = "Uncaught "
)

// Console listens to the console of a tab's frames and workers.
type Console struct {
	page *Page
	// replayed counts this document's messages that an earlier session already received. It is guarded by page.mu.
	replayed map[uint64]int
}

// ConsoleEntry is one console message or uncaught error.
type ConsoleEntry struct {
	Number int
	// Level is log, debug, info, warning or error.
	Level string
	Text  string
	URL   string
	Line  int64
	// Stack is where the error was thrown, or else where the message was written. It may be empty.
	Stack []stack.Frame
	// Worker is set for a worker's message.
	Worker bool
	Visit  history.Visit

	// thrown is set when Stack is an error's own.
	thrown bool
	flat   logged
}

type consoleMessage struct {
	Message struct {
		Level  string `json:"level"`
		Text   string `json:"text"`
		URL    string `json:"url"`
		Line   int64  `json:"line"`
		Column int    `json:"column"`
	} `json:"message"`
}

// The Console domain is deprecated and so not generated, but unlike Runtime no site can detect it.
var (
	consoleEnable       = cdp.Command[cdp.Empty, cdp.Empty]{Method: "Console.enable"}
	consoleMessageAdded = cdp.Event[consoleMessage]{Method: "Console.messageAdded"}
)

// flatError matches an Error that was logged, of which the Console domain gives no stack.
var flatError = regexp.MustCompile(`(Error|Exception): `)

func (m consoleMessage) entry() ConsoleEntry {
	entry := ConsoleEntry{Level: m.Message.Level, Text: m.Message.Text, URL: m.Message.URL, Line: m.Message.Line}
	if entry.URL != "" {
		entry.Stack = []stack.Frame{{URL: quote.Cut(entry.URL, maxURL), Line: int(entry.Line), Column: m.Message.Column}}
	}
	entry.takeStack(entry.Text)
	return entry
}

// takeStack sets an error entry's Stack from the trace at the end of text, and strips that trace from its Text.
func (e *ConsoleEntry) takeStack(text string) {
	if e.Level != "error" {
		return
	}
	message, frames := stack.Split(text)
	if text == e.Text {
		e.Text = message
	}
	if frames != nil {
		e.Stack, e.thrown = frames, true
	}
}

// enter starts the visit that later console entries and requests belong to.
func (p *Page) enter(frame *proto.Frame) {
	if frame.ParentID != "" {
		return
	}
	address := addressOf(frame)
	if p.tab.Private.Load() {
		address = address[:strings.IndexAny(address+"?", "?#")]
	}
	p.Requests().Enter(history.Visit{Loader: string(frame.LoaderID), URL: quote.Cut(address, maxURL)})
}

func (c *Console) listen(s *cdp.Session) {
	cdp.On(s, consoleMessageAdded, func(e consoleMessage) {
		count := c.countCall(s)
		entry := e.entry()
		if strings.Contains(entry.Text, flatObject) ||
			entry.Level == "error" && !entry.thrown && flatError.MatchString(entry.Text) {
			entry.flat = logged{s, count}
		}
		c.log(s, entry)
	})
	cdp.On(s, cdplog.EntryAdded, func(e cdplog.EventEntryAdded) {
		if e.Entry.Level == cdplog.EntryLevelVerbose || traffic.IsFavicon(e.Entry.URL) {
			return
		}
		entry := ConsoleEntry{
			Level: string(e.Entry.Level), Text: e.Entry.Text, URL: e.Entry.URL, Line: e.Entry.LineNumber,
			Stack: stack.OfTrace(e.Entry.StackTrace), Worker: e.Entry.Source == cdplog.EntrySourceWorker,
		}
		if entry.Worker {
			entry.Line++
		}
		entry.takeStack(entry.Text)
		c.log(s, entry)
	})
	cdp.Send(s, consoleEnable, cdp.Empty{})
	cdp.Then(s, cdplog.Enable, cdp.Empty{}, func(cdp.Empty) { c.endReplay(s) })
	// Only a listener in the page's own world receives its uncaught errors.
	preload(s, "errors", "", "()")
}

func (c *Console) countCall(s *cdp.Session) int {
	c.page.mu.Lock()
	defer c.page.mu.Unlock()
	state := c.page.sessions[s]
	if state == nil {
		return 0
	}
	state.consoleCalls++
	return state.consoleCalls
}

func (c *Console) log(s *cdp.Session, entry ConsoleEntry) {
	entry.Text, entry.URL = quote.Cut(entry.Text, maxConsoleText), quote.Cut(entry.URL, maxURL)
	if c.isReplay(s, entry) {
		return
	}
	// Count private entries too, so that a later replay does not record them.
	c.page.tab.hear(entry)
	if c.page.onAsked(entry.Text) || c.page.onPermissionRequest(s, entry.Text) || c.page.tab.Private.Load() ||
		c.page.tab.echoesWorker(entry) {
		return
	}
	entry.Visit = c.page.Requests().Visit()
	c.page.tab.addConsole(entry)
	if thrown, ok := strings.CutPrefix(entry.Text, uncaughtPrefix); ok && entry.Level == "error" {
		problem := "Uncaught error: " + quote.Text(quote.Cut(thrown, maxProblemText))
		if entry.thrown {
			problem += " (the console has its stack)"
		}
		c.page.tab.addProblem(problem)
	}
}
