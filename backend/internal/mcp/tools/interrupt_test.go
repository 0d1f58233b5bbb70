package tools

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"pillion/backend/internal/chrome/fakebrowser"
)

var seed = flag.Uint64("seed", 14, "seeds the latencies of the interruption test")

// An opCase is one call, and all the input that the page sees of it. Names and BIN become refs.
type opCase struct {
	tool, args string
	input      []string
}

func acting(step string, input ...string) opCase {
	return opCase{"act", `{"actions":[{` + step + `}]}`, input}
}

func clickOn(name string) []string { return []string{"press " + name, "click " + name} }

var opCases = map[string]opCase{
	"click":         acting(`"op":"click","name":"Pay"`, clickOn("Pay")...),
	"click by name": acting(`"op":"click","name":"Pay"`, clickOn("Pay")...),
	"click a point": acting(`"op":"click","x":5,"y":25`, clickOn("Pay")...),
	"double_click":  acting(`"op":"double_click","name":"Pay"`, slices.Repeat(clickOn("Pay"), 2)...),
	"right_click":   acting(`"op":"right_click","name":"Pay"`, clickOn("Pay")...),
	"hover":         acting(`"op":"hover","name":"Pay"`, "hover Pay"),
	"focus":         acting(`"op":"focus","name":"Name"`, "focus Name"),
	"set_value":     acting(`"op":"set_value","name":"Name","value":"ab"`, "text Name ab"),
	"set a date":    acting(`"op":"set_value","name":"Day","value":"2030-01-02"`, "pick 2030-01-02"),
	"set a slider":  acting(`"op":"set_value","name":"Volume","value":"2"`, "key ArrowRight", "key ArrowRight"),
	"type":          acting(`"op":"type","name":"Name","value":"ab"`, "key a", "key b"),
	"clear":         acting(`"op":"clear","name":"Name"`, "key Backspace"),
	"toggle":        acting(`"op":"toggle","name":"Gift"`, clickOn("Gift")...),
	"select":        acting(`"op":"select","name":"Size","value":"L"`, "choose L"),
	"select drawn":  acting(`"op":"select","name":"Town","value":"Marby"`, slices.Concat(clickOn("Town"), clickOn("Marby"))...),
	"expand":        acting(`"op":"expand","name":"More"`, clickOn("More")...),
	"collapse":      acting(`"op":"collapse","name":"More"`, clickOn("More")...),
	"scroll":        acting(`"op":"scroll","ref":"page","value":"down"`, "scroll"),
	"drag":          acting(`"op":"drag","name":"Pay","to":"BIN"`, "press Pay", "drop Bin"),
	"upload":        acting(`"op":"upload","name":"Receipt","files":["a.txt"]`, "files a.txt"),
	"upload by way": acting(`"op":"upload","name":"Attach","files":["a.txt"]`, append(clickOn("Attach"), "files a.txt")...),
	"accept":        acting(`"op":"accept","ref":"dialog"`, "answer true"),
	"dismiss":       acting(`"op":"dismiss","ref":"dialog"`, "answer false"),
	"press":         acting(`"op":"press","name":"Name","value":"tab enter"`, "key Tab", "key Enter"),
	"select_text":   acting(`"op":"select_text","name":"Name","value":"ab"`, "select ab"),
	"wait":          acting(`"op":"wait","name":"Pay"`),
	"keys":          {"keys", `{"text":"a","keys":"tab enter"}`, []string{"key a", "key Tab", "key Enter"}},
	"eval":          {"eval", `{"expression":"pay()"}`, []string{"script pay()"}},
}

var targetName = regexp.MustCompile(`"name":"(\w+)"`)

var interruptions = map[string]func(b *bench, cancel func()){
	"take-over":      func(b *bench, _ func()) { b.Hub.TakeOver(b.Browsers.Tabs()[0]) },
	"deadline":       func(b *bench, _ func()) { b.Stall(callLimit) },
	"cancellation":   func(_ *bench, cancel func()) { cancel() },
	"renderer crash": func(b *bench, _ func()) { b.Latest().Crash() },
	"browser crash":  func(b *bench, _ func()) { b.Kill() },
}

func TestEveryOpHasAnInterruptionCase(t *testing.T) {
	for _, op := range actTool.schema.Properties["actions"].Items.Properties["op"].Enum {
		require.Contains(t, opCases, op)
	}
}

