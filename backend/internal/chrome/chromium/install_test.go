package chromium

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pillion/backend/internal/base/settings"
)

type entry struct {
	name    string
	mode    fs.FileMode
	content string
}

var (
	here    = platforms[thisPlatform]
	top     = "chrome-" + here.name + "/"
	program = entry{top + here.program, 0o755, "#!/bin/sh\nexec chromium \"$@\"\n"}
)

func archiveOf(t *testing.T, entries ...entry) []byte {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, e := range entries {
		header := &zip.FileHeader{Name: e.name}
		header.SetMode(e.mode)
		file, err := writer.CreateHeader(header)
		require.NoError(t, err)
		_, err = file.Write([]byte(e.content))
		require.NoError(t, err)
	}
	require.NoError(t, writer.Close())
	return archive.Bytes()
}

// serveMirror serves an index in Chrome for Testing's format, and the archive through send.
func serveMirror(t *testing.T, send http.HandlerFunc) mirror {
	archive := "/150.0.7000.1/" + here.name + "/chrome-" + here.name + ".zip"
	base := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/" + indexName:
			_, _ = fmt.Fprintf(w, `{"timestamp":"2026-01-01T00:00:00.000Z","channels":{
				"Beta":{"channel":"Beta","version":"151.0.1.0","revision":"2","downloads":{"chrome":[{"platform":%[1]q,"url":"http://%[2]s/beta.zip"}]}},
				"Stable":{"channel":"Stable","version":"150.0.7000.1","revision":"1","downloads":{
					"chrome":[{"platform":"win32","url":"http://%[2]s/other.zip"},{"platform":%[1]q,"url":"http://%[2]s%[3]s"}],
					"chromedriver":[{"platform":%[1]q,"url":"http://%[2]s/driver.zip"}]}}}}`, here.name, r.Host, archive)
		case archive:
			send(w, r)
		default:
			http.NotFound(w, r)
		}
	})
	return mirror{index: base + "/" + indexName, files: base}
}

func sending(archive []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", strconv.Itoa(len(archive)))
		_, _ = w.Write(archive)
	}
}

func useMirrors(t *testing.T, sources ...mirror) {
	t.Setenv("PILLION_BROWSER_MIRROR", "")
	before := publicMirrors
	publicMirrors = sources
	t.Cleanup(func() { publicMirrors = before })
}

func TestInstallFallsBackToTheMirrorAndTheBrowserRuns(t *testing.T) {
	archive := archiveOf(t, entry{top, fs.ModeDir | 0o755, ""}, program,
		entry{top + "Versions/Current", fs.ModeSymlink | 0o777, "150"}, entry{top + "Versions/150/data.pak", 0o644, "data"})
	official := serveMirror(t, http.NotFound)
	official.files = ""
	useMirrors(t, official, serveMirror(t, sending(archive)))
	source := newSource(t, nil)

	var last [2]int64
	path, err := Install(t.Context(), source.home, func(received, total int64) { last = [2]int64{received, total} })
	require.NoError(t, err)
	assert.Equal(t, [2]int64{int64(len(archive)), int64(len(archive))}, last)
	assert.FileExists(t, source.home.Path(installFolder, top, "Versions/Current/data.pak"))
	found, err := Find(source.home, "")
	require.NoError(t, err)
	assert.Equal(t, path, found[0], "a downloaded browser comes before the system's")
	e := connect(t, source)
	e.visit(t, "about:blank")
	require.NoError(t, e.Close(t.Context()))

	require.NoError(t, Uninstall(source.home))
	assert.Empty(t, Installed(source.home))
	assert.DirExists(t, string(source.profile))
}

func TestABrokenDownloadLeavesTheEarlierOneAndNothingElse(t *testing.T) {
	home := settings.Home(filepath.Join(t.TempDir(), "home"))
	good := archiveOf(t, program)
	official := serveMirror(t, sending(good))
	official.files = ""
	useMirrors(t, official)
	installed, err := Install(t.Context(), home, nil)
	require.NoError(t, err)

	ctx, cancel := context.WithCancel(t.Context())
	for _, broken := range []struct {
		want string
		send http.HandlerFunc
	}{
		{"unexpected EOF", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", strconv.Itoa(len(good)))
			_, _ = w.Write(good[:20])
		}},
		{"damaged", sending([]byte("<html>Sign in to this network</html>"))},
		{"checksum", sending(bytes.Replace(good, []byte("exec"), []byte("EXEC"), 1))},
		{"holds no browser", sending(archiveOf(t, entry{"readme", 0o644, ""}))},
		{"escapes", sending(archiveOf(t, program, entry{"../../../escaped", 0o644, ""}))},
		{"escapes", sending(archiveOf(t, program, entry{"up", fs.ModeSymlink, "../../.."}, entry{"up/escaped", 0o644, ""}))},
		{"leads nowhere", sending(archiveOf(t, program, entry{"up", fs.ModeSymlink, "../../.."}))},
		{"canceled", func(_ http.ResponseWriter, r *http.Request) { cancel(); <-r.Context().Done() }},
	} {
		t.Setenv("PILLION_BROWSER_MIRROR", serveMirror(t, broken.send).files)
		_, err := Install(ctx, home, nil)
		require.ErrorContains(t, err, broken.want)
		content, err := os.ReadFile(installed)
		require.NoError(t, err)
		assert.Equal(t, program.content, string(content))
		assert.NoDirExists(t, home.Path(installFolder+".partial"))
		assert.NoFileExists(t, home.Path("..", "escaped"))
	}
}

func TestLinuxOnARMIsPointedToThePackageManager(t *testing.T) {
	assert.ErrorContains(t, canInstall("linux/riscv64"), "package manager")
}
