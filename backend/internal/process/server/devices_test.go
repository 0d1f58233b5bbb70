package server

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"pillion/backend/internal/base/settings"
)

func TestAnInvitationExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		devices, err := openDevices(settings.Home(t.TempDir()))
		require.NoError(t, err)
		pairAfter := func(wait time.Duration) error {
			code, _, err := devices.invite()
			require.NoError(t, err)
			time.Sleep(wait)
			_, err = devices.pair(code, "Phone")
			return err
		}
		require.NoError(t, pairAfter(5*time.Minute-time.Second))
		require.ErrorIs(t, pairAfter(5*time.Minute+time.Second), errNotInvited)
		require.Len(t, devices.list(), 1)
	})
}

func TestDevicesGetDistinctNamesAndAreSeenUntilTheyLeave(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		devices, err := openDevices(settings.Home(t.TempDir()))
		require.NoError(t, err)
		var key string
		for range 3 {
			code, _, _ := devices.invite()
			key, err = devices.pair(code, "iPhone")
			require.NoError(t, err)
		}
		_, _, leave := devices.admit(t.Context(), key)
		time.Sleep(time.Hour)
		last := devices.list()[2]
		require.Equal(t, []any{"iPhone (3)", true}, []any{last.Name, devices.connected(last.ID)})
		leave()
		require.False(t, devices.connected(last.ID))
		require.Equal(t, time.Now(), devices.list()[2].LastSeen)
	})
}
