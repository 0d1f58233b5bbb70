package control_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/testrig"
	"pillion/backend/internal/base/fault"
)

func TestCallsOnOneTabRunOneAtATimeAndATakeOverEndsThemAll(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := testrig.New(t, "{}")
		tab, _ := r.Load("pillion", "https://shop.test/")
		running := beginCall(t, r, "one")
		require.NoError(t, running.Use(tab, control.Act))
		codes := make(chan fault.Code, control.MaxQueued+1)
		for range control.MaxQueued + 1 {
			go func() {
				call := beginCall(t, r, "one")
				defer call.End()
				codes <- fault.CodeOf(call.Use(tab, control.Read))
			}()
		}
		synctest.Wait()
		require.Len(t, codes, 1)
		require.Equal(t, fault.NotAllowed, <-codes)

		r.Hub.TakeOver(tab)
		require.Equal(t, fault.UserTookOver, fault.CodeOf(context.Cause(running.Context())))
		running.End()
		for range control.MaxQueued {
			require.Equal(t, fault.UserTookOver, <-codes)
		}
	})
}

func TestAnActionWaitsForThePersonsPauseAndThenHoldsTheirInputBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := testrig.New(t, "{}")
		tab, _ := r.Load("pillion", "https://shop.test/")
		began := time.Now()
		r.Hub.PersonInput(tab)
		time.AfterFunc(time.Second, func() { r.Hub.PersonInput(tab) })
		call := beginCall(t, r, "one")
		require.NoError(t, call.Use(tab, control.Act))
		require.Equal(t, 3*time.Second, time.Since(began))
		require.False(t, r.Hub.PersonInput(tab))
		call.End()
		require.True(t, r.Hub.PersonInput(tab))
	})
}

func TestAnAgentWithNoProcessEndsAfterItsSilence(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := testrig.New(t, `{"idleMinutes": 0}`)
		call := beginCall(t, r, "named")
		tab, err := call.Open("")
		require.NoError(t, err)
		call.End()
		time.Sleep(29 * time.Minute)
		require.Equal(t, "named", r.Hub.State().Tabs[tab.ID].Owner)
		time.Sleep(2 * time.Minute)
		require.Empty(t, r.Hub.State().Tabs[tab.ID].Owner)
		require.Empty(t, r.Hub.State().Agents)
	})
}
