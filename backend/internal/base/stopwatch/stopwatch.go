// Package stopwatch splits the time of a step into phases.
package stopwatch

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
)

// Phase is one kind of work or of waiting.
type Phase string

// The phases.
const (
	Other Phase = "other"
	// Finding is resolving a target, and Describing is wording it for a flow.
	Finding    Phase = "finding"
	Describing Phase = "describing"
	// Preparing is reading the page before the input, and starting to follow its timers.
	Preparing Phase = "preparing"
	// Input is aiming, sending and reading back.
	Input    Phase = "input"
	Loading  Phase = "loading"
	Requests Phase = "requests"
	Timers   Phase = "timers"
	Messages Phase = "messages"
	// Frames is waiting for the DOM and its animations to come to rest.
	Frames  Phase = "frames"
	Reading Phase = "reading"
)

// Times is how long each phase took, or each thing that was waited for.
type Times map[string]time.Duration

// String lists the longest first, in milliseconds.
func (t Times) String() string {
	const listed = 12
	names := slices.SortedFunc(maps.Keys(t), func(a, b string) int { return cmp.Or(cmp.Compare(t[b], t[a]), cmp.Compare(a, b)) })
	var parts []string
	for _, name := range names[:min(len(names), listed)] {
		if t[name] >= time.Millisecond {
			parts = append(parts, fmt.Sprintf("%s %d ms", name, t[name].Milliseconds()))
		}
	}
	return strings.Join(parts, ", ")
}

// Watch gives each moment to the innermost phase that is being timed.
type Watch struct {
	mu              sync.Mutex
	phase           Phase
	subject         string
	since           time.Time
	phases, awaited Times
}

type contextKey struct{}

// Start returns a running Watch, and a context under which Time uses it.
func Start(ctx context.Context) (context.Context, *Watch) {
	w := &Watch{phase: Other, since: time.Now(), phases: Times{}, awaited: Times{}}
	return context.WithValue(ctx, contextKey{}, w), w
}

// Time counts the time until stop towards a phase.
func Time(ctx context.Context, phase Phase) (stop func()) { return TimeFor(ctx, phase, "") }

// TimeFor is Time for a wait, and says what is waited for.
func TimeFor(ctx context.Context, phase Phase, subject string) (stop func()) {
	w, running := ctx.Value(contextKey{}).(*Watch)
	if !running {
		return func() {}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	outer, outerSubject := w.phase, w.subject
	w.turnTo(phase, subject)
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.turnTo(outer, outerSubject)
	}
}

func (w *Watch) turnTo(phase Phase, subject string) {
	took := time.Since(w.since)
	if w.phases[string(w.phase)] += took; w.subject != "" {
		w.awaited[w.subject] += took
	}
	w.phase, w.subject, w.since = phase, subject, w.since.Add(took)
}

// Lap adds the times since the last lap to phases and awaited.
func (w *Watch) Lap(phases, awaited Times) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.turnTo(w.phase, w.subject)
	for name, took := range w.phases {
		phases[name] += took
	}
	for name, took := range w.awaited {
		awaited[name] += took
	}
	clear(w.phases)
	clear(w.awaited)
}
