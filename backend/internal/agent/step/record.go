// Package step runs an agent's steps on its tab, and keeps one record of each.
// Replies and the timeline are written from those records alone, so they cannot differ.
package step

import (
	"time"

	"pillion/backend/internal/base/stopwatch"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/effects"
	"pillion/backend/internal/tab/locator"
	"pillion/backend/internal/tab/snapshot"
)

// Record is one step as plain data. It is filled in as the step goes, so it is valid even if the step is cut short.
type Record struct {
	// Op is an action's op, a way to navigate, or a tool's name without its prefix.
	Op   string
	Kind Kind
	Time time.Time
	// Number and Of place the step in a list of actions; both are 0 outside one.
	Number, Of int

	Tab string
	// URL is the page that the step was made on, or for a navigation the one that it led to.
	URL    string
	Target Target
	// Recorded and Dropped describe the target and a drag's end, so that they can be found on a later visit.
	Recorded, Dropped *locator.Recorded
	// Subject is what a step without a target was about: the words for one that was not found, or a request for help.
	Subject string
	// Choice is the step's keys, option, files or dialog, unmasked.
	Choice string
	// Secret is the reference, such as shop.password, of a saved secret that the step fills. Its value is in no record.
	Secret string
	// OnSecret is set when the target is a field for a password, a code or a card.
	OnSecret bool

	Input   action.Input
	Finding action.Finding
	After   After
	// Phases is where its time went, and Awaited what it waited for.
	Phases, Awaited stopwatch.Times
	// Err is the cause alone. What it means for the step depends on Input.
	Err error
}

// Kind says what a step's input is.
type Kind int

// The kinds of step.
const (
	// Other steps send the page nothing.
	Other Kind = iota
	Acting
	Navigating
	Scripting
)

// Target is the element that a step was done on.
type Target struct {
	// Ref lasts only as long as the document.
	Ref        string
	Role, Name string
}

func targetOf(element snapshot.Element) Target {
	return Target{Ref: element.Ref, Role: element.Line.Role, Name: element.Line.Name}
}

// After is what followed a step.
type After struct {
	// Arrived is the document that loaded, in the step's tab or in the one that it opened.
	Arrived *Arrival
	// Opened is a tab that the step opened and the agent now has. Closed is one that closed itself.
	Opened, Closed string
	// Dialog is the dialog that it left open, as an error that says how to go on.
	Dialog    error
	Downloads []driver.Download
	// Announcements are the toasts and live messages that no Look has shown, redacted.
	Announcements []string
	Unsettled     effects.Unsettled
	// Stop is why the steps after this one did not run, if nothing failed.
	Stop Stop
	// Followed is what doing the step again should bring about too.
	Followed Followed
	// Missing says what the step's result is known to lack.
	Missing string
}

// Arrival is a document that has loaded.
type Arrival struct {
	URL    string
	Status int
}

// Stop is a reason to end a list of actions early.
type Stop int

// The reasons to stop.
const (
	NoStop Stop = iota
	TabClosed
	DialogOpened
	Navigated
	TabOpened
)

// Last is the record of the step that is running, or that ran last.
func (s *Session) Last() *Record { return s.Records[len(s.Records)-1] }

// start returns the record for a step. The first step takes the call's own.
func (s *Session) start(op string, kind Kind) *Record {
	if s.Lap(); s.Last().Kind != Other {
		s.Records = append(s.Records, newRecord(op))
	}
	last := s.Last()
	*last = Record{Op: op, Kind: kind, Time: time.Now(), Phases: last.Phases, Awaited: last.Awaited}
	return last
}

func newRecord(op string) *Record {
	return &Record{Op: op, Time: time.Now(), Phases: stopwatch.Times{}, Awaited: stopwatch.Times{}}
}

// Lap brings the times of the latest record up to date.
func (s *Session) Lap() { s.watch.Lap(s.Last().Phases, s.Last().Awaited) }
