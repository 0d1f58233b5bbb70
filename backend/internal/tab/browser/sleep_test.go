package browser_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"pillion/backend/internal/agent/testrig"
	"pillion/backend/internal/chrome/fakebrowser"
	"pillion/backend/internal/tab/browser"
)

func TestUnusedTabsBeyondTheLatestTenSleep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := testrig.New(t, "{}")
		defer r.Browsers.KeepOpen()()
		var tabs []*browser.Tab
		var pages []*fakebrowser.Tab
		for i := range 16 {
			tab, _ := r.Load(own, fmt.Sprint(shop, i))
			tabs, pages = append(tabs, tab), append(pages, r.Latest())
			time.Sleep(time.Second)
		}
		const owned, viewed, typedIn, ofThePerson = 0, 1, 2, 3
		defer tabs[viewed].KeepOpen()()
		pages[4].Scroll(700)
		pages[typedIn].SetValue("Name", "Ann")
		asleepAfter := func(wait time.Duration) (asleep []int) {
			time.Sleep(wait)
			for i, tab := range tabs {
				if tab.Info().Asleep {
					asleep = append(asleep, i)
				}
			}
			return asleep
		}

		require.Empty(t, asleepAfter(time.Minute))
		for i, tab := range tabs {
			tab.SetSpare(i != ofThePerson, i == owned)
		}
		require.Equal(t, []int{4, 5, 6, 7}, asleepAfter(time.Minute))
		require.Len(t, r.Tabs(), 12)
		tabs[owned].SetSpare(true, true)
		require.Equal(t, []int{ofThePerson, 4, 5, 6, 7}, asleepAfter(time.Hour))

		require.Equal(t, shop+"4", wake(t, tabs[4]).State().URL)
		synctest.Wait()
		require.Equal(t, []string{"scroll 700"}, r.Latest().Saw())
		require.EqualValues(t, 1, tabs[4].State.Reloads())
		require.Len(t, r.Browsers.Tabs(), 16)
	})
}
