package settings

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func homeWith(t *testing.T, text string) Home {
	home := Home(t.TempDir())
	require.NoError(t, os.WriteFile(home.Path("settings.json"), []byte(text), 0o600))
	return home
}

func textOf(t *testing.T, path string) string {
	saved, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(saved)
}

func TestEveryKeyHasARuleAndIsDocumented(t *testing.T) {
	keys := slices.Sorted(maps.Keys(Defaults().values()))
	assert.Equal(t, keys, slices.Sorted(maps.Keys(rules)))
	manual := textOf(t, "../../../../docs/settings.md")
	for _, key := range keys {
		assert.Contains(t, manual, "| `"+key+"` |")
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "{\n  \"quality\": 50,\n  \"defaultBrowser\": \"浏览器\"\n}\n"
	windows := strings.ReplaceAll(clean, "\n", "\r\n")
	utf16 := func(order unicode.Endianness) string {
		encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(windows)
		require.NoError(t, err)
		return encoded
	}
	want := Defaults()
	want.Quality, want.DefaultBrowser = 50, "浏览器"
	for name, text := range map[string]string{
		"clean":                       clean,
		"Notepad":                     "\ufeff" + windows,
		"PowerShell":                  utf16(unicode.LittleEndian),
		"big-endian":                  utf16(unicode.BigEndian),
		"comments and trailing comma": "// mine\n{\"quality\": 50, /* why */ \"defaultBrowser\": \"浏览器\",} // end",
		"null for a default":          `{"quality": 50, "maxFps": null, "defaultBrowser": " 浏览器 "}`,
	} {
		store, err := Open(homeWith(t, text))
		require.NoError(t, err, name)
		assert.Equal(t, want, store.Get(), name)
		require.NoError(t, store.Set("maxFps", []byte("10")), name)
		require.NoError(t, store.Set("maxFps", []byte("null")), name)
		require.NoError(t, store.Problem(), name)
		assert.Equal(t, want, store.Get(), name)
	}
	for _, empty := range []string{"", "\r\n", "\ufeff"} {
		store, err := Open(homeWith(t, empty))
		require.NoError(t, err)
		assert.Equal(t, Defaults(), store.Get())
	}
}

func TestAChangeKeepsWhatThePersonWrote(t *testing.T) {
	home := homeWith(t, "{\n  // slow link\n  \"quality\": 50,\n  \"later\": {\"a\": [1]} // unknown\n}\n")
	store, err := Open(home)
	require.NoError(t, err)
	changes := 0
	stop := store.Watch(func() { changes++ })
	require.NoError(t, store.Update(func(s *Settings) { s.Quality, s.UploadDirs = 60, []string{"/a"} }))
	assert.Equal(t, "{\n  // slow link\n  \"quality\": 60,\n  \"later\": {\"a\": [1]}, // unknown\n  \"uploadDirs\": [\"/a\"],\n  \"version\": 1\n}\n", textOf(t, store.Path()))

	stop()
	require.NoError(t, os.WriteFile(store.Path(), []byte(`{"mobile": false}`), 0o600))
	require.NoError(t, store.Set("mode", []byte(`"Window"`)))
	assert.False(t, store.Get().Mobile, "an edit made meanwhile is kept")
	assert.Equal(t, ModeWindow, store.Get().Mode)
	assert.Equal(t, 1, changes)
}

func TestABrokenFileIsReportedAndLeftAlone(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"quality\": 50\n\"mode\": \"window\"\n}": "line 3",
		"{\n\n\"quality\": 500}":                      "line 3: quality must be a whole number from 1 to 100",
		"{\n\"downloadDir\": \"C:\\Users\\me\"}":      "write each backslash twice",
		"{\"defaultBrowser\": \"caf\xe9\"}":           "line 1",
		"[]":                                          "must be an object",
		`{"version": 2, "quality": "best"}`:           "newer Pillion",
	} {
		home := homeWith(t, "{}")
		store, err := Open(home)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(store.Path(), []byte(text), 0o600))
		_, err = Open(home)
		require.ErrorContains(t, err, want)
		require.ErrorContains(t, store.Set("maxFps", []byte("10")), want)
		assert.Equal(t, text, textOf(t, store.Path()))
		assert.Equal(t, Defaults(), store.Get())
	}
}

