package stopwatch_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"pillion/backend/internal/base/stopwatch"
)

func TestEachMomentCountsOnceForTheInnermostPhase(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, watch := stopwatch.Start(t.Context())
		stopInput := stopwatch.Time(ctx, stopwatch.Input)
		time.Sleep(10 * time.Millisecond)
		stopWaiting := stopwatch.TimeFor(ctx, stopwatch.Requests, "GET /items")
		time.Sleep(time.Second)
		stopWaiting()
		time.Sleep(20 * time.Millisecond)
		stopInput()

		phases, awaited := stopwatch.Times{}, stopwatch.Times{}
		watch.Lap(phases, awaited)
		watch.Lap(phases, awaited)
		require.Equal(t, "requests 1000 ms, input 30 ms", phases.String())
		require.Equal(t, "GET /items 1000 ms", awaited.String())
	})
}
