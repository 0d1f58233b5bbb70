package perf

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/profiler"
	"github.com/chromedp/cdproto/runtime"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pillion/backend/internal/formats/stack"
)

// at writes an event of the frame "top", with times in milliseconds.
func at(start, duration float64, name, data string) string {
	return fmt.Sprintf(`{"name":%q,"ts":%f,"dur":%f,"pid":1,"tid":1,"id":"0x1","args":{"frame":"top","data":{%s}}}`, name, start*1000, duration*1000, data)
}

func read(t *testing.T, events ...string) Report {
	report, err := Read([]byte(`{"traceEvents":[`+strings.Join(events, ",")+`]}`), "top")
	require.NoError(t, err)
	return report
}

func shifted(start, score float64, node int, more string) string {
	return at(start, 0, "LayoutShift", fmt.Sprintf(`"score":%g,"impacted_nodes":[{"node_id":%d,"old_rect":[0,10,50,50],"new_rect":[0,40,50,50]}]%s`, score, node, more))
}

func asRan(frames []stack.Frame) []stack.Frame { return frames }

func TestCLSIsTheWorstRunOfUnaskedShifts(t *testing.T) {
	report := read(t, shifted(100, 0.2, 1, ""), shifted(1500, 0.1, 2, ""), shifted(1600, 0.9, 3, `,"had_recent_input":true`), shifted(2400, 0.15, 2, ""))
	assert.InDelta(t, 0.25, report.CLS, 1e-9)
	require.Len(t, report.Moved, 1)
	assert.EqualValues(t, 2, report.Moved[0].Node)
	assert.EqualValues(t, 60, report.Moved[0].Down)

	var endless []string
	for i := range 20 {
		endless = append(endless, shifted(float64(i*900), 0.1, 1, ""))
	}
	assert.InDelta(t, 0.6, read(t, endless...).CLS, 1e-9)
}

func TestALoadCountsOnlyTheTopFramesLastDocument(t *testing.T) {
	report := read(t,
		shifted(50, 0.5, 1, ""), at(60, 0, "largestContentfulPaint::Candidate", `"nodeId":1`),
		at(100, 0, "navigationStart", `"documentLoaderURL":"https://shop.test/"`), at(110, 0, "navigationStart", `"documentLoaderURL":""`), at(150, 0, "CommitLoad", ""),
		at(160, 0, "ResourceSendRequest", `"requestId":"a","url":"a.css","renderBlocking":"blocking"`), at(190, 0, "ResourceFinish", `"requestId":"a"`),
		at(160, 0, "ResourceSendRequest", `"requestId":"b","url":"b.css","renderBlocking":"non_blocking"`), at(260, 0, "ResourceFinish", `"requestId":"b"`),
		at(170, 0, "PreloadRenderBlockingStatusChange", `"requestId":"b","renderBlocking":"blocking"`),
		at(160, 0, "ResourceSendRequest", `"requestId":"c","url":"c.js","renderBlocking":"non_blocking"`),
		at(300, 0, "firstContentfulPaint", ""), at(300, 0, "largestContentfulPaint::Candidate", `"nodeId":2`), at(500, 0, "largestContentfulPaint::Candidate", `"nodeId":3`),
		strings.Replace(at(900, 0, "largestContentfulPaint::Candidate", `"nodeId":4`), "top", "inner", 1),
	)
	assert.Equal(t, Report{Navigated: true, FCP: 200, LCP: Paint{400, 3}, Blocking: []Blocker{{"b.css", 100}, {"a.css", 30}}}, report)
}

