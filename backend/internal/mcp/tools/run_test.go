package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

// The script goes on after whatever it can catch. Each of its lines sends the input of that place in scriptInput.
const stubbornScript = `await page.getByLabel("Name").fill("ab").catch(() => {});
await page.getByLabel("Name").inputValue().catch(() => {});
await page.getByRole("button", { name: "Pay" }).click().catch(() => {});
await page.keyboard.press("Enter").catch(() => {});`

var scriptInput = [][]string{{"text Name ab"}, nil, clickOn("Pay"), {"key Enter"}}

func withCode(code string) string {
	args, _ := json.Marshal(object{"code": code})
	return string(args)
}

type object = map[string]any

var (
	stoppedAt  = regexp.MustCompile(`^[A-Z_]+: Line (\d+): `)
	listedStep = regexp.MustCompile(`(?m)^  line (\d+): `)
	caughtStep = regexp.MustCompile(`(?m)^At line (\d+): The script went on after`)
)

func linesIn(pattern *regexp.Regexp, reply string) (lines []int) {
	for _, found := range pattern.FindAllStringSubmatch(reply, -1) {
		lines = append(lines, int(found[1][0]-'0'))
	}
	return lines
}

// The script is interrupted just before and just after each command that any of its steps sends.
func TestAnInterruptedScriptIsNeverMisreported(t *testing.T) {
	for cause, interrupt := range interruptions {
		if testing.Short() && cause != "take-over" {
			continue
		}
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			onBench(t, `{"idleMinutes": 0}`, func(t *testing.T, b *bench) {
				trap := newTrap(b, interrupt)
				// Each point starts a process, so the race detector gets a sample.
				for point := 0; interruptScriptAt(t, b, trap, point); point++ {
					if testing.Short() {
						point += 4
					}
				}
			})
		})
	}
}

func interruptScriptAt(t *testing.T, b *bench, trap *trap, point int) (reached bool) {
	b.Hub.HandBackAll("")
	b.openShop()
	tab := b.Latest()
	synctest.Wait()
	earlier := len(tab.Saw())

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	trap.cancel.Store(cancel)
	trap.pointsLeft.Store(int64(point))
	reply, failed := b.callIn(ctx, "run", withCode(stubbornScript))
	reached = trap.pointsLeft.Swap(-1) < 0
	for strings.HasPrefix(reply, "still running") || strings.Contains(reply, "The call was cancelled") && ctx.Err() != nil {
		ctx = t.Context()
		reply, failed = b.callIn(ctx, "run", "{}")
	}
	time.Sleep(callLimit) // Input that was on its way arrives, and a script that had not stopped would go on.
	synctest.Wait()

	saw := slices.DeleteFunc(tab.Saw()[earlier:], func(input string) bool {
		return strings.HasPrefix(input, "hover") || strings.HasPrefix(input, "focus")
	})
	label := fmt.Sprintf("at point %d the page saw %q:\n%s", point, saw, reply)
	require.True(t, reached || !failed, label)
	sent := slices.DeleteFunc([]int{1, 3, 4}, func(line int) bool { return slices.Contains(linesIn(caughtStep, reply), line) })
	var doubtful []string
	if failed {
		sent = linesIn(listedStep, reply)
	}
	if strings.Contains(reply, "That step was sent.") {
		sent = append(sent, linesIn(stoppedAt, reply)...)
	} else if strings.Contains(reply, "That step may have been sent.") {
		doubtful = scriptInput[linesIn(stoppedAt, reply)[0]-1]
	}
	var certain []string
	for _, line := range sent {
		certain = append(certain, scriptInput[line-1]...)
	}
	require.GreaterOrEqual(t, len(saw), len(certain), label)
	whole := slices.Concat(certain, doubtful)
	require.True(t, slices.Equal(whole[:min(len(saw), len(whole))], saw), label)
	return reached
}

func TestAScriptsStepsAreOnTheTimelineAndItsReadsAreNot(t *testing.T) {
	onBench(t, "{}", func(t *testing.T, b *bench) {
		b.openShop()
		require.Contains(t, b.ok("run", withCode(stubbornScript)), "ran to its end: 3 steps")
		var verbs []string
		for _, entry := range b.entries() {
			verbs = append(verbs, entry.Verb)
		}
		require.Equal(t, []string{"navigate", "set_value", "click", "keys"}, verbs)
	})
}

func TestAScriptThatIsStoppedSaysWhatItSent(t *testing.T) {
	onBench(t, "{}", func(t *testing.T, b *bench) {
		b.openShop()
		endless := withCode("await page.keyboard.press('Enter');\nawait page.waitForTimeout(1e9)")
		require.Contains(t, b.ok("run", endless), "still running: the script is at line 2")
		require.Regexp(t, `(?s)The script was stopped.*line 1: keys`, b.fails("run", `{"stop": true}`))
		require.Contains(t, b.ok("run", endless), "still running")
		time.Sleep(15 * time.Minute)
		require.Contains(t, b.fails("run", "{}"), "did not finish in 15m")
	})
}
