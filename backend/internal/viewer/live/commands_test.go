package live

import (
	"os"
	"path/filepath"
	"testing"
	"unicode/utf8"

	"pillion/backend/internal/base/phrase"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func FuzzViewerMessage(f *testing.F) {
	for name := range commands {
		f.Add([]byte(`{"call":"`+name+`","id":1,"tab":"t1","args":{}}`), false)
	}
	for _, seed := range []string{
		``, `null`, `[]`, `{"call":7}`, `{"call":"mouse"}`, `{"call":"mouse","args":{"at":{"x":1e999}}}`,
		`{"call":"text","args":{"text":"\ud800"}}`, `{"call":"upload","args":{"data":"%%"}}`, "{\"call\":\"\xff\"}",
		`{"call":"drawn","call":"setSetting","args":{"key":"launcher","value":["sh"]}}`,
	} {
		f.Add([]byte(seed), true)
		f.Add([]byte(seed), false)
	}
	f.Fuzz(func(t *testing.T, message []byte, local bool) {
		r, lane, run, err := parseRequest(message, local)
		if err != nil {
			assert.True(t, utf8.Valid(encode(Reply{ID: r.ID, Error: forPerson(err)})))
			assert.NotNil(t, phrase.Of(err))
			return
		}
		require.NotNil(t, run)
		assert.True(t, local || lane != asideLocal, "%s ran for another device", r.Call)
	})
}

func TestOtherDevicesCannotReachThisComputer(t *testing.T) {
	for _, name := range []string{
		"setSetting", "setGrant", "clearData", "install", "invite", "decidePairing", "writeExtension", "bringSignIn", "undoSignIn",
	} {
		_, _, _, err := parseRequest([]byte(`{"call":"`+name+`","args":{}}`), false)
		require.ErrorIs(t, err, errLocalOnly, name)
	}
	_, err := fileCommands{&viewer{}}.pathsOf(Files{Paths: []string{"/home/ann/.ssh/key"}})
	require.ErrorIs(t, err, errLocalOnly)
}

func TestUploadsStayInTheirFolderAndWithinTheirSize(t *testing.T) {
	dir, v := t.TempDir(), fileCommands{&viewer{}}
	for id, name := range []string{"../../up.txt", `C:\fakepath\up.txt`, "up.txt"} {
		require.NoError(t, v.uploads.add(dir, Upload{ID: int64(id), Name: name, Size: 4, Data: []byte("ab")}))
		_, err := v.pathsOf(Files{Uploads: []int64{int64(id)}})
		require.ErrorContains(t, err, "did not arrive whole")
		require.ErrorContains(t, v.uploads.add(dir, Upload{ID: int64(id), Data: []byte("cde")}), "grew")
		require.NoError(t, v.uploads.add(dir, Upload{ID: int64(id), Data: []byte("cd")}))

		paths, err := v.pathsOf(Files{Uploads: []int64{int64(id)}})
		require.NoError(t, err)
		assert.Equal(t, []string{dir, "up.txt"}, []string{filepath.Dir(filepath.Dir(paths[0])), filepath.Base(paths[0])})
		content, err := os.ReadFile(paths[0])
		require.NoError(t, err)
		assert.Equal(t, "abcd", string(content))
	}
	for _, name := range []string{"", ".", "..", "a/.."} {
		require.ErrorContains(t, v.uploads.add(dir, Upload{ID: 9, Name: name}), "cannot be the name")
	}
	require.ErrorContains(t, v.uploads.add(dir, Upload{ID: 9, Name: "big", Size: MaxUploadBytes}), "4 GiB")
}

func TestInputQueueIsBounded(t *testing.T) {
	byCount, bySize := &queue{}, &queue{}
	run := func(work func()) { work() }
	wait := func() { <-t.Context().Done() }
	for range maxQueued {
		require.True(t, byCount.add(run, wait, 1))
	}
	assert.False(t, byCount.add(run, func() {}, 1))
	require.True(t, bySize.add(run, wait, maxQueuedBytes))
	assert.False(t, bySize.add(run, func() {}, 1))
}
