package page_test

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"pillion/backend/internal/agent/testrig"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/history"
	"pillion/backend/internal/chrome/fakebrowser"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/page"
)

const shop = "https://shop.test/"

func onPage(t *testing.T, test func(*testing.T, *testrig.Rig, *page.Page)) {
	synctest.Test(t, func(t *testing.T) {
		r := testrig.New(t, "{}")
		_, p := r.Load("pillion", shop)
		synctest.Wait()
		test(t, r, p)
	})
}

func TestMoreRequestsThanTheHistoryKeepsAllEnd(t *testing.T) {
	onPage(t, func(t *testing.T, r *testrig.Rig, p *page.Page) {
		for i := range 1500 {
			r.Latest().Request("Image", fmt.Sprint(shop, i), time.Duration(i+1)*time.Millisecond)
		}
		time.Sleep(1400 * time.Millisecond)
		require.False(t, p.Requests().IdleFor(0))
		time.Sleep(time.Second)
		require.True(t, p.Requests().IdleFor(500*time.Millisecond))
		kept, lost := p.Requests().After(0)
		require.Equal(t, []int{history.Limit, 500}, []int{len(kept), lost})
		for _, request := range kept {
			require.Equal(t, "200", request.Result())
		}
	})
}

func TestRequestsEndWithTheirDocumentOrSession(t *testing.T) {
	onPage(t, func(t *testing.T, r *testrig.Rig, p *page.Page) {
		for _, end := range []func(){func() { r.Latest().Go(shop + "next") }, r.Kill} {
			r.Latest().Request("Fetch", shop+"slow", time.Hour)
			synctest.Wait()
			require.Len(t, p.Requests().Running(), 1)
			end()
			synctest.Wait()
			require.Empty(t, p.Requests().Running())
		}
	})
}

func TestAGuardedCallEndsWithTheReasonWhyThePageCannotAnswer(t *testing.T) {
	for code, block := range map[fault.Code]func(*fakebrowser.Tab){
		fault.DialogOpen:  func(tab *fakebrowser.Tab) { tab.Alert("Sure?") },
		fault.PageCrashed: (*fakebrowser.Tab).Crash,
	} {
		onPage(t, func(t *testing.T, r *testrig.Rig, p *page.Page) {
			r.Latest().Hang()
			time.AfterFunc(time.Minute, func() { block(r.Latest()) })
			ctx, cancel := p.Guard(t.Context())
			defer cancel()
			_, err := p.Layout(ctx)
			require.Equal(t, code, fault.CodeOf(err))
		})
	}
}

func TestARefusedAddressLeavesTheOldDocument(t *testing.T) {
	onPage(t, func(t *testing.T, r *testrig.Rig, p *page.Page) {
		refusal := fault.New(fault.BlockedURL, "No.")
		r.Browsers.SetGate(func(context.Context, *browser.Tab, page.Outgoing) error { return refusal })
		r.Latest().Go("https://other.test/")
		synctest.Wait()
		require.Equal(t, page.Outcome{Count: 2, Arrived: 1, Abandoned: true, Refusal: refusal}, p.Outcome())
		require.Equal(t, shop, r.Latest().URL())
		require.Empty(t, p.State().PendingURL)
	})
}

func TestAViewersSizeWaitsForTheCallAndYieldsToEmulation(t *testing.T) {
	onPage(t, func(t *testing.T, _ *testrig.Rig, p *page.Page) {
		viewer, phone := page.Viewport{Width: 900, Height: 700}, page.Viewport{Width: 390, Height: 844}
		thaw := p.Screen.Freeze()
		p.Screen.SetViewport(viewer)
		require.Equal(t, page.DefaultViewport, p.Screen.Viewport())
		thaw()
		require.Equal(t, viewer, p.Screen.Viewport())
		p.Emulate(page.Emulation{Viewport: phone})
		p.Screen.SetViewport(page.DefaultViewport)
		require.Equal(t, phone, p.Screen.Viewport())
	})
}

func TestNothingIsLoggedWhileThePersonHoldsTheTab(t *testing.T) {
	onPage(t, func(t *testing.T, r *testrig.Rig, p *page.Page) {
		r.Hub.TakeOver(r.Browsers.Tabs()[0])
		r.Latest().Log("typed")
		r.Latest().Request("Fetch", shop+"in?typed", 0)
		synctest.Wait()
		require.Zero(t, p.TabState().LastConsole())
		requests, _ := p.Requests().After(0)
		require.Equal(t, shop+"in", requests[0].URL)
	})
}
