// Package effects keeps a tab's ledger of what each step has caused, and has every rule for how long that is waited for.
// It knows no browser: events come in, and the page is asked through Tab.
package effects

import "time"

const (
	// shortTimer is the longest timer that a reply waits for, and longestDebounce the longest that the next action does.
	shortTimer      = 500 * time.Millisecond
	longestDebounce = 2 * time.Second
	// oneFrame is the longest timer that has fired once a frame has been drawn.
	oneFrame = 16 * time.Millisecond
	// promptly is how soon one thing follows from another: a navigation from its request, an answer from a message.
	promptly = 500 * time.Millisecond
	// unreadAfter is how soon a page starts to read a response that it wants.
	unreadAfter = 200 * time.Millisecond
	// unseenGrace is given to a step that seems to have done nothing, for work that has no events, such as a worker's.
	unseenGrace = 250 * time.Millisecond

	// requestLimit is how long a step may go without a novel request, and stepLimit how long it is waited for in all.
	requestLimit = 2600 * time.Millisecond
	stepLimit    = 8 * time.Second
	// changeLimit is how long a DOM that keeps changing is followed, or a timer of the step's that keeps renewing itself.
	// A timer that is only presumed to be the step's gets presumedLimit.
	changeLimit   = time.Second
	presumedLimit = 50 * time.Millisecond
	// readingTime is left of a call's time for the reply.
	readingTime = 2 * time.Second
	// BusyLimit is how long a page may take over one event or frame.
	BusyLimit = 20 * time.Second

	// answerLimit is how long a server may take to start sending a document, and parseLimit how long that may take to parse.
	answerLimit = 25 * time.Second
	parseLimit  = 15 * time.Second
	// pictureLimit is how long a parsed document gets for its load event.
	pictureLimit = 600 * time.Millisecond
	// maxHops limits a chain of pages that redirect as soon as they load.
	maxHops = 5

	// rhythmBeats is how often something must have begun with no step under way to count as a poll.
	rhythmBeats = 2
	// maxKept bounds the open entries and the origins of one document.
	maxKept = 2000
)
