package action_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"pillion/backend/internal/agent/testrig"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/chrome/fakebrowser"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/snapshot"
)

const (
	shop = "https://shop.test/"
	// frames is what a step spends on animation frames after its last effect.
	frames = float64(50 * time.Millisecond)
)

// do runs one step on the fake form, after prepare has given the page its behaviour.
func do(t *testing.T, op action.Op, name, value string, prepare func(*fakebrowser.Tab)) (result action.Result, took time.Duration, err error) {
	synctest.Test(t, func(t *testing.T) {
		r := testrig.New(t, "{}")
		_, p := r.Load("pillion", shop)
		refs, failure := snapshot.OpenRefs(r.Home)
		require.NoError(t, failure)
		actor := &action.Actor{
			View: snapshot.NewMemory(refs).View("tester", p, r.Redactor), Redactor: r.Redactor, Budget: 9000,
			Aimed: func(action.Step, snapshot.Element) error { return nil }, Clicked: func(page.Point) {},
		}
		prepare(r.Latest())
		began := time.Now()
		result, err = actor.Do(t.Context(), action.Step{Op: op, Target: action.Target{Description: snapshot.Description{Name: name}}, Value: &value})
		took = time.Since(began)
	})
	return result, took, err
}

func TestAClickWaitsForItsOwnEffectsOnly(t *testing.T) {
	for name, c := range map[string]struct {
		react func(*fakebrowser.Tab)
		takes time.Duration
	}{
		"nothing":         {react: func(*fakebrowser.Tab) {}},
		"a request":       {react: func(tab *fakebrowser.Tab) { tab.Request("Fetch", shop, time.Second) }, takes: time.Second},
		"a slow request":  {react: func(tab *fakebrowser.Tab) { tab.Request("XHR", shop, time.Minute) }, takes: 2600 * time.Millisecond},
		"a picture":       {react: func(tab *fakebrowser.Tab) { tab.Request("Image", shop, time.Minute) }},
		"a toast's timer": {react: func(tab *fakebrowser.Tab) { tab.SetTimeout(3*time.Second, func() {}) }},
		"a debounce": {react: func(tab *fakebrowser.Tab) {
			tab.SetTimeout(300*time.Millisecond, func() { tab.Request("Fetch", shop, time.Second) })
		}, takes: 1300 * time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			result, took, err := do(t, "click", "Pay", "", func(tab *fakebrowser.Tab) { tab.On("click Pay", func() { c.react(tab) }) })
			require.NoError(t, err)
			require.Equal(t, action.Confirmed, result.Input)
			require.InDelta(t, c.takes, took, frames)
		})
	}
}

func TestADescribedTargetIsWaitedForBriefly(t *testing.T) {
	result, took, err := do(t, "click", "Absent", "", func(*fakebrowser.Tab) {})
	require.Equal(t, fault.TargetNotFound, fault.CodeOf(err))
	require.Equal(t, action.NotSent, result.Input)
	require.InDelta(t, 2*time.Second, took, 4*frames)
}

func TestAClickWhoseHandlerNeverReturnsIsStillDone(t *testing.T) {
	result, took, err := do(t, "click", "Pay", "", func(tab *fakebrowser.Tab) { tab.On("click Pay", tab.Hang) })
	require.Error(t, err)
	require.Equal(t, action.Confirmed, result.Input)
	require.InDelta(t, 20*time.Second, took, frames)
}

func TestALongValueIsCheckedWhole(t *testing.T) {
	text := strings.Repeat("0123456789", 200)
	for name, kept := range map[string]string{
		"a letter in the middle": text[:1000] + "x" + text[1001:],
		"a mark in the middle":   text[:1000] + "-" + text[1000:],
		"reverted to a like one": "x" + text[1:],
		"only the end":           text[900:],
	} {
		t.Run(name, func(t *testing.T) {
			_, _, err := do(t, "set_value", "Name", text, func(tab *fakebrowser.Tab) {
				tab.SetValue("Name", "x"+text[1:])
				tab.On("text Name "+text, func() { tab.SetValue("Name", kept) })
			})
			require.Equal(t, fault.ValueRejected, fault.CodeOf(err))
		})
	}
}
