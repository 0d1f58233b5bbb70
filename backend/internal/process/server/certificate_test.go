package server

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pillion/backend/internal/base/settings"
)

func TestACertificateWithADamagedKeyIsNotReplaced(t *testing.T) {
	home, names := settings.Home(t.TempDir()), []string{"localhost"}
	damaged, err := selfSign(names)
	require.NoError(t, err)
	damaged.Key = damaged.Key[1:]
	require.NoError(t, settings.Save(home.Path("certificate.json"), certificateVersion, damaged))

	_, err = certificateFor(home, names)
	require.ErrorContains(t, err, "certificate.json is damaged")
	var kept storedCertificate
	require.NoError(t, settings.Load(home.Path("certificate.json"), certificateVersion, &kept))
	assert.Equal(t, damaged, kept)
}
