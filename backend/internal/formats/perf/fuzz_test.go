package perf

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzTrace(f *testing.F) {
	f.Add(strings.Join([]string{
		at(1, 0, "navigationStart", `"documentLoaderURL":"https://shop.test/"`), at(2, 0, "CommitLoad", ""), shifted(5, 0.2, 1, ""),
		at(3, 0, "ResourceSendRequest", `"requestId":"a","url":"a.css","renderBlocking":"blocking"`), at(4, 0, "ResourceFinish", `"requestId":"a"`),
		at(6, 0, "EventTiming", `"interactionId":1,"type":"click","duration":90`), at(7, 0, "largestContentfulPaint::Candidate", `"nodeId":2`),
		at(10, 200, "RunTask", ""), at(11, 50, "Layout", ""), at(9, 0, "Profile", `"startTime":9000`),
		at(90, 0, "ProfileChunk", `"timeDeltas":[2000,90000],"cpuProfile":{"samples":[1,2],"nodes":[{"id":1,"parent":2,"callFrame":{"url":"a.js"}}]}`),
	}, ","))
	f.Fuzz(func(t *testing.T, events string) {
		data := []byte(`{"traceEvents":[` + events + `]}`)
		report, err := Read(data, "top")
		if err != nil {
			return
		}
		for _, task := range report.Tasks {
			task.Functions(asRan)
		}
		masked, err := Masked(data, func(string) string { return "\"" })
		require.NoError(t, err)
		require.True(t, json.Valid(masked))
	})
}
