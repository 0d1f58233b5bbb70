package control_test

import (
	"fmt"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/testrig"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/tab/browser"
)

func beginCall(t *testing.T, r *testrig.Rig, agent string) *control.Call {
	call, err := r.Hub.Begin(t.Context(), control.Identity{Agent: agent, Process: agent}, "test")
	require.NoError(t, err)
	return call
}

// fillBrowser has an agent open every tab that fits. It returns the way to end that agent.
func fillBrowser(t *testing.T, r *testrig.Rig, keep func(*control.Call, []*browser.Tab)) (end func()) {
	end = r.Hub.Connect("first")
	call := beginCall(t, r, "first")
	defer call.End()
	for i := range browser.MaxTabs {
		_, err := call.Open("")
		require.NoError(t, err)
		synctest.Wait()
		r.Latest().Go(fmt.Sprint("https://shop.test/", i))
	}
	synctest.Wait()
	keep(call, r.Browsers.Tabs())
	return end
}

func oldestTabs(r *testrig.Rig) (ids []string) {
	synctest.Wait()
	for _, tab := range r.Browsers.Tabs()[:5] {
		ids = append(ids, tab.ID)
	}
	return ids
}

func TestLeftoverTabsMakeRoomOldestFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := testrig.New(t, "{}")
		fillBrowser(t, r, func(call *control.Call, tabs []*browser.Tab) {
			require.True(t, r.Hub.PersonInput(tabs[0]))
			require.NoError(t, call.Mark(tabs[1], control.Deliverable))
			require.NoError(t, call.Release(tabs[2]))
			r.Hub.SetViewed(tabs[3])
		})()
		open := func() {
			call := beginCall(t, r, "second")
			defer call.End()
			_, err := call.Open("")
			require.NoError(t, err)
		}
		open()
		require.Equal(t, []string{"t1", "t2", "t3", "t4", "t6"}, oldestTabs(r))
		r.Latest().OpenPopup()
		require.Equal(t, []string{"t1", "t2", "t3", "t4", "t7"}, oldestTabs(r))
		require.Len(t, r.Tabs(), browser.MaxTabs)

		// The two blank tabs are not stored, and nobody views t4 any more.
		r.Restart()
		for range 3 {
			open()
		}
		require.Equal(t, []string{"t1", "t2", "t3", "t7", "t8"}, oldestTabs(r))
	})
}

func TestALivingAgentsTabsAreNeverClosedForRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := testrig.New(t, "{}")
		defer fillBrowser(t, r, func(*control.Call, []*browser.Tab) {})()
		call := beginCall(t, r, "first")
		defer call.End()
		_, err := call.Open("")
		require.Equal(t, fault.NotAllowed, fault.CodeOf(err))
		r.Latest().OpenPopup()
		synctest.Wait()
		require.Len(t, r.Tabs(), browser.MaxTabs)
		require.Contains(t, fmt.Sprint(call.Notices()), "A pop-up of t100 was closed")
	})
}
