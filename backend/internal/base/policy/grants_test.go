package policy

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pillion/backend/internal/base/settings"
)

func TestOnlyASiteCanBeTypedAsOne(t *testing.T) {
	grants, err := settings.OpenGrants(settings.Home(t.TempDir()))
	require.NoError(t, err)
	for _, typed := range []string{"", "a,b.localhost", "a;b.test", "a..test", ".test", "(a).test", "a.*.test", "*"} {
		require.ErrorContains(t, Grant(grants, typed, true), "is not a site", typed)
		_, err := SignInOrigin(typed)
		require.ErrorContains(t, err, "is not a site", typed)
	}
	for _, typed := range []string{"localhost:3000", "my_nas", "bücher.test", "a.test.", "[::1]:80", "10.0.0.1", "https://a.test/b,c"} {
		require.NoError(t, Grant(grants, typed, true), typed)
		_, err := SignInOrigin(typed)
		require.NoError(t, err, typed)
	}
	require.NoError(t, Grant(grants, "*.a.test", true))
	require.NoError(t, Grant(grants, "file:///notes", true))

	require.NoError(t, grants.Set("a,b.localhost", true))
	require.NoError(t, Grant(grants, "a,b.localhost", false), "a stored answer can still be changed")
	assert.False(t, grants.All()["a,b.localhost"])
}