func TestINPIsTheSlowestInteractionApartFromOneInFifty(t *testing.T) {
	timing := func(id int, kind string, duration, handlers float64) string {
		return at(float64(id), 0, "EventTiming", fmt.Sprintf(`"interactionId":%d,"type":%q,"nodeId":7,"duration":%g,"timeStamp":1,"processingStart":5,"processingEnd":%g`, id, kind, duration, 5+handlers))
	}
	events := []string{timing(0, "mousemove", 900, 1), timing(1, "pointerup", 320, 1), timing(1, "click", 310, 300), timing(2, "keydown", 90, 80)}
	report := read(t, events...)
	assert.Equal(t, Interaction{Type: "click", Node: 7, Duration: 320, Delay: 4, Handlers: 300}, report.INP)
	assert.Equal(t, 2, report.Interactions)
	for id := range 48 {
		events = append(events, timing(id+3, "keydown", 16, 1))
	}
	assert.EqualValues(t, 90, read(t, events...).INP.Duration)
}

func TestLongTasksAreThePagesOwnAndNameItsFunctions(t *testing.T) {
	report := read(t,
		at(0, 1, "RunTask", ""), at(0, 0, "Profile", `"startTime":0`),
		at(900, 0, "ProfileChunk", `"timeDeltas":[100000,20000,100000,180000,200000],"cpuProfile":{"samples":[2,3,1,4,1],"nodes":[
			{"id":1,"callFrame":{"functionName":"(root)","scriptId":0}},
			{"id":2,"parent":1,"callFrame":{"functionName":"sort","url":"app.js","lineNumber":4,"scriptId":5}},
			{"id":3,"parent":2,"callFrame":{"functionName":"deep","url":"node_modules/lib.js","scriptId":6}},
			{"id":4,"parent":1,"callFrame":{"functionName":"survey","scriptId":7}}]}`),
		at(100, 120, "RunTask", ""), at(100, 120, "FunctionCall", ""),
		at(400, 200, "RunTask", ""), at(400, 200, "EvaluateScript", ""),
		at(700, 80, "RunTask", ""), at(705, 70, "Layout", ""),
	)
	require.Len(t, report.Tasks, 2)
	assert.Equal(t, []Cost{{stack.Frame{Function: "sort", URL: "app.js", Line: 5, Column: 1}, 120}}, report.Tasks[0].Functions(asRan))
	assert.Equal(t, Task{Start: 700, Duration: 80, Rendering: 70}, report.Tasks[1])
}

func TestALongTaskIsListedWithoutItsSamples(t *testing.T) {
	report := read(t,
		at(0, 1, "RunTask", ""),
		at(100, 300, "RunTask", ""), at(100, 290, "FunctionCall", `"url":"app.js"`),
		at(500, 200, "RunTask", ""), at(500, 190, "FunctionCall", `"url":""`),
	)
	assert.Equal(t, []Task{{Start: 100, Duration: 300}}, report.Tasks)
}

func TestTheLongestRunEndsWhenThePageIdlesAndLeavesBreakpointsOut(t *testing.T) {
	function := func(id int64, name, url string, children ...int64) *profiler.ProfileNode {
		return &profiler.ProfileNode{ID: id, CallFrame: &runtime.CallFrame{FunctionName: name, URL: url}, Children: children}
	}
	profile := &profiler.Profile{
		Nodes:   []*profiler.ProfileNode{function(1, "(idle)", ""), function(2, "click", "app.js", 3), function(3, "setTimeout", ""), function(4, "(program)", "")},
		Samples: []int64{2, 2, 1, 2, 3, 3, 2, 4, 2, 4, 4, 2, 1},
	}
	for range profile.Samples {
		profile.TimeDeltas = append(profile.TimeDeltas, 10_000)
	}
	assert.EqualValues(t, 30, Longest(profile, []string{"setTimeout"}).Duration)
}

func TestAMaskedTraceIsStillJSON(t *testing.T) {
	masked, err := Masked([]byte(`{"url":"a?key=\u0068ush","ts":4111111111111111}`), func(text string) string { return strings.ReplaceAll(text, "hush", `"`) })
	require.NoError(t, err)
	assert.JSONEq(t, `{"url":"a?key=\"","ts":4111111111111111}`, string(masked))
}
