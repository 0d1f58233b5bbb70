package backend

import (
	"log/slog"
	"testing"

	"github.com/stretchr/testify/require"

	"pillion/backend/internal/process/api"
)

// If it did, quit would take it for its successor and return early, and the next call would be cut off.
func TestAQuittingPillionDoesNotAnswer(t *testing.T) {
	home := Home(t.TempDir())
	defer slog.SetDefault(slog.Default())
	b, err := Open(t.Context(), home, Options{})
	require.NoError(t, err)
	defer b.Close()
	require.True(t, api.Answers(t.Context(), home))

	quit := make(chan error, 1)
	go func() { quit <- Client{Home: home}.Quit(t.Context()) }()
	<-b.Done()
	require.False(t, api.Answers(t.Context(), home))
	require.Empty(t, quit)

	b.Close()
	require.NoError(t, <-quit)
	require.NoFileExists(t, home.Path("endpoint.json"))
}
