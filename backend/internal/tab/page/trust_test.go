package page

import (
	"testing"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/stretchr/testify/require"
)

const signInPage = "https://shop.test/login"

func showing(loader string) *Trust {
	trust := &Trust{}
	trust.show(loader, signInPage, true)
	return trust
}

func TestScriptAndSecretsExcludeEachOtherUntilTheDocumentGoes(t *testing.T) {
	tab := showing("a")
	require.NoError(t, tab.Tamper(ErrScripted))
	require.ErrorIs(t, tab.Entrust(), ErrScripted)
	require.NoError(t, tab.Tamper(ErrScripted), "a refused secret marks nothing")

	tab.show("b", signInPage, true)
	require.NoError(t, tab.Entrust())
	require.ErrorIs(t, tab.Tamper(ErrScripted), ErrHasSecret)
	require.NoError(t, tab.Entrust(), "a refused script marks nothing")

	tab.show("c", signInPage, true)
	require.False(t, tab.ReachesSecret())
	tab.show("b", signInPage, true)
	require.True(t, tab.ReachesSecret(), "it came back from the cache")
	tab.show("a", signInPage, true)
	require.ErrorIs(t, tab.Entrust(), ErrScripted)
}

func TestADocumentThatScriptWroteStaysTampered(t *testing.T) {
	tab := showing("a")
	require.NoError(t, tab.Tamper(ErrScripted))
	tab.show("b", signInPage, false)
	require.ErrorIs(t, tab.Tampered(), ErrScripted)
	tab.show("c", "blob:https://shop.test/1", true)
	require.ErrorIs(t, tab.Tampered(), ErrScripted)
}

func TestTamperingSpreadsBetweenOpenerAndPopups(t *testing.T) {
	opener, popup := showing("a"), &Trust{}
	require.NoError(t, opener.Tamper(ErrScripted))
	popup.Join(opener)
	popup.show("b", signInPage, true)
	require.ErrorIs(t, popup.Entrust(), ErrScripted)

	opener.show("c", signInPage, true)
	require.ErrorIs(t, opener.Entrust(), ErrScripted, "the pop-up can pass the script back")
	popup.Leave()
	require.ErrorIs(t, opener.Entrust(), ErrScripted)
	require.True(t, opener.Alone())
	opener.show("d", signInPage, true)
	require.NoError(t, opener.Entrust())

	popup.Join(opener)
	require.ErrorIs(t, popup.Tamper(ErrScripted), ErrHasSecret)
}

func TestAMockMarksTheDocumentThatItAnswersFor(t *testing.T) {
	tab := &Trust{}
	require.True(t, tab.mayMock(fetch.EventRequestPaused{ResourceType: network.ResourceTypeDocument, NetworkID: "a"}))
	tab.show("a", signInPage, true)
	require.ErrorIs(t, tab.Entrust(), ErrMocked)

	tab.show("b", signInPage, true)
	require.NoError(t, tab.Entrust())
	require.False(t, tab.mayMock(fetch.EventRequestPaused{ResourceType: network.ResourceTypeFetch}))
	require.NoError(t, tab.Tampered())
}
