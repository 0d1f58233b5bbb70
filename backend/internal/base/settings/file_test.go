package settings

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestVersionedFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "list.json")
	list := []string{"untouched"}
	require.NoError(t, Load(path, 1, &list))
	assert.Equal(t, []string{"untouched"}, list)

	require.NoError(t, Save(path, 2, []string{"a"}))
	saved := textOf(t, path)
	require.ErrorIs(t, Load(path, 1, &list), ErrNewer)
	require.ErrorIs(t, Save(path, 1, list), ErrNewer)
	assert.Equal(t, saved, textOf(t, path))
	require.NoError(t, Load(path, 2, &list))
	assert.Equal(t, []string{"a"}, list)

	require.NoError(t, os.WriteFile(path, []byte(saved[:10]), 0o600))
	assert.ErrorContains(t, Load(path, 2, &list), "list.json is damaged")
}

func TestAFileThatCannotBeReadWholeIsNeverOverwritten(t *testing.T) {
	type item struct {
		Name string `json:"name"`
	}
	for _, damaged := range []string{
		"", "null", `{"version":1,"data":[{"name":"a"}`, `{"version":1,"data":[{"nbme":"a"}]}`, `{"version":1,"dbta":[]}`,
		`{"vfrsion":1,"data":[]}`, `{"data":[]}`, `{"version":1}`, `{"version":1,"data":[],"more":1}`, `{"version":1,"data":[{"name":1}]}`,
		`{"version":1,"data":[{"name":"a","name":"b"}]}`, "{\"version\":1,\"data\":[{\"name\":\"\xe4\"}]}",
	} {
		path := filepath.Join(t.TempDir(), "list.json")
		require.NoError(t, os.WriteFile(path, []byte(damaged), 0o600))
		require.ErrorContains(t, Load(path, 1, new([]item)), "list.json is damaged", damaged)
		require.ErrorContains(t, Save(path, 1, []item{}), "list.json is damaged", damaged)
		assert.Equal(t, damaged, textOf(t, path))

		require.NoError(t, SaveOrSetAside(path, 1, []item(nil)))
		require.NoError(t, Load(path, 1, new([]item)))
		kept, _ := filepath.Glob(path + ".damaged-*")
		require.Len(t, kept, 1)
		assert.Equal(t, damaged, textOf(t, kept[0]))
	}
}

func TestOnlyTheCopiesThatAKillLeftAreRemoved(t *testing.T) {
	home := Home(t.TempDir())
	const beingWritten = "bridge.json1234567890"
	stays := map[string]bool{
		"signins.json3141592653": false, "signins.key271828182": false, "profile/tabs.json1414213562": false,
		"timeline/entries.jsonl1732050807": false, "elsewhere/results.csv2236067977": false,
		"signins.json": true, "signins.json2": true, "signins.json20250607": true, "signins.json.1750000000": true,
		"downloads/a.json1234567890": true, "elsewhere/other.csv2236067977": true, beingWritten: true,
	}
	for name := range stays {
		require.NoError(t, os.MkdirAll(filepath.Dir(home.Path(name)), 0o700))
		require.NoError(t, os.WriteFile(home.Path(name), nil, 0o600))
		require.NoError(t, os.Chtimes(home.Path(name), started, started.Add(-time.Minute)))
	}
	require.NoError(t, os.Chtimes(home.Path(beingWritten), started, started.Add(time.Minute)))
	home.RemoveLeftovers()
	require.NoError(t, WriteWhole(home.Path("elsewhere", "results.csv"), nil))
	for name, want := range stays {
		assert.Equal(t, want, exists(home.Path(name)), name)
	}
}
