package daemon

import (
	"errors"
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/process/api"
)

func TestTheLogIsMaskedAndBounded(t *testing.T) {
	home, redactor := settings.Home(t.TempDir()), &redact.Redactor{}
	redactor.Remember(`correct "horse"`)
	defer slog.SetDefault(slog.Default())
	defer startLog(home, redactor)()

	slog.Warn(`typed correct "horse"`, "error", errors.New("refused\nCookie: session=abc123"), "url", "https://a.test/?password=hunter22")
	text, err := os.ReadFile(home.Path(api.LogFile))
	require.NoError(t, err)
	require.Equal(t, 3, strings.Count(string(text), redact.Mask))
	require.NotRegexp(t, "horse|abc123|hunter22", string(text))

	for range 70 {
		slog.Info(strings.Repeat("x", 100_000))
	}
	require.Eventually(t, func() bool {
		files, _ := os.ReadDir(string(home))
		return len(files) == 2
	}, 20*time.Second, 10*time.Millisecond, "the log and one older file")
}
