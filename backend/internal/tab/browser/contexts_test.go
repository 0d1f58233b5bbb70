package browser_test

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pillion/backend/internal/agent/testrig"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/chrome/fakebrowser"
	"pillion/backend/internal/tab/browser"
)

func openIn(t *testing.T, r *testrig.Rig, name string) *browser.Tab {
	tab, err := r.Browsers.OpenIn(t.Context(), own, browser.Context{Name: name})
	assert.NoError(t, err)
	return tab
}

func closeTabs(t *testing.T, tabs ...*browser.Tab) {
	for _, tab := range tabs {
		require.NoError(t, tab.Close(t.Context()))
	}
	synctest.Wait()
}

func TestAContextIsSharedByNameAndEndsWithItsLastTab(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := testrig.New(t, "{}", &fakebrowser.Browser{BrowserID: own, Latency: func() time.Duration { return time.Millisecond }})
		var opening sync.WaitGroup
		for range 3 {
			opening.Go(func() { openIn(t, r, "buyer") })
		}
		opening.Wait()
		r.Latest().OpenPopup()
		tabs := r.Browsers.Tabs()
		require.Len(t, r.Contexts(), 1)
		require.Equal(t, "buyer", tabs[3].ContextName)
		_, err := r.Browsers.OpenIn(t.Context(), own, browser.Context{Name: "buyer", Seed: &driver.Seed{}})
		require.ErrorContains(t, err, "open already")

		closeTabs(t, tabs[:3]...)
		require.Len(t, r.Contexts(), 1)
		closeTabs(t, tabs[3])
		require.Empty(t, r.Contexts())
		require.True(t, openIn(t, r, "buyer").BeganContext)
	})
}

func TestAContextOutlastsItsLastTabUntilItsDownloadEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := testrig.New(t, "{}")
		tab := openIn(t, r, "buyer")
		r.Download(driver.Download{ID: "1", Frame: cdp.FrameID(tab.Target()), State: driver.Downloading})
		closeTabs(t, tab)
		require.Len(t, r.Contexts(), 1)
		r.Download(driver.Download{ID: "1", State: driver.Downloaded})
		synctest.Wait()
		require.Empty(t, r.Contexts())
	})
}

func TestAContextsTabsEndWithTheBrowserAndNeverWakeOnTheProfile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := testrig.New(t, "{}")
		r.Load(own, shop)
		for _, end := range []func(){r.Kill, func() { require.NoError(t, r.Browsers.Stop(t.Context())) }, r.Restart} {
			require.NoError(t, wake(t, openIn(t, r, "buyer")).Navigate(t.Context(), shop))
			end()
			synctest.Wait()
			require.Len(t, r.Browsers.Tabs(), 1)
			require.Empty(t, r.Browsers.Tabs()[0].ContextName)
		}
	})
}

func TestOnlyAContextThatThePersonMayWantKeepsAnIdleBrowserOpen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := testrig.New(t, `{"idleMinutes": 1}`)
		tab := openIn(t, r, "private")
		time.Sleep(time.Hour)
		require.Equal(t, browser.Running, status(r))
		tab.SetSpare(true, false)
		time.Sleep(2 * time.Minute)
		require.Equal(t, browser.Closed, status(r))
	})
}

func TestAProfileStartsWhenUsedKeepsItsTabsAndIdlesByItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		work := &fakebrowser.Browser{BrowserID: "work"}
		r := testrig.New(t, `{"idleMinutes": 1}`, &fakebrowser.Browser{BrowserID: own}, work)
		statuses := func() []browser.Status { return []browser.Status{status(r), r.Browsers.Browsers()[1].Status} }
		r.Load("work", shop)
		r.Restart()
		tab := r.Browsers.Tabs()[0]
		wake(t, tab)
		require.Equal(t, []int{0, 2}, []int{r.Starts(), work.Starts()})

		r.Load(own, shop)
		defer r.Browsers.KeepOpen()()
		release := tab.KeepOpen()
		time.Sleep(time.Hour)
		require.Equal(t, []browser.Status{browser.Running, browser.Running}, statuses())
		release()
		time.Sleep(61 * time.Second)
		require.Equal(t, []browser.Status{browser.Running, browser.Closed}, statuses())

		wake(t, tab)
		require.NoError(t, r.Browsers.Withdraw(t.Context(), "work"))
		require.Error(t, tab.Err())
		require.Len(t, r.Browsers.Browsers(), 1)
	})
}