func TestABadValueNamesItsKeyAndChangesNothing(t *testing.T) {
	store, err := Open(Home(t.TempDir()))
	require.NoError(t, err)
	for key, values := range map[string][]string{
		"mode":           {`"visible"`, `1`},
		"searchUrl":      {`"https://example.test/"`, `"javascript:%s"`},
		"proxy":          {`"ftp://host"`, `"http://user:secret@host:1"`, `"http://host/path"`},
		"idleMinutes":    {`-1`, `"soon"`, `""`, `"null"`},
		"quality":        {`0`, `1.5`, `{`, ``},
		"allowEval":      {`"no"`},
		"lang":           {`"not a language"`},
		"downloadDir":    {`"relative"`},
		"uploadDirs":     {`"/a"`, `["a"]`},
		"port":           {`70000`},
		"chromiumArgs":   {`["--remote-debugging-port=1"]`, `["https://example.test"]`},
		"remoteBrowsers": {`[{"id":"user","url":"ws://a"}]`, `[{"id":"a","url":"ws://a"},{"id":"a","url":"ws://b"}]`, `[{"id":"a"}]`},
	} {
		for _, value := range values {
			require.ErrorContains(t, store.Set(key, []byte(value)), key+" must be "+rules[key].allowed, value)
		}
	}
	require.ErrorContains(t, store.Set("colour", []byte("1")), `no setting named "colour"`)
	require.ErrorContains(t, store.Update(func(s *Settings) { s.MaxFPS = 0 }), "maxFps must be")
	assert.Equal(t, Defaults(), store.Get())
	assert.NoFileExists(t, store.Path())
}

func TestValuesAsPeopleTypeThem(t *testing.T) {
	t.Setenv("HOME", "/home/a")
	store, err := Open(homeWith(t, `{"proxy": "localhost:8080/", "lang": "zh_cn", "downloadDir": "~/Downloads", "executablePath": "\"/opt/my browser\"", "uploadDirs": ["", " /a "]}`))
	require.NoError(t, err)
	got := store.Get()
	assert.Equal(t, []string{"http://localhost:8080", "zh-CN", "/home/a/Downloads", "/opt/my browser"}, []string{got.Proxy, got.Lang, store.DownloadDir(), got.ExecutablePath})
	assert.Equal(t, []string{"/a"}, got.UploadDirs)

	store, err = Open(homeWith(t, `{"port": " 17500", "quality": 55.0, "allowEval": "False"}`))
	require.NoError(t, err)
	got = store.Get()
	assert.Equal(t, []any{17500, 55, false}, []any{got.Port, got.Quality, got.AllowEval})
}

func TestGrantsLastAndAFailedSaveChangesNothing(t *testing.T) {
	home := Home(t.TempDir())
	grants, err := OpenGrants(home)
	require.NoError(t, err)
	require.NoError(t, grants.Set("shop.test", true))
	require.NoError(t, grants.Set("bank.test", false))
	require.NoError(t, grants.Set("gone.test", true))
	require.NoError(t, grants.Remove("gone.test"))

	grants, err = OpenGrants(home)
	require.NoError(t, err)
	require.NoError(t, Save(home.Path("grants.json"), grantsVersion+1, grants.All()))
	require.Error(t, grants.Set("bank.test", true))
	assert.Equal(t, map[string]bool{"shop.test": true, "bank.test": false}, grants.All())
	allowed, known := grants.Get("bank.test")
	assert.Equal(t, []bool{false, true}, []bool{allowed, known})
}
