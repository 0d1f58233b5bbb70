package tools

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/chrome/fakebrowser"
)

func actions(steps ...string) string { return `{"actions":[` + strings.Join(steps, ",") + `]}` }

func clicks(tab *fakebrowser.Tab) int {
	return strings.Count(strings.Join(tab.Saw(), "\n"), "click Pay")
}

func TestATakeOverDuringAClicksRequestSaysThatTheClickWasDone(t *testing.T) {
	onBench(t, "{}", func(t *testing.T, b *bench) {
		b.openShop()
		tab := b.Latest()
		tab.On("click Pay", func() {
			tab.Request("Fetch", shop+"pay", 2*time.Second)
			time.AfterFunc(time.Second, func() { b.Hub.TakeOver(b.Browsers.Tabs()[0]) })
		})
		reply := b.fails("act", actions(clickPay, clickPay))
		require.Regexp(t, `^USER_TOOK_OVER: Step 1 of 2: The click was done, and then: .* Do not repeat it.*\nStep 1 ran; no later one did.\nclick \[e\d+\] button "Pay"`, reply)
		require.Equal(t, 1, clicks(tab))
		require.True(t, b.lastEntry().Done)
		require.Equal(t, "Pay", b.lastEntry().Object)
	})
}

func TestNoStepStartsWithoutTimeToFinishAndTheCountIsTrue(t *testing.T) {
	onBench(t, "{}", func(t *testing.T, b *bench) {
		b.openShop()
		tab, began := b.Latest(), time.Now()
		tab.On("click Pay", func() { tab.Request("Fetch", shop+"pay", 2300*time.Millisecond) })
		reply := b.fails("act", actions(slices.Repeat([]string{clickPay}, 20)...))
		require.Less(t, time.Since(began), callLimit)
		ran := clicks(tab)
		require.Regexp(t, fmt.Sprintf(`^TIMEOUT: Step %d of 20: .*not started.*\nSteps 1 to %d ran; no later one did`, ran+1, ran), reply)
		require.Equal(t, ran, strings.Count(reply, "\nclick ["))
		require.Len(t, b.entries(), 1+ran+1)
	})
}

func TestAStepThatWaitedTooLongForItsTabIsNotStarted(t *testing.T) {
	onBench(t, "{}", func(t *testing.T, b *bench) {
		b.openShop()
		go b.callIn(t.Context(), "wait", `{"urlChanged":true,"timeoutMs":40000}`)
		synctest.Wait()
		require.Regexp(t, "^TIMEOUT: .*not started", b.fails("act", actions(clickPay)))
		require.Zero(t, clicks(b.Latest()))
	})
}

func TestAClickThatQuittingCutsShortIsOnTheTimeline(t *testing.T) {
	onBench(t, "{}", func(t *testing.T, b *bench) {
		b.openShop()
		tab := b.Latest()
		tab.On("click Pay", func() { tab.Request("Fetch", shop+"pay", 2*time.Second) })
		go b.callIn(t.Context(), "act", actions(clickPay))
		time.Sleep(time.Second)
		b.quit()
		entries := b.timeline.Entries()
		last := entries[len(entries)-1]
		require.Equal(t, []any{"click", "Pay", true}, []any{last.Verb, last.Object, last.Done})
		require.Regexp(t, "^BROWSER_UNAVAILABLE: Pillion is quitting", b.fails("act", actions(clickPay)))
		require.Equal(t, 1, clicks(tab))
	})
}

func TestACallThatIsRefusedWhileQuittingIsOnTheTimeline(t *testing.T) {
	onBench(t, "{}", func(t *testing.T, b *bench) {
		b.openShop()
		b.runner.gate.Life.Cancel()
		reply, entry := b.fails("act", actions(clickPay)), b.lastEntry()
		require.Regexp(t, "^BROWSER_UNAVAILABLE: Pillion is quitting", reply)
		require.Equal(t, []string{reply, "click", "Pay"}, []string{entry.Failure, entry.Verb, entry.Object})
	})
}

func TestAFailedLoadGivesTheTimelineItsCause(t *testing.T) {
	onBench(t, "{}", func(t *testing.T, b *bench) {
		reply, entry := b.fails("navigate", `{"url":"https://down.test/"}`), b.lastEntry()
		require.Equal(t, "NAVIGATION_FAILED", entry.Reason)
		require.Regexp(t, "^ERR_", entry.Detail)
		require.Contains(t, reply, entry.Detail)
	})
}

func TestTheTimelineHasTheOutcomeThatTheAgentGot(t *testing.T) {
	onBench(t, "{}", func(t *testing.T, b *bench) {
		b.openShop()
		tab := b.Latest()
		tab.On("click Pay", func() { tab.Go("https://down.test/") })
		for _, call := range []struct{ tool, args, verb, code string }{
			{"act", actions(clickPay), "click", "NAVIGATION_FAILED"},
			{"act", `{"actions":[{"op":"set_value","name":"Name"}]}`, "set_value", "INVALID_REQUEST"},
			{"navigate", `{"url":"chrome://settings"}`, "navigate", "BLOCKED_URL"},
			{"snapshot", `{"mode":"sideways"}`, "snapshot", "INVALID_REQUEST"},
			{"tabs", `{"action":"select","tab":"t9"}`, "tab_select", "INVALID_REQUEST"},
		} {
			reply, entry := b.fails(call.tool, call.args), b.lastEntry()
			require.Regexp(t, "^"+call.code, entry.Failure)
			require.Contains(t, reply, entry.Failure)
			require.Equal(t, []string{"tester", call.verb}, []string{entry.Agent, entry.Verb})
		}
		for _, file := range []string{`{"approval":"readonly"}`, `{"approval":"readonly" "x"}`} {
			require.NoError(t, os.WriteFile(b.Settings.Path(), []byte(file), 0o600))
			require.Contains(t, b.fails("act", actions(clickPay)), b.lastEntry().Failure)
			require.Regexp(t, "^NOT_ALLOWED", b.lastEntry().Failure)
		}
	})
}

