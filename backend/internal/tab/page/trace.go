package page

import (
	"context"
	"errors"
	"time"

	"github.com/chromedp/cdproto/io"
	"github.com/chromedp/cdproto/profiler"
	"github.com/chromedp/cdproto/tracing"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/chrome/cdp"
)

const (
	traceLimit   = 3 * time.Minute
	maxTraceSize = 256 << 20
)

// traceCategories are what the Performance panel of DevTools draws, without its screenshots.
var traceCategories = []string{
	"blink.user_timing", "devtools.timeline", "loading", "v8.execute", "disabled-by-default-devtools.timeline",
	"disabled-by-default-devtools.timeline.frame", "disabled-by-default-v8.cpu_profiler",
}

var (
	errNoTrace        = fault.Invalid("This tab is not being measured. Start measuring first.")
	errTraceTakenOver = fault.Invalid("The measurement was dropped, because the person took the tab over. Start it again.")
	errTraceTooLong   = fault.Invalid("The measurement was dropped after %d minutes. Start it again, and stop it sooner.", int(traceLimit.Minutes()))
)

// trace is a performance recording. A browser makes one at a time.
type trace struct {
	// dropped is why the trace was discarded.
	dropped error
	stream  chan io.StreamHandle
	limit   *time.Timer
}

// Tracing reports whether the page is being measured, and so should be left alone.
func (p *Page) Tracing() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.tracingLocked()
}

func (p *Page) tracingLocked() bool { return p.trace != nil && p.trace.dropped == nil }

// StartTrace begins a performance recording, in place of any that the tab has. The timer breakpoints stay off until its end.
func (p *Page) StartTrace(ctx context.Context) error {
	if earlier, err := p.endTrace(ctx); err == nil {
		cdp.Send(p.session, io.Close, io.CloseParams{Handle: earlier})
	}
	t := &trace{stream: make(chan io.StreamHandle, 1)}
	p.mu.Lock()
	p.trace = t
	p.disarmTimersLocked()
	t.limit = time.AfterFunc(traceLimit, func() { p.dropTrace(t, errTraceTooLong) })
	p.mu.Unlock()
	err := cdp.Do(ctx, p.session, tracing.Start, tracing.StartParams{
		TransferMode: tracing.StartTransferModeReturnAsStream,
		TraceConfig:  &tracing.TraceConfig{IncludedCategories: traceCategories, ExcludedCategories: []string{"*"}},
	})
	if err != nil {
		p.dropTrace(t, errNoTrace)
	}
	p.events.Emit(Event{Kind: StateChanged})
	if refusal, ok := errors.AsType[*cdp.Error](err); ok {
		return fault.New(fault.NotAllowed, "The browser would not start a trace (%s). It makes one at a time, so if another tab is being measured, try again after that.", refusal.Message)
	}
	return err
}

// StopTrace ends the recording and returns it, as JSON that DevTools opens.
func (p *Page) StopTrace(ctx context.Context) ([]byte, error) {
	stream, err := p.endTrace(ctx)
	if err != nil {
		return nil, err
	}
	data, err := cdp.ReadStream(ctx, p.session, stream, maxTraceSize)
	if errors.Is(err, cdp.ErrTooLarge) {
		return nil, fault.New(fault.NotAllowed, "The trace has more than %d MB. Measure a shorter time.", maxTraceSize>>20)
	}
	return data, err
}

func (p *Page) endTrace(ctx context.Context) (io.StreamHandle, error) {
	p.mu.Lock()
	t := p.trace
	p.dropTraceLocked(nil)
	p.trace = nil
	p.mu.Unlock()
	if t == nil {
		return "", errNoTrace
	}
	p.events.Emit(Event{Kind: StateChanged})
	select {
	case stream := <-t.stream:
		return stream, t.dropped
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

func (p *Page) dropTrace(t *trace, why error) {
	p.mu.Lock()
	if p.trace == t {
		p.dropTraceLocked(why)
	}
	p.mu.Unlock()
	p.events.Emit(Event{Kind: StateChanged})
}

// dropTraceLocked has the browser end a running trace. With a reason, its data is thrown away.
func (p *Page) dropTraceLocked(why error) {
	if !p.tracingLocked() {
		return
	}
	t := p.trace
	t.dropped = why
	t.limit.Stop()
	complete := make(chan io.StreamHandle, 2)
	stop := cdp.On(p.session, tracing.TracingComplete, func(e tracing.EventTracingComplete) { complete <- e.Stream })
	cdp.Tell(p.session, tracing.End, cdp.Empty{}, func(error) { complete <- "" })
	p.session.Go(func() {
		defer close(t.stream)
		defer stop()
		select {
		case stream := <-complete:
			if t.stream <- stream; why != nil {
				cdp.Send(p.session, io.Close, io.CloseParams{Handle: stream})
			}
		case <-p.session.Done():
		}
	})
}

// Profile samples the top frame's scripts until stop is called. stop returns nil if profiling was not possible.
func (p *Page) Profile(ctx context.Context) (stop func(context.Context) *profiler.Profile) {
	p.mu.Lock()
	busy := p.profiled || p.tracingLocked()
	p.mu.Unlock()
	if busy || p.State().Blocked() != nil {
		return func(context.Context) *profiler.Profile { return nil }
	}
	cdp.Send(p.session, profiler.Enable, cdp.Empty{})
	_, _ = cdp.Send(p.session, profiler.Start, cdp.Empty{}).Wait(ctx) // If this fails, so does the stop.
	return func(ctx context.Context) *profiler.Profile {
		stopped := cdp.Send(p.session, profiler.Stop, cdp.Empty{})
		cdp.Send(p.session, profiler.Disable, cdp.Empty{})
		result, _ := stopped.Wait(ctx)
		return result.Profile
	}
}

// DropTrace ends the recording, if there is one, and keeps nothing of it.
func (p *Page) DropTrace() {
	p.mu.Lock()
	t := p.trace
	p.mu.Unlock()
	p.dropTrace(t, errNoTrace)
}
