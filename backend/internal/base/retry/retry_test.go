package retry

import (
	"context"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestUntilEndsWithTheTryOrTheWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var waits []time.Duration
		assert.NoError(t, Until(Every(t.Context(), time.Second), func(waited time.Duration) (bool, error) {
			waits = append(waits, waited)
			return len(waits) == 3, nil
		}))
		assert.Equal(t, []time.Duration{0, time.Second, 2 * time.Second}, waits)

		assert.ErrorIs(t, Until(nil, func(time.Duration) (bool, error) { return false, io.EOF }), io.EOF)

		ctx, cancel := context.WithTimeoutCause(t.Context(), time.Minute, io.EOF)
		defer cancel()
		assert.ErrorIs(t, Until(Every(ctx, time.Hour), func(time.Duration) (bool, error) { return false, nil }), io.EOF)
	})
}