// Each op is interrupted just before and just after each command that it sends.
func TestAnInterruptedStepIsNeverMisreported(t *testing.T) {
	for name, op := range opCases {
		// The race detector makes this ten times slower, so it gets one op, and all run without it.
		if testing.Short() && name != "click" {
			continue
		}
		for cause, interrupt := range interruptions {
			t.Run(name+"/"+cause, func(t *testing.T) {
				t.Parallel()
				onBench(t, `{"idleMinutes": 0}`, func(t *testing.T, b *bench) {
					require.NoError(t, os.WriteFile(filepath.Join(b.workDir, "a.txt"), nil, 0o600))
					trap := newTrap(b, interrupt)
					trap.crashes = strings.HasSuffix(cause, "crash")
					for point := 0; interruptAt(t, b, name, op, trap, point); point++ {
					}
				})
			})
		}
	}
}

// A trap interrupts a call when the browser gets to a chosen point.
type trap struct {
	pointsLeft atomic.Int64
	cancel     atomic.Value
	// crashes is set when the page has to be loaded again after each interruption, which gives a new snapshot.
	crashes  bool
	snapshot string
}

// tidying is sent beside a step's own commands, and nothing waits for it.
var tidying = regexp.MustCompile(`^(Runtime.release|Debugger|DOM.(en|dis)able|Page.(setIntercept|st.*Screencast)|Accessibility)`)

func newTrap(b *bench, interrupt func(*bench, func())) *trap {
	t := &trap{}
	t.pointsLeft.Store(-1)
	var mu sync.Mutex
	random := rand.New(rand.NewPCG(*seed, 0))
	b.Latency = func() time.Duration {
		mu.Lock()
		defer mu.Unlock()
		return time.Duration(random.IntN(3)) * time.Millisecond
	}
	b.Before = func(command fakebrowser.Command) {
		if !tidying.MatchString(command.Method) && t.pointsLeft.Add(-1) == -1 {
			interrupt(b, t.cancel.Load().(context.CancelFunc))
		}
	}
	b.After = func(command fakebrowser.Command) {
		// After a command that only reads, all is as it is before the next one.
		if len(command.Tab.Saw()) != command.Seen {
			b.Before(command)
		}
	}
	return t
}

func interruptAt(t *testing.T, b *bench, name string, op opCase, trap *trap, point int) (reached bool) {
	b.Hub.HandBackAll("")
	if trap.snapshot == "" || trap.crashes {
		trap.snapshot = b.openShop()
	}
	snapshot := trap.snapshot
	args := strings.NewReplacer("BIN", refOf(snapshot, "Bin")).Replace(targetName.ReplaceAllStringFunc(op.args, func(named string) string {
		if name == "click by name" {
			return named
		}
		return `"ref":"` + refOf(snapshot, targetName.FindStringSubmatch(named)[1]) + `"`
	}))
	tab := b.Latest()
	tab.ResetForm()
	switch name {
	case "accept", "dismiss":
		tab.Alert("Sure?")
	case "collapse":
		b.ok("act", opCases["expand"].args)
	}
	synctest.Wait()
	earlier := len(tab.Saw())

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	trap.cancel.Store(cancel)
	trap.pointsLeft.Store(int64(point))
	reply, failed := b.callIn(ctx, op.tool, args)
	reached = trap.pointsLeft.Swap(-1) < 0
	time.Sleep(callLimit) // Input that was on its way arrives.
	synctest.Wait()

	// Pointing at a target and focusing it only prepare a step, unless they are the step.
	saw := slices.DeleteFunc(tab.Saw()[earlier:], func(input string) bool {
		kind, _, _ := strings.Cut(input, " ")
		return (kind == "hover" || kind == "focus") && kind != name
	})
	entry := b.lastEntry()
	label := fmt.Sprintf("at point %d, with -seed %d:\n%s", point, *seed, reply)
	require.True(t, reached || !failed, label)
	require.Equal(t, failed, entry.Failure != "", label)
	require.True(t, strings.HasPrefix(reply, entry.Failure), "the timeline says %q\n%s", entry.Failure, label)
	done := strings.Contains(reply, " was done, and then: ") || strings.Contains(reply, "The script ran")
	switch {
	case !failed || done:
		require.True(t, slices.Equal(op.input, saw), "the page saw %q %s", saw, label)
		require.Equal(t, failed, entry.Done, label)
		require.NotRegexp(t, "[Cc]all again|[Tt]ry again", reply)
	case strings.Contains(reply, "may be partly or wholly done"), strings.Contains(reply, "what it did until then stays"):
		require.LessOrEqual(t, len(saw), len(op.input), label)
		require.False(t, entry.Done, label)
	default:
		require.Empty(t, saw, label)
		require.False(t, entry.Done, label)
	}
	return reached
}
