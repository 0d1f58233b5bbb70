package chromium

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestBlockingAppLinksKeepsTheOtherPreferences(t *testing.T) {
	const others = `{"policy":{"last_statistics_update":"7"},"session":{"restore_on_startup":1},` +
		`"history":{"saving_disabled":true},"autofill":{"profile_enabled":false,"other":1},"zoom":{"level":1234567890123456789}}`
	p := profile(t.TempDir())
	require.NoError(t, p.setPreferences(true))
	path := p.path("Default", "Preferences")
	require.NoError(t, os.WriteFile(path, []byte(others), 0o600))
	read := func(block bool) string {
		require.NoError(t, p.setPreferences(block))
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		return string(text)
	}
	require.Contains(t, read(true), `"url_blocklist":["*"]`)
	require.Equal(t, others, read(false))
}
