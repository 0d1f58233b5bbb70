package tools

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pillion/backend/internal/chrome/fakebrowser"
	"pillion/backend/internal/flows/flow"
)

const (
	payStep  = `{"op":"click","target":{"role":"button","name":"Pay"}}`
	runJob   = `{"action":"run","name":"job"}`
	resumeIt = `{"action":"resume"}`
)

// saveJob writes a flow that opens the shop and goes on with these steps, and returns the tab that it will use.
func (b *bench) saveJob(steps string) *fakebrowser.Tab {
	path := b.runner.flows.Path("job")
	require.NoError(b.t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(b.t, os.WriteFile(path, []byte(`{"version":1,"steps":[{"op":"navigate","url":"`+shop+`"},`+steps+`]}`), 0o600))
	b.openShop()
	return b.Latest()
}

func clicksOn(tab *fakebrowser.Tab, name string) int {
	return len(slices.DeleteFunc(slices.Clone(tab.Saw()), func(input string) bool { return input != "click "+name }))
}

func TestARunOutlastsACall(t *testing.T) {
	onBench(t, "", func(t *testing.T, b *bench) {
		tab := b.saveJob(`{"op":"wait","value":"30000"},{"op":"wait","value":"30000"},` + payStep)
		assert.Contains(t, b.ok("flow", runJob), `still running: "job" is at step 3 of 4`)
		assert.Contains(t, b.fails("flow", runJob), "still running")
		assert.Contains(t, b.ok("flow", resumeIt), "to its end")
		assert.Contains(t, b.ok("flow", resumeIt), "to its end")
		assert.Equal(t, 1, clicksOn(tab, "Pay"))
	})
}

func TestCancellingTheCallStopsTheRun(t *testing.T) {
	onBench(t, "", func(t *testing.T, b *bench) {
		tab := b.saveJob(`{"op":"wait","value":"5000"},` + payStep)
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		b.callIn(ctx, "flow", runJob)
		time.Sleep(time.Minute)
		assert.Contains(t, b.fails("flow", resumeIt), "stopped at step 2")
		assert.Zero(t, clicksOn(tab, "Pay"))
		assert.Contains(t, b.ok("flow", resumeIt), "to its end")
		assert.Equal(t, 1, clicksOn(tab, "Pay"))
	})
}

func TestATakeOverStopsARunAndItsSentStepIsNotRepeated(t *testing.T) {
	onBench(t, "", func(t *testing.T, b *bench) {
		tab, held := b.saveJob(payStep+`,{"op":"click","target":{"role":"button","name":"Bin"}}`), b.Browsers.Tabs()[0]
		tab.On("click Pay", func() { b.Hub.TakeOver(held) })
		assert.Regexp(t, "^FLOW_STOPPED: .*USER_TOOK_OVER", b.fails("flow", runJob))
		assert.Zero(t, clicksOn(tab, "Bin"))
		b.Hub.HandBack(held, "")
		b.ok("flow", resumeIt)
		assert.Equal(t, []int{1, 1}, []int{clicksOn(tab, "Pay"), clicksOn(tab, "Bin")})
	})
}

func TestTheNoteOnAHandBackReachesTheAgentBeforeTheNextStep(t *testing.T) {
	onBench(t, "", func(t *testing.T, b *bench) {
		tab := b.saveJob(`{"op":"ask","value":"Solve it"},` + payStep)
		assert.Contains(t, b.ok("flow", runJob), "still running")
		time.Sleep(time.Minute)
		b.Hub.HandBack(b.Browsers.Tabs()[0], "only half")
		synctest.Wait()
		assert.Zero(t, clicksOn(tab, "Pay"))
		assert.Contains(t, b.fails("flow", resumeIt), `Their note: "only half"`)
		assert.Zero(t, clicksOn(tab, "Pay"))
		b.ok("flow", resumeIt)
		assert.Equal(t, 1, clicksOn(tab, "Pay"))
	})
}

func TestResumeDoesNotGuessWhetherTheAgentDidTheStep(t *testing.T) {
	onBench(t, "", func(t *testing.T, b *bench) {
		tab := b.saveJob(`{"op":"click","target":{"role":"button","name":"Gone"}},` + payStep)
		assert.Contains(t, b.fails("flow", runJob), "TARGET_NOT_FOUND")
		assert.Contains(t, b.fails("flow", resumeIt), "stopped at step 2")
		b.ok("act", `{"actions":[{"op":"set_value","role":"textbox","name":"Name","value":"x"}]}`)
		assert.Contains(t, b.fails("flow", resumeIt), "from 2 to run it, or from 3")
		assert.Contains(t, b.ok("flow", `{"action":"resume","from":3}`), "did not check step 2")
		assert.Equal(t, 1, clicksOn(tab, "Pay"))
	})
}

func TestSettingsBindAFlowAsTheyDoAnAgent(t *testing.T) {
	onBench(t, `{"allowEval": false}`, func(t *testing.T, b *bench) {
		tab := b.saveJob(`{"op":"eval","with":{"expression":"1"}}`)
		assert.Regexp(t, "^FLOW_STOPPED: .*NOT_ALLOWED.*allowEval", b.fails("flow", runJob))
		assert.Empty(t, tab.Saw())
		b.saveJob(`{"op":"manage","with":{"action":"restart","confirmed":true}}`)
		assert.Contains(t, b.fails("flow", runJob), "line 1: step 2")
	})
	onBench(t, `{"approval": "readonly"}`, func(t *testing.T, b *bench) {
		assert.Contains(t, b.fails("flow", runJob), "NOT_ALLOWED")
		b.ok("flow", `{"action":"list"}`)
	})
}

func TestASavedFlowKeepsAFalseOrAZeroThatMeansSomething(t *testing.T) {
	onBench(t, "", func(t *testing.T, b *bench) {
		b.openShop()
		b.ok("emulate", `{"mobile":true,"width":0,"reset":false}`)
		b.ok("emulate", `{"mobile":false}`)
		b.ok("emulate", `{"latitude":51.5,"longitude":0}`)
		b.ok("flow", `{"action":"save","name":"job"}`)
		saved, err := b.runner.flows.Load("job")
		require.NoError(t, err)
		var with []map[string]any
		for _, s := range saved.Flow.Steps[1:] {
			with = append(with, s.With)
		}
		assert.Equal(t, []map[string]any{{"mobile": true}, {"mobile": false}, {"latitude": 51.5, "longitude": 0.0}}, with)
		assert.Contains(t, b.ok("flow", runJob), "to its end")
	})
}

func TestResumesOfOneStopSendTheNextStepOnce(t *testing.T) {
	onBench(t, "", func(t *testing.T, b *bench) {
		tab := b.saveJob(`{"op":"click","target":{"role":"button","name":"Gone"}},` + payStep)
		assert.Contains(t, b.fails("flow", runJob), "stopped at step 2")
		var resumes sync.WaitGroup
		for range 8 {
			resumes.Go(func() { b.callIn(t.Context(), "flow", `{"action":"resume","from":3}`) })
		}
		resumes.Wait()
		assert.Equal(t, 1, clicksOn(tab, "Pay"))
		assert.Contains(t, b.ok("flow", resumeIt), "did not check step 2.")
	})
}

func TestAFlowMayNameExactlyTheToolsWhoseCallsCanBeSaved(t *testing.T) {
	for _, tool := range all() {
		op := strings.TrimPrefix(tool.name, "browser_")
		if op == "wait" {
			op = flow.WaitFor
		}
		_, saves := tool.newArguments().(saveable)
		assert.Equal(t, saves, flow.Step{Op: op}.IsTool(), op)
	}
}