func TestAReloadedPageRefusesOneActionAndShowsItself(t *testing.T) {
	for name, reload := range map[string]func(*bench){
		"restart":    (*bench).restart,
		"idle close": func(*bench) { time.Sleep(16 * time.Minute) },
		"crash":      func(b *bench) { b.Kill() },
		"the person": func(b *bench) { require.NoError(b.t, b.Browsers.Tabs()[0].Attached().Reload(b.t.Context())) },
	} {
		t.Run(name, func(t *testing.T) {
			onBench(t, "{}", func(t *testing.T, b *bench) {
				old := refOf(b.openShop(), "Pay")
				reload(b)
				synctest.Wait()
				b.ok("console", "{}")
				reply := b.fails("act", actions(clickPay))
				require.Regexp(t, "^PAGE_RELOADED: ", reply)
				require.NotEqual(t, old, refOf(reply, "Pay"))
				require.Regexp(t, "^STALE_REF", b.fails("act", actions(`{"op":"click","ref":"`+old+`"}`)))
				require.Zero(t, clicks(b.Latest()))
				b.ok("act", actions(clickPay))

				reload(b)
				synctest.Wait()
				require.Contains(t, b.ok("snapshot", "{}"), reloadedNote)
				b.ok("act", actions(clickPay))
				require.NotContains(t, b.ok("navigate", `{"action":"reload"}`), reloadedNote)
				b.ok("act", actions(clickPay))
			})
		})
	}
}

func TestAHungPageIsNamedAndAReloadFreesIt(t *testing.T) {
	onBench(t, "{}", func(t *testing.T, b *bench) {
		b.openShop()
		b.Latest().Hang()
		require.Regexp(t, "^TIMEOUT: The tab is not responding.*browser_navigate", b.fails("snapshot", "{}"))
		require.Contains(t, b.ok("navigate", `{"action":"reload"}`), `button "Pay"`)
	})
}

func TestAScriptThatNeverEndsIsStopped(t *testing.T) {
	onBench(t, "{}", func(t *testing.T, b *bench) {
		b.openShop()
		b.Latest().On("script loop()", b.Latest().Hang)
		require.Regexp(t, "^TIMEOUT: The script did not finish in 30s", b.fails("eval", `{"expression":"loop()"}`))
		b.ok("snapshot", "{}")
	})
}

func TestADownloadThatEndsWhileATabClosesIsTold(t *testing.T) {
	onBench(t, "{}", func(t *testing.T, b *bench) {
		b.Latency = func() time.Duration { return time.Millisecond }
		b.openShop()
		file := driver.Download{ID: "1", Frame: "target-1", State: driver.Downloading}
		b.Download(file)
		b.ok("tabs", `{"action":"new"}`)
		time.Sleep(time.Second)
		file.State, file.Path = driver.Downloaded, "/downloads/report.csv"
		time.AfterFunc(time.Millisecond/2, func() { b.Download(file) })
		reply := b.ok("tabs", `{"action":"close"}`)
		require.Contains(t, reply, "Downloaded: /downloads/report.csv")
		require.NotContains(t, reply, "Tab t2 closed")
	})
}

func TestAPanicFailsOnlyItsCall(t *testing.T) {
	onBench(t, "{}", func(t *testing.T, b *bench) {
		b.runner.tools = append(b.runner.tools, define("browser_broken", acts, "", func(c *call, _ Common) error {
			require.NoError(t, c.beginActing())
			panic("a bug")
		}))
		b.openShop()
		require.Regexp(t, "^BROWSER_UNAVAILABLE: .*a fault in Pillion itself", b.fails("broken", "{}"))
		b.ok("act", actions(clickPay))
	})
}

func TestASearchForTooManyWordsIsRefused(t *testing.T) {
	onBench(t, "{}", func(t *testing.T, b *bench) {
		words := `"` + strings.Repeat("a ", 100_000) + `"`
		for tool, args := range map[string]string{"snapshot": `{"query":` + words + `}`, "wait": `{"gone":` + words + `}`, "act": actions(`{"op":"click","text":` + words + `}`)} {
			require.Regexp(t, "^INVALID_REQUEST: .* has 200000 characters", b.fails(tool, args))
		}
	})
}

func TestEveryAdviceAndFindingHasWords(t *testing.T) {
	require.NotContains(t, advice[fault.NoAdvice+1:], "")
	require.NotContains(t, findings[1:], "")
}

func TestOnlyThisPackageNamesATool(t *testing.T) {
	sources, err := filepath.Glob("../../*/*/*.go")
	require.NoError(t, err)
	require.NotEmpty(t, sources)
	for _, path := range sources {
		source, err := os.ReadFile(path)
		require.NoError(t, err)
		for _, tool := range all() {
			require.False(t, !strings.HasPrefix(path, "../../mcp/tools/") && strings.Contains(string(source), tool.name), "%s names %s", path, tool.name)
		}
	}
}
