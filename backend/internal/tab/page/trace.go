package page

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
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
	errTraceTooLong   = fault.Invalid(
		"The measurement was dropped after %d minutes. Start it again, and stop it sooner.", int(traceLimit.Minutes()))
)

// Tracer measures a tab's performance.
type Tracer struct {
	page *Page
	// profiled is set while an agent runs the profiler itself.
	profiled atomic.Bool

	mu    sync.Mutex
	trace *trace
}

// trace is a performance recording. A browser makes one at a time.
type trace struct {
	// dropped is why the trace was discarded.
	dropped error
	stream  chan io.StreamHandle
	limit   *time.Timer
}

// Running reports whether the page is being measured, and so should be left alone.
func (r *Tracer) Running() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.runningLocked()
}

func (r *Tracer) runningLocked() bool { return r.trace != nil && r.trace.dropped == nil }

// Start begins a performance recording, in place of any that the tab has. The timer breakpoints stay off until its end.
func (r *Tracer) Start(ctx context.Context) error {
	if earlier, err := r.end(ctx); err == nil {
		cdp.Send(r.page.session, io.Close, io.CloseParams{Handle: earlier})
	}
	t := &trace{stream: make(chan io.StreamHandle, 1)}
	r.mu.Lock()
	r.trace = t
	t.limit = time.AfterFunc(traceLimit, func() { r.discard(t, errTraceTooLong) })
	r.mu.Unlock()
	r.page.disarmTimers(true)
	err := cdp.Do(ctx, r.page.session, tracing.Start, tracing.StartParams{
		TransferMode: tracing.StartTransferModeReturnAsStream,
		TraceConfig:  &tracing.TraceConfig{IncludedCategories: traceCategories, ExcludedCategories: []string{"*"}},
	})
	if err != nil {
		r.discard(t, errNoTrace)
	}
	r.page.events.Emit(Event{Kind: StateChanged})
	if refusal, ok := errors.AsType[*cdp.Error](err); ok {
		return fault.New(fault.NotAllowed,
			"The browser would not start a trace (%s). It makes one at a time, so if another tab is being measured, "+
				"try again after that.", refusal.Message)
	}
	return err
}

// Stop ends the recording and returns it, as JSON that DevTools opens.
func (r *Tracer) Stop(ctx context.Context) ([]byte, error) {
	stream, err := r.end(ctx)
	if err != nil {
		return nil, err
	}
	data, err := cdp.ReadStream(ctx, r.page.session, stream, maxTraceSize)
	if errors.Is(err, cdp.ErrTooLarge) {
		return nil, fault.New(fault.NotAllowed, "The trace has more than %d MB. Measure a shorter time.", maxTraceSize>>20)
	}
	return data, err
}

func (r *Tracer) end(ctx context.Context) (io.StreamHandle, error) {
	r.mu.Lock()
	t := r.trace
	r.endLocked(nil)
	r.trace = nil
	r.mu.Unlock()
	if t == nil {
		return "", errNoTrace
	}
	r.page.events.Emit(Event{Kind: StateChanged})
	select {
	case stream := <-t.stream:
		return stream, t.dropped
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

func (r *Tracer) discard(t *trace, why error) {
	r.mu.Lock()
	if r.trace == t {
		r.endLocked(why)
	}
	r.mu.Unlock()
	r.page.events.Emit(Event{Kind: StateChanged})
}

// endLocked has the browser end a running trace. With a reason, its data is thrown away.
func (r *Tracer) endLocked(why error) {
	if !r.runningLocked() {
		return
	}
	t := r.trace
	t.dropped = why
	t.limit.Stop()
	complete := make(chan io.StreamHandle, 2)
	stop := cdp.On(r.page.session, tracing.TracingComplete, func(e tracing.EventTracingComplete) { complete <- e.Stream })
	cdp.Tell(r.page.session, tracing.End, cdp.Empty{}, func(error) { complete <- "" })
	r.page.session.Go(func() {
		defer close(t.stream)
		defer stop()
		select {
		case stream := <-complete:
			if t.stream <- stream; why != nil {
				cdp.Send(r.page.session, io.Close, io.CloseParams{Handle: stream})
			}
		case <-r.page.session.Done():
		}
	})
}

// Profile samples the top frame's scripts until stop is called. stop returns nil if profiling was not possible.
func (r *Tracer) Profile(ctx context.Context) (stop func(context.Context) *profiler.Profile) {
	if r.profiled.Load() || r.Running() || r.page.State().Blocked() != nil {
		return func(context.Context) *profiler.Profile { return nil }
	}
	cdp.Send(r.page.session, profiler.Enable, cdp.Empty{})
	_, _ = cdp.Send(r.page.session, profiler.Start, cdp.Empty{}).Wait(ctx) // If this fails, so does the stop.
	return func(ctx context.Context) *profiler.Profile {
		stopped := cdp.Send(r.page.session, profiler.Stop, cdp.Empty{})
		cdp.Send(r.page.session, profiler.Disable, cdp.Empty{})
		result, _ := stopped.Wait(ctx)
		return result.Profile
	}
}

// Drop ends the recording, if there is one, and keeps nothing of it.
func (r *Tracer) Drop() {
	r.mu.Lock()
	t := r.trace
	r.mu.Unlock()
	r.discard(t, errNoTrace)
}

func (r *Tracer) dropForTakeOver() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.endLocked(errTraceTakenOver)
}
