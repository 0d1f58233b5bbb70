package page

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/runtime"

	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/script"
)

const (
	// Setting a breakpoint deoptimises the page, so breakpoints stay set between the calls of a busy agent.
	timersLinger = 30 * time.Second
	armTimeout   = 5 * time.Second
	maxRhythms   = 500

	// Each report costs the page about half a millisecond. A flood is floodSize reports beyond a rate of one per
	// floodPace.
	floodSize = 24
	floodPace = 3 * time.Millisecond
	// maxFloods is how many times in one action the breakpoints are re-enabled after a flood.
	maxFloods = 2
)

// TimerFunctions are those that Acting puts a breakpoint on.
var TimerFunctions = []string{"setTimeout", "setInterval", "requestAnimationFrame"}

// Timer is one call of setTimeout, setInterval or requestAnimationFrame.
type Timer struct {
	Delay time.Duration
	// Origin is the same each time that one callback is scheduled.
	Origin string
	// InInput is set when it was scheduled by a handler of real input.
	InInput bool
	// Recurring is set when the page was scheduling it again and again by itself.
	Recurring bool
	// Unseen stands for any number of timers of any delay, which a flood kept from being reported.
	Unseen bool
}

type timerWatch struct {
	acting int
	linger *time.Timer
	rhythm rhythm
}

// timerFlood notices a process that sets timers faster than they can be reported.
type timerFlood struct {
	// backlog is when the reports so far would have ended, had they come at floodPace.
	backlog time.Time
	// muted is set while the breakpoints are inactive.
	muted bool
	count int
}

// begins records one report, and reports whether it starts a flood.
func (f *timerFlood) begins() bool {
	now := time.Now()
	if f.backlog.Before(now) {
		f.backlog = now
	}
	f.backlog = f.backlog.Add(floodPace)
	return !f.muted && f.backlog.Sub(now) > floodSize*floodPace
}

func (f *timerFlood) mute(s *cdp.Session, muted bool) {
	if f.muted != muted {
		f.muted, f.backlog = muted, time.Time{}
		cdp.Send(s, debugger.SetBreakpointsActive, debugger.SetBreakpointsActiveParams{Active: !muted})
	}
}

// rhythm recognises what a page repeats while no agent acts on it.
type rhythm map[string]beats

type beats struct {
	count int
	last  time.Time
	gap   time.Duration
}

// beat notes one occurrence, and reports whether it continues a rhythm that began outside any action.
func (r *rhythm) beat(origin string, acting bool) bool {
	if *r == nil || len(*r) > maxRhythms {
		*r = rhythm{}
	}
	known, now := (*r)[origin], time.Now()
	since := now.Sub(known.last)
	recurring := known.count >= 2 && since < 2*known.gap+time.Second
	if !acting || recurring {
		(*r)[origin] = beats{count: known.count + 1, last: now, gap: min(since, time.Minute)}
	}
	return recurring
}

func parseTimer(text string) (Timer, bool) {
	report, ok := strings.CutPrefix(text, script.TimerPrefix+" ")
	if !ok {
		return Timer{}, false
	}
	delay, rest, _ := strings.Cut(report, " ")
	inInput, origin, _ := strings.Cut(rest, " ")
	milliseconds, _ := strconv.Atoi(delay)
	return Timer{Delay: time.Duration(milliseconds) * time.Millisecond, InInput: inInput == "true", Origin: origin}, true
}

func (p *Page) onTimer(s *cdp.Session, timer Timer) {
	p.mu.Lock()
	timer.Recurring = !timer.InInput && p.timers.rhythm.beat(timer.Origin, p.timers.acting > 0)
	state := p.sessions[s]
	flooded := state != nil && state.flood.begins()
	if flooded {
		state.flood.mute(s, true) // Chromium interrupts a running script for this command.
	}
	p.mu.Unlock()
	p.events.Emit(Event{Kind: TimerSet, Timer: timer})
	if flooded {
		p.events.Emit(Event{Kind: TimerSet, Timer: Timer{Unseen: true}})
		// The reply to this command arrives once the script has ended.
		cdp.Then(s, runtime.GetIsolateID, cdp.Empty{}, func(runtime.GetIsolateIDResult) { p.afterFlood(s, state) })
	}
}

func (p *Page) afterFlood(s *cdp.Session, state *sessionState) {
	p.mu.Lock()
	if state.flood.count++; p.timers.acting > 0 && state.flood.count <= maxFloods {
		state.flood.mute(s, false)
	}
	p.mu.Unlock()
	p.events.Emit(Event{Kind: TimerSet, Timer: Timer{Unseen: true}})
}

// Acting marks the period in which an agent acts, and reports the timers of the given documents' processes as events.
// It patches nothing: each timer function gets a breakpoint whose condition reports the call and returns false.
func (p *Page) Acting(ctx context.Context, documents ...*Document) (done func()) {
	for _, d := range documents {
		p.armTimers(ctx, d)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timers.acting++
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.timers.acting--
		if p.timers.linger == nil {
			p.timers.linger = time.AfterFunc(timersLinger, func() { p.disarmTimers(false) })
		}
		p.timers.linger.Reset(timersLinger)
	}
}

// armTimers is best effort: without it an action still follows requests and DOM changes.
func (p *Page) armTimers(ctx context.Context, d *Document) {
	s := d.Session
	root := d.processRoot().Document()
	p.mu.Lock()
	state := p.sessions[s]
	needed := state != nil && state.timersOf != root && !p.Tracer.Running()
	if needed {
		state.timersOf = root
	}
	if state != nil && state.timersOf != nil {
		state.flood.count = 0
		state.flood.mute(s, false)
	}
	p.mu.Unlock()
	source, err := Script("timers")
	if !needed || err != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, armTimeout)
	defer cancel()
	group, release := d.ObjectGroup()
	defer release()

	cdp.Send(s, debugger.Disable, cdp.Empty{})
	cdp.Send(s, debugger.Enable, debugger.EnableParams{})
	cdp.Send(s, debugger.SetSkipAllPauses, debugger.SetSkipAllPausesParams{Skip: true})
	var functions []cdp.Reply[runtime.EvaluateResult]
	for _, name := range TimerFunctions {
		functions = append(functions, cdp.Send(s, runtime.Evaluate,
			runtime.EvaluateParams{Expression: name, ObjectGroup: group, Silent: new(true)}))
	}
	for i, reply := range functions {
		if function, err := reply.Wait(ctx); err == nil && function.Result.ObjectID != "" {
			cdp.Send(s, debugger.SetBreakpointOnFunctionCall, debugger.SetBreakpointOnFunctionCallParams{
				ObjectID: function.Result.ObjectID, Condition: fmt.Sprintf("%s(%q,arguments)", source, TimerFunctions[i]),
			})
		}
	}
}

func (p *Page) disarmTimers(evenIfActing bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timers.acting > 0 && !evenIfActing {
		return
	}
	for s, state := range p.sessions {
		if state.timersOf != nil {
			state.timersOf, state.flood = nil, timerFlood{}
			cdp.Send(s, debugger.Disable, cdp.Empty{})
		}
	}
}

// neverPause resumes at a `debugger` statement; a new renderer process can forget to skip them.
func neverPause(s *cdp.Session) {
	cdp.On(s, cdp.Event[cdp.Empty]{Method: "Debugger.paused"}, func(cdp.Empty) {
		cdp.Send(s, debugger.SetSkipAllPauses, debugger.SetSkipAllPausesParams{Skip: true})
		cdp.Send(s, debugger.Resume, debugger.ResumeParams{})
	})
}
