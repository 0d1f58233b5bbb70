package effects_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/stretchr/testify/require"

	"pillion/backend/internal/tab/effects"
	"pillion/backend/internal/tab/script"
	"pillion/backend/internal/tab/traffic"
)

const (
	ms     = time.Millisecond
	frame  = 16 * ms
	second = time.Second
	never  = time.Hour
)

// model is a page that reports to a ledger what its scripts do.
type model struct {
	effects.Ledger
	ctx context.Context

	mu      sync.Mutex
	last    int
	running map[int]traffic.Request
	drawn   int
	// drawnBefore is drawn as the step began, and inInput is set during its handler.
	drawnBefore int
	inInput     bool
}

func (m *model) Loading() effects.Loading { return effects.Loading{Parsed: true, Loaded: true} }

func (m *model) Running() []traffic.Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Collect(maps.Values(m.running))
}

func (m *model) Frame(_ context.Context, patience time.Duration) (script.Change, error) {
	for end := time.Now().Add(patience); m.draws() == m.drawnBefore && time.Until(end) > 0; {
		time.Sleep(ms)
	}
	before := m.draws()
	time.Sleep(frame)
	return script.Change{Drawing: true, Busy: m.draws() != before, Changed: m.draws() != m.drawnBefore}, nil
}

func (m *model) locked(read func() int) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return read()
}

func (m *model) draws() int  { return m.locked(func() int { return m.drawn }) }
func (m *model) draw()       { m.locked(func() int { m.drawn++; return 0 }) }
func (m *model) nextID() int { return m.locked(func() int { m.last++; return m.last }) }

func (m *model) after(delay time.Duration, do func()) *time.Timer {
	return time.AfterFunc(delay, func() {
		if m.ctx.Err() == nil && do != nil {
			do()
		}
	})
}

// request makes a request from one line of script, so that its origin is its method.
func (m *model) request(method, url string, takes time.Duration, status int, then func()) {
	r := traffic.Request{Number: m.nextID(), Method: method, URL: url, Origin: method, Type: network.ResourceTypeFetch}
	m.locked(func() int { m.running[r.Number] = r; return 0 })
	m.RequestStarted(r)
	m.after(takes, func() {
		m.locked(func() int { delete(m.running, r.Number); return 0 })
		r.Status, r.Ended = status, time.Now()
		m.RequestChanged(r)
		m.after(ms, then)
	})
}

func (m *model) get(url string, takes time.Duration, then func()) {
	m.request("GET", url, takes, 200, then)
}

func (m *model) timer(set effects.SetTimer, then func()) (clearIt func()) {
	set.ID, set.Origin = m.nextID(), fmt.Sprint(set.Delay)
	m.locked(func() int { set.InInput = m.inInput; return 0 })
	m.Timed("", effects.Timers{Set: []effects.SetTimer{set}})
	pending := m.after(time.Duration(set.Delay)*ms, func() {
		before := m.draws()
		if m.Timed("", effects.Timers{Firing: set.ID}); then != nil {
			then()
		}
		m.after(frame, func() { m.Timed("", effects.Timers{Fired: set.ID, Quiet: m.draws() == before, Repeats: set.Interval}) })
	})
	return func() {
		pending.Stop()
		m.Timed("", effects.Timers{Cleared: []int{set.ID}})
	}
}

func (m *model) timeout(delay int, then func()) func() {
	return m.timer(effects.SetTimer{Delay: delay}, then)
}

func (m *model) message(sent bool) {
	socket := traffic.Request{Number: -1, URL: "ws://shop.test/live", Type: network.ResourceTypeWebSocket}
	m.locked(func() int { m.running[socket.Number] = socket; return 0 })
	m.Messaged(socket, traffic.Message{Sent: sent})
}

// act runs a handler as a step's input, and returns how long the step took and what it left open.
func (m *model) act(t *testing.T, depth effects.Depth, handler func()) (took time.Duration, open []string) {
	began, step := time.Now(), m.Begin()
	m.locked(func() int { m.inInput, m.drawnBefore = true, m.drawn; return 0 })
	handler()
	m.locked(func() int { m.inInput = false; return 0 })
	_, err := step.Await(m.ctx, m, depth)
	require.NoError(t, err)
	for _, entry := range m.Leave(began, func(effects.Entry) {}) {
		open = append(open, entry.String())
	}
	return time.Since(began), open
}

