package settings

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pillion/backend/internal/base/phrase"
)

func TestAValueThatCannotWorkIsRefusedButStillOpens(t *testing.T) {
	folder := t.TempDir()
	file, missing, dangling := filepath.Join(folder, "file"), filepath.Join(folder, "missing"), filepath.Join(folder, "link")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	require.NoError(t, os.Symlink(filepath.Join(missing, "disk"), dangling))
	for _, bad := range []struct {
		key    string
		value  any
		reason string
	}{
		{"downloadDir", filepath.Join(file, "below"), "is a file"},
		{"downloadDir", filepath.Join(dangling, "below"), "cannot make"},
		{"uploadDirs", []string{folder, file}, "is a file"},
		{"executablePath", missing, "no program"},
		{"executablePath", file, "no program"},
		{"executablePath", folder, "no program"},
		{"launcher", []string{missing, "chromium"}, "no program"},
		{"proxy", "http://a,b.test:8080", "not the name of a server"},
		{"searchUrl", "https://a,b.test/?q=%s", "not the name of a server"},
		{"sharingHosts", []string{"a.test,b.test"}, "not the name of a server"},
		{"remoteBrowsers", []RemoteBrowser{{"grid", "ws://grid.test:70000"}}, "no port 70000"},
	} {
		value, _ := json.Marshal(bad.value)
		store, err := Open(Home(t.TempDir()))
		require.NoError(t, err)
		refusal := phrase.Of(store.Set(bad.key, value))
		require.NotNil(t, refusal, "%s %s", bad.key, value)
		assert.Contains(t, refusal.Error(), bad.reason)
		assert.Equal(t, Defaults(), store.Get())

		store, err = Open(homeWith(t, fmt.Sprintf("{%q: %s}", bad.key, value)))
		require.NoError(t, err)
		require.NoError(t, store.Set("quality", []byte("50")))
		assert.JSONEq(t, string(value), string(store.Get().values()[bad.key]))
	}
}

func TestADownloadsFolderIsMadeAndLeftEmpty(t *testing.T) {
	store, err := Open(Home(t.TempDir()))
	require.NoError(t, err)
	folder, _ := json.Marshal(filepath.Join(t.TempDir(), "new", "downloads"))
	require.NoError(t, store.Set("downloadDir", folder))
	left, err := os.ReadDir(store.DownloadDir())
	require.NoError(t, err)
	assert.Empty(t, left)
}
