package page

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/runtime"

	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/effects"
)

const (
	// Setting a breakpoint deoptimises the page, so breakpoints stay set between the calls of a busy agent.
	timersLinger = 30 * time.Second
	armTimeout   = 5 * time.Second
)

// TimerFunctions are those that Acting puts a breakpoint on. V8 walks the whole heap for each, so the last only gets one
// in a page that sets an interval.
var TimerFunctions = []string{"setTimeout", "setInterval", "requestAnimationFrame", "clearTimeout", "clearInterval"}

type timerWatch struct {
	acting int
	linger *time.Timer
	// eventName is what the breakpoints report under. No page can know it, and no other tab in the process shares it.
	eventName string
}

// onTimers takes in a report of the engine's. When a script sets too many timers, the breakpoints are off until its end.
func (p *Page) onTimers(d *Document, report effects.Timers) {
	p.Effects.Timed(d.Loader, report)
	interval := slices.ContainsFunc(report.Set, func(set effects.SetTimer) bool { return set.Interval })
	p.mu.Lock()
	if state := p.sessions[d.Session]; interval && state != nil && !state.hasIntervals {
		state.hasIntervals = true
		d.Session.Go(func() { p.breakOn(d.life, d, TimerFunctions[len(TimerFunctions)-1]) })
	}
	p.mu.Unlock()
	if report.Unseen {
		// Chromium interrupts a running script for the first command, and answers the second once it has ended.
		cdp.Send(d.Session, debugger.SetBreakpointsActive, debugger.SetBreakpointsActiveParams{Active: false})
		cdp.Then(d.Session, runtime.GetIsolateID, cdp.Empty{}, func(runtime.GetIsolateIDResult) {
			cdp.Send(d.Session, debugger.SetBreakpointsActive, debugger.SetBreakpointsActiveParams{Active: true})
		})
	}
}

// FirstAction reports, once, that no agent has acted in the document yet, so that its timers are not followed.
func (d *Document) FirstAction() bool { return !d.actedIn.Swap(true) }

// Acting marks the period in which an agent acts, and has the timers of the given documents' processes reported to Effects.
// It patches nothing: each timer function gets a breakpoint whose condition reports the call and returns false.
func (p *Page) Acting(ctx context.Context, documents ...*Document) (done func()) {
	for _, d := range documents {
		d.actedIn.Store(true)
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
		state.timersOf, state.hasIntervals = root, false
	}
	p.mu.Unlock()
	if !needed {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, armTimeout)
	defer cancel()
	cdp.Send(s, debugger.Disable, cdp.Empty{})
	cdp.Send(s, debugger.Enable, debugger.EnableParams{})
	cdp.Send(s, debugger.SetSkipAllPauses, debugger.SetSkipAllPausesParams{Skip: true})
	p.breakOn(ctx, d, TimerFunctions[:len(TimerFunctions)-1]...)
	_ = d.Engine().WatchTimers(ctx, p.timers.eventName) // For a document that the engine was not preloaded in.
}

func (p *Page) breakOn(ctx context.Context, d *Document, names ...string) {
	source, err := Script("timers")
	if err != nil {
		return
	}
	group, release := d.ObjectGroup()
	defer release()
	var functions []cdp.Reply[runtime.EvaluateResult]
	for _, name := range names {
		functions = append(functions, cdp.Send(d.Session, runtime.Evaluate,
			runtime.EvaluateParams{Expression: name, ObjectGroup: group, Silent: new(true)}))
	}
	for i, reply := range functions {
		if function, err := reply.Wait(ctx); err == nil && function.Result.ObjectID != "" {
			cdp.Send(d.Session, debugger.SetBreakpointOnFunctionCall, debugger.SetBreakpointOnFunctionCallParams{
				ObjectID:  function.Result.ObjectID,
				Condition: fmt.Sprintf("%s(%q,%q,arguments)", source, p.timers.eventName, names[i]),
			})
		}
	}
}

func (p *Page) disarmTimers(evenIfActing bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timers.acting == 0 || evenIfActing {
		p.disarmTimersLocked()
	}
}

func (p *Page) disarmTimersLocked() {
	for s, state := range p.sessions {
		if state.timersOf != nil {
			state.timersOf = nil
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