func onModel(t *testing.T, test func(*testing.T, *model)) {
	synctest.Test(t, func(t *testing.T) { test(t, &model{ctx: t.Context(), running: map[int]traffic.Request{}}) })
}

func TestAStepIsWaitedForExactly(t *testing.T) {
	var inARow func(m *model, left int, between int)
	inARow = func(m *model, left int, between int) {
		if left == 0 {
			m.draw()
			return
		}
		m.get(fmt.Sprint("/item/", left), 700*ms, func() { m.timeout(between, func() { inARow(m, left-1, between) }) })
	}
	var poll func(m *model, held time.Duration, pause int)
	poll = func(m *model, held time.Duration, pause int) {
		m.get("/poll", held, func() { m.timeout(pause, func() { poll(m, held, pause) }) })
	}
	var longPoll func(m *model, held time.Duration)
	longPoll = func(m *model, held time.Duration) {
		m.get("/poll", held, func() { m.draw(); longPoll(m, never) })
	}
	var adverts func(m *model, n int)
	adverts = func(m *model, n int) {
		m.get(fmt.Sprint("https://adverts.test/", n), 700*ms, func() { adverts(m, n+1) })
	}
	var loop func(m *model, delay int)
	loop = func(m *model, delay int) { m.timeout(delay, func() { loop(m, delay) }) }
	debounce := func(m *model, delay int) {
		m.draw()
		m.timer(effects.SetTimer{Delay: delay, Debounce: true}, func() { m.get("/find", 300*ms, m.draw) })
	}
	for name, c := range map[string]struct {
		before, input func(*model)
		depth         effects.Depth
		takes         time.Duration
		open          []string
	}{
		"many requests at once, after a timer": {takes: 1100 * ms, input: func(m *model) {
			m.timeout(100, func() {
				for n := range 30 {
					m.get(fmt.Sprint("/item/", n), second, m.draw)
				}
			})
		}},
		"requests that wait in line": {takes: 5 * second, input: func(m *model) {
			for n := range 30 {
				m.get(fmt.Sprint("/item/", n), time.Duration(1+n/6)*second, m.draw)
			}
		}},
		"requests in a row":                {input: func(m *model) { inARow(m, 6, 0) }, takes: 4200 * ms},
		"requests in a row, with pauses":   {input: func(m *model) { inARow(m, 6, 100) }, takes: 4800 * ms},
		"requests without end":             {input: func(m *model) { inARow(m, 99, 0) }, takes: 8 * second, open: []string{"GET /item/88"}},
		"adverts without end":              {input: func(m *model) { adverts(m, 0) }, takes: 2600 * ms, open: []string{"GET https://adverts.test/3"}},
		"a slow request":                   {input: func(m *model) { m.get("/slow?q=1", never, nil) }, takes: 2600 * ms, open: []string{"GET /slow"}},
		"a poll that it starts":            {input: func(m *model) { poll(m, 700*ms, 50) }, takes: 3300 * ms, open: []string{"GET /poll"}},
		"a cleared timer":                  {input: func(m *model) { m.timeout(450, nil)() }},
		"timers that were not seen":        {input: func(m *model) { m.Timed("", effects.Timers{Unseen: true}) }, takes: 500 * ms},
		"a loop that it starts":            {input: func(m *model) { m.draw(); loop(m, 100) }, takes: 1100 * ms},
		"a toast":                          {input: func(m *model) { m.draw(); m.timeout(1500, m.draw) }, depth: effects.ForNextStep},
		"a debounce, for the reply":        {input: func(m *model) { debounce(m, 750) }, open: []string{"a timer of 750ms"}},
		"a debounce, for the next step":    {input: func(m *model) { debounce(m, 2000) }, depth: effects.ForNextStep, takes: 2300 * ms},
		"an autosave":                      {input: func(m *model) { debounce(m, 5000) }, depth: effects.ForNextStep},
		"a timer that is its only effect":  {input: func(m *model) { m.timeout(1500, m.draw) }, depth: effects.ForNextStep, takes: 1500 * ms},
		"a timer too long for any wait":    {input: func(m *model) { m.timeout(9000, m.draw) }, depth: effects.ForAnyChange, takes: 250 * ms, open: []string{"a timer of 9s"}},
		"nothing, beside the page's poll":  {before: func(m *model) { poll(m, 50*ms, 30) }, input: (*model).draw},
		"a request, beside a poll":         {before: func(m *model) { poll(m, 50*ms, 30) }, input: func(m *model) { m.request("POST", "/save", second, 200, nil) }, takes: second},
		"a request, beside a loop":         {before: func(m *model) { loop(m, 400) }, input: func(m *model) { m.get("/", 900*ms, m.draw) }, takes: 900 * ms},
		"a write that a long poll answers": {before: func(m *model) { longPoll(m, 2400*ms) }, input: func(m *model) { m.request("POST", "/emit", ms, 200, nil) }, depth: effects.ForAnyChange, takes: 400 * ms},
		"a message that is answered late": {depth: effects.ForAnyChange, takes: 1200 * ms, input: func(m *model) {
			m.message(true)
			m.after(1200*ms, func() { m.message(false); m.draw() })
		}},
		"a message that is not answered": {input: func(m *model) { m.message(true) }, takes: 500 * ms, open: []string{"a message to ws://shop.test/live"}},
	} {
		t.Run(name, func(t *testing.T) {
			onModel(t, func(t *testing.T, m *model) {
				if c.before != nil {
					c.before(m)
					time.Sleep(2 * second)
				}
				took, open := m.act(t, c.depth, func() { c.input(m) })
				require.InDelta(t, c.takes+2*frame, took, float64(2*frame), took)
				require.Equal(t, c.open, open)
			})
		})
	}
}

