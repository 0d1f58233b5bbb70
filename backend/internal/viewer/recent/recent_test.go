package recent

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pillion/backend/internal/base/settings"
)

func TestSuggestionsPreferTheTypedStartThenTheMostVisited(t *testing.T) {
	s := Open(settings.Home(t.TempDir()))
	defer s.Close()
	s.NoteVisit("https://www.news.test/", "Front page", true)
	for range 2 {
		s.NoteVisit("https://blog.test/often", "News of the week", true)
	}
	s.NoteVisit("https://blog.test/%E6%96%B0%E9%97%BB", "", true)
	s.NoteVisit("https://blog.test/%E6%96%B0%E9%97%BB", "Late news", false)
	for typed, want := range map[string][]string{
		"NEWS": {"Front page", "News of the week", "Late news"}, "http://news": {"Front page", "News of the week", "Late news"},
		"week blog": {"News of the week"}, "新闻": {"Late news"}, " ": nil, "https://": nil, "100%": nil,
	} {
		var titles []string
		for _, visit := range s.Suggest(typed) {
			titles = append(titles, visit.Title)
		}
		assert.Equal(t, want, titles, typed)
	}
}

func TestARestartKeepsAllButPrivateDownloadsAndFailsUnfinishedOnes(t *testing.T) {
	home := settings.Home(t.TempDir())
	s := Open(home)
	s.SetViewed("t2")
	s.NoteDownload(Download{ID: "a", State: "downloading"})
	s.NoteDownload(Download{ID: "b", State: "done", Private: true})
	require.NoError(t, s.Close())

	s = Open(home)
	assert.Equal(t, "t2", s.Viewed())
	assert.Equal(t, []Download{{ID: "a", State: "failed", Failure: "closed"}}, s.Downloads())
	require.NoError(t, s.Clear())
	assert.Empty(t, Open(home).Downloads())

	require.NoError(t, os.WriteFile(s.path, []byte("{"), 0o600))
	s = Open(home)
	assert.Empty(t, s.Viewed())
	s.SetViewed("t3")
	require.NoError(t, s.Close())
	assert.Equal(t, "t3", Open(home).Viewed())
	kept, _ := filepath.Glob(s.path + ".damaged-*")
	assert.Len(t, kept, 1)
}
