package timeline

import (
	"cmp"
	"context"
	"sync"
	"time"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/lifetime"
	"pillion/backend/internal/base/policy"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/snapshot"
)

// questionsKept is more than one call asks and has answered.
const questionsKept = 64

// Writer writes entries in order, in the background, and gives each tab's latest entry a thumbnail.
type Writer struct {
	*step.Deps
	log          *Log
	life         *lifetime.Lifetime
	stopWatching func()

	mu      sync.Mutex
	waiting []pendingEntry
	busy    bool
	// turns numbers the turn that each agent is in.
	turns    map[string]int64
	lastTurn int64
	// questions has the times of each agent's latest approvals and their answers.
	questions map[string][]time.Time
}

type pendingEntry struct {
	Entry
	// tab is the tab to capture, if any, and target is the element to mark in it.
	tab    *browser.Tab
	target snapshot.Element
	ended  time.Time
}

// NewWriter also writes what passes between agents and the person. The caller must call Close.
func NewWriter(log *Log, deps step.Deps) *Writer {
	w := &Writer{Deps: &deps, log: log, life: lifetime.New(), turns: map[string]int64{}, questions: map[string][]time.Time{}}
	w.stopWatching = deps.Hub.Watch(w.onControlEvent)
	return w
}

// Flush returns once the log has every entry so far.
func (w *Writer) Flush() { w.life.Wait() }

// Close writes the entries that still wait, without their thumbnails.
func (w *Writer) Close() {
	w.stopWatching()
	w.life.Cancel()
	w.Flush()
}

// Add adds an entry for each of a session's records. The last entry gets a thumbnail of the tab.
func (w *Writer) Add(s *step.Session) {
	for i, record := range s.Records {
		entry, ended := pendingEntry{Entry: w.entryOf(record, s.Tab)}, time.Now()
		if record != s.Last() {
			ended = s.Records[i+1].Time
		}
		entry.Agent, entry.Time = w.Redactor.Text(s.Agent), w.afterQuestions(s.Agent, record.Time, ended)
		if record == s.Last() && s.Tab != nil && s.Tab.ID == entry.Tab && (record.Err == nil || record.Kind != step.Other) {
			entry.tab, entry.target = s.Tab, s.Target
		}
		w.add(entry)
	}
}

// afterQuestions is when a step began, or else when it last waited for the person, so that it is listed after their answer.
func (w *Writer) afterQuestions(agent string, began, ended time.Time) time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, at := range w.questions[agent] {
		if at.After(began) && at.Before(ended) {
			began = at
		}
	}
	return began
}

func (w *Writer) entryOf(record *step.Record, tab *browser.Tab) Entry {
	id, address, object := record.Tab, record.URL, cmp.Or(record.Target.Name, record.Subject)
	if id == "" && tab != nil {
		// Where the person goes in a tab that they hold is private.
		if id = tab.ID; !w.Hub.State().Tabs[id].Held {
			address = cmp.Or(address, tab.Info().URL)
			// A step that failed may have been about something that it never reached.
			if record.Err == nil {
				object = cmp.Or(object, tab.Info().Title)
			}
		}
	}
	entry := Entry{
		Tab: id, Site: policy.Site(address), Verb: record.Op, Object: w.Redactor.Text(object),
		Secret: w.Redactor.Label(record.Secret),
	}
	if record.Kind == step.Acting {
		entry.Object = w.Redactor.Label(object)
	}
	if !record.OnSecret || record.Op == string(action.PressKeys) || record.Op == string(action.Keys) {
		entry.Choice = w.Redactor.Text(record.Choice)
	}
	if record.Err != nil {
		entry.Failure, entry.Done = w.Redactor.Text(record.Failure().String()), record.Done()
		entry.Reason, entry.Detail = reasonOf(record)
	}
	return entry
}

func (w *Writer) add(entry pendingEntry) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.turns[entry.Agent] == 0 {
		// The numbers are based on the clock, so that none repeats after a restart.
		w.lastTurn = max(w.lastTurn+1, time.Now().UnixMilli())
		w.turns[entry.Agent] = w.lastTurn
	}
	entry.Turn, entry.ended = w.turns[entry.Agent], time.Now()
	w.waiting = append(w.waiting, entry)
	w.busy = w.busy || w.life.Go(context.Background(), w.drain)
}

func (w *Writer) drain(ctx context.Context) {
	for {
		w.mu.Lock()
		if w.busy = len(w.waiting) > 0; !w.busy {
			w.mu.Unlock()
			return
		}
		next := w.waiting[0]
		w.waiting = w.waiting[1:]
		w.mu.Unlock()
		var thumbnail []byte
		fault.Panics(func() { thumbnail = w.thumbnailInPause(ctx, next) }) // The thumbnail is optional.
		w.log.Add(next.Entry, thumbnail)
	}
}

// exchanges are the timeline's verbs for what passes between an agent and the person.
var exchanges = map[control.EventKind]string{
	control.HelpAsked: "ask_user", control.ApprovalAsked: "ask_site", control.ApprovalAnswered: "answer_",
	control.PersonTookOver: "take_over", control.PersonHandedBack: "hand_back", control.RequestClosed: "ask_closed",
	control.PersonCommented: "comment",
}

// onControlEvent puts take-overs, notes, requests and approvals on the timeline, and marks where turns end.
func (w *Writer) onControlEvent(event control.Event) {
	now := time.Now()
	switch event.Kind {
	case control.TurnEnded:
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.turns, w.Redactor.Text(event.Agent))
		delete(w.questions, event.Agent)
		return
	case control.ApprovalAsked, control.ApprovalAnswered:
		w.mu.Lock()
		earlier := w.questions[event.Agent]
		w.questions[event.Agent] = append(earlier[max(len(earlier)-questionsKept, 0):], now)
		w.mu.Unlock()
	default:
	}
	if verb, listed := exchanges[event.Kind]; listed {
		if topic := event.Approval.Topic; topic != control.AboutSite && event.Kind == control.ApprovalAsked {
			verb = "ask_" + string(topic)
		}
		w.add(pendingEntry{Entry: Entry{
			Time: now, Agent: w.Redactor.Text(event.Agent), Tab: event.Tab, Verb: verb + string(event.Choice),
			Object: w.Redactor.Text(cmp.Or(event.Message, event.Approval.Object())),
			Secret: event.Approval.SignIn,
		}})
	}
}