func TestOnlyATimerThatHasNeverChangedAnythingIsIdle(t *testing.T) {
	for name, c := range map[string]struct {
		timer       effects.SetTimer
		draws, idle bool
	}{
		"a caret":                       {timer: effects.SetTimer{Interval: true, Debounce: true}, idle: true},
		"a timer that does nothing":     {idle: true},
		"a timer that draws":            {draws: true},
		"a debounce that found nothing": {timer: effects.SetTimer{Debounce: true}},
	} {
		t.Run(name, func(t *testing.T) {
			onModel(t, func(t *testing.T, m *model) {
				c.timer.Delay = 400
				handler := func() {
					m.draw()
					m.timer(c.timer, map[bool]func(){true: m.draw}[c.draws])
				}
				first, _ := m.act(t, effects.ForNextStep, handler)
				require.Greater(t, first, 400*ms)
				time.Sleep(second)
				again, _ := m.act(t, effects.ForNextStep, handler)
				require.Equal(t, c.idle, again < 400*ms)

				time.Sleep(second)
				m.DocumentEnded("", true)
				anew, _ := m.act(t, effects.ForNextStep, handler)
				require.Greater(t, anew, 400*ms)
			})
		})
	}
}

func TestADebounceIsFollowedBetweenCalls(t *testing.T) {
	onModel(t, func(t *testing.T, m *model) {
		m.act(t, effects.ForReply, func() {
			m.timer(effects.SetTimer{Delay: 750, Debounce: true}, func() {
				m.get("/find", 300*ms, func() { m.get("/details", second, m.draw) })
			})
		})
		time.Sleep(1200 * ms)
		require.True(t, m.Latest().Pending(effects.ForNextStep))
		_, err := m.Latest().Await(m.ctx, m, effects.ForNextStep)
		require.NoError(t, err)
		require.Equal(t, 1, m.draws())
		require.False(t, m.Latest().Pending(effects.ForNextStep))
	})
}

func TestWhatFailsAfterItWasLeftOpenIsToldOnce(t *testing.T) {
	onModel(t, func(t *testing.T, m *model) {
		began, failed := time.Now(), make(chan string, 9)
		m.act(t, effects.ForReply, func() {
			m.request("PUT", "/kept", 4*second, 200, nil)
			m.request("POST", "/refused", 5*second, 409, nil)
			m.request("POST", "/dropped", 6*second, 0, nil)
			m.request("GET", "/cancelled", 7*second, 0, nil)
		})
		m.Leave(began, func(e effects.Entry) { failed <- e.String() })
		time.Sleep(time.Minute)
		require.Len(t, failed, 2)
		require.Equal(t, []string{"POST /refused", "POST /dropped"}, []string{<-failed, <-failed})
	})
}
