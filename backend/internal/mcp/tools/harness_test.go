package tools

import (
	"context"
	"regexp"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/agent/testrig"
	"pillion/backend/internal/agent/timeline"
	"pillion/backend/internal/chrome/fakebrowser"
	"pillion/backend/internal/flows/replay"
)

const shop = "https://shop.test/"

// bench is the tools on a fake browser, with one agent.
type bench struct {
	*testrig.Rig
	t        *testing.T
	runner   *Runner
	writer   *timeline.Writer
	timeline *timeline.Log
	workDir  string
}

// onBench runs a test in a synctest bubble, where waiting takes no time.
func onBench(t *testing.T, settingsFile string, test func(*testing.T, *bench), browsers ...*fakebrowser.Browser) {
	synctest.Test(t, func(t *testing.T) {
		b := &bench{Rig: testrig.New(t, settingsFile, browsers...), t: t, workDir: t.TempDir()}
		b.open()
		t.Cleanup(b.quit)
		test(t, b)
	})
}

func (b *bench) open() {
	var err error
	b.timeline, err = timeline.Open(b.Home)
	require.NoError(b.t, err)
	deps := step.Deps{
		Home: b.Home, Settings: b.Settings, Browsers: b.Browsers, Hub: b.Hub, URLs: b.URLs, Redactor: b.Redactor, SignIns: b.SignIns,
	}
	b.writer = timeline.NewWriter(b.timeline, deps)
	gate, err := step.OpenGate(deps, b.writer.Add)
	require.NoError(b.t, err)
	b.runner = New(gate, replay.New(gate, ForFlows))
}

func (b *bench) quit() {
	b.runner.gate.Close()
	b.writer.Close()
}

func (b *bench) restart() {
	b.quit()
	b.Restart()
	b.open()
}

func (b *bench) callIn(ctx context.Context, tool, args string) (text string, failed bool) {
	result := b.runner.Call(ctx, step.Caller{Agent: "tester", WorkDir: b.workDir}, "browser_"+tool, []byte(args))
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}

func (b *bench) ok(tool, args string) string {
	b.t.Helper()
	text, failed := b.callIn(b.t.Context(), tool, args)
	require.False(b.t, failed, text)
	return text
}

func (b *bench) fails(tool, args string) string {
	b.t.Helper()
	text, failed := b.callIn(b.t.Context(), tool, args)
	require.True(b.t, failed, text)
	return text
}

func (b *bench) openShop() (snapshot string) { return b.ok("navigate", `{"url":"`+shop+`"}`) }

// entries returns the timeline, less the person's take-overs and hand-backs, once the writer has caught up.
func (b *bench) entries() []timeline.Entry {
	b.writer.Flush()
	return slices.DeleteFunc(b.timeline.Entries(), func(e timeline.Entry) bool { return e.Verb == "take_over" || e.Verb == "hand_back" })
}

func (b *bench) lastEntry() timeline.Entry {
	entries := b.entries()
	return entries[len(entries)-1]
}

func refOf(snapshot, name string) string {
	return regexp.MustCompile(`\[(e\d+)\] \w+ "` + name + `"`).FindStringSubmatch(snapshot)[1]
}

const clickPay = `{"op":"click","role":"button","name":"Pay"}`
