package settings

import (
	"os"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pillion/backend/internal/base/fault"
)

func save(t *testing.T, store *Store, text string) {
	require.NoError(t, os.WriteFile(store.Path(), []byte(text), 0o600))
}

func TestKeysAndWordsInAnySpelling(t *testing.T) {
	for _, text := range []string{
		`{"approval": "read-only", "allow_eval": false}`,
		`{"Approval": "Read Only", "allow-eval": false}`,
		`{"APPROVAL": "READ_ONLY", " Allow Eval ": false}`,
		`{"approval": "readOnly", "Approval": "read-only", "alloweval": false}`,
	} {
		store, err := Open(homeWith(t, text))
		require.NoError(t, err, text)
		assert.Equal(t, []any{ApprovalReadOnly, false}, []any{store.Get().Approval, store.Get().AllowEval}, text)
		assert.Zero(t, store.Findings(), text)
	}
	store, err := Open(homeWith(t, `{"remote_browsers": [{"ID": "grid", "URL": "ws://a"}]}`))
	require.NoError(t, err)
	assert.Equal(t, []RemoteBrowser{{"grid", "ws://a"}}, store.Get().RemoteBrowsers)
}

func TestAChangeGoesToTheKeyAsItWasSpelt(t *testing.T) {
	store, err := Open(homeWith(t, `{"version": 1, "Allow_Eval": false, "alloweval": false}`))
	require.NoError(t, err)
	require.NoError(t, store.Set("allowEval", []byte("true")))
	assert.Equal(t, `{"version": 1, "Allow_Eval": true, "alloweval": true}`+"\n", textOf(t, store.Path()))
}

func TestAnUnknownKeyIsReportedAndRefusesNothing(t *testing.T) {
	store, err := Open(homeWith(t, "{\n\"board\": \"ask\",\n\"_allowFileUrls\": true}"))
	require.NoError(t, err)
	require.NoError(t, store.Problem())
	assert.Equal(t, Defaults(), store.Get())
	assert.Equal(t, []UnknownKey{{2, "board"}, {3, "_allowFileUrls"}}, store.Findings().UnknownKeys)
}

//nolint:misspell // The misspellings are the test.
func TestANearMissOfARestrictionBreaksTheFile(t *testing.T) {
	for written, meant := range map[string]string{
		"aproval": "approval", "approvals": "approval", "apporval": "approval", "allowEvl": "allowEval", "Allow_Evals": "allowEval",
		"alowFileUrl": "allowFileUrls", "agentClipbord": "agentClipboard", "uploadDir": "uploadDirs", "gaurd": "guard", "guards": "guard",
	} {
		_, err := Open(homeWith(t, `{"`+written+`": false}`))
		require.ErrorContains(t, err, `"`+meant+`" was probably meant`, written)
	}
	for _, other := range []string{"qualty", "hard", "_aproval", "// approval", "appearance", "$schema"} {
		_, err := Open(homeWith(t, `{"`+other+`": false}`))
		require.NoError(t, err, other)
	}
}

func TestAMistakeRefusesAgentsUntilItIsCorrected(t *testing.T) {
	store, err := Open(homeWith(t, `{"quality": 50}`))
	require.NoError(t, err)
	for text, want := range map[string]string{
		"{\"quality\": 60\n\"approval\": \"ask\"}":         "line 2: a comma",
		"{\"quality\": 60,\n\"approval\": \"never\"}":      "line 2: approval must be",
		"{\"Approval\": \"ask\",\n\"approval\": \"host\"}": "line 2: approval already has another value on line 1",
		`{"version": 2}`: "newer Pillion",
	} {
		save(t, store, text)
		require.ErrorContains(t, store.Problem(), want)
		assert.Equal(t, fault.NotAllowed, fault.CodeOf(store.Problem()))
		assert.Equal(t, 50, store.Get().Quality)
		save(t, store, `{"quality": 50}`)
		require.NoError(t, store.Problem())
	}
	require.NoError(t, os.Remove(store.Path()))
	require.NoError(t, os.Mkdir(store.Path(), 0o700))
	require.ErrorContains(t, store.Problem(), "cannot be read")
}

func TestEditsAreNoticedAndASaveInProgressLiftsNoRule(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, err := Open(homeWith(t, `{"approval": "ask"}`))
		require.NoError(t, err)
		changed := make(chan struct{}, 1)
		defer store.Watch(func() { changed <- struct{}{} })()
		defer store.Follow()()

		save(t, store, "{")
		<-changed
		save(t, store, "")
		require.Error(t, store.Problem())
		save(t, store, `{"approval": "readonly"}`)
		<-changed
		require.NoError(t, os.Remove(store.Path()))
		require.NoError(t, store.Problem())
		assert.Equal(t, ApprovalReadOnly, store.Get().Approval)

		<-changed
		assert.Equal(t, Defaults(), store.Get(), "the file stayed deleted")
	})
}
