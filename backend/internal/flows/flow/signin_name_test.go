package flow

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pillion/backend/internal/base/settings"
)

func TestRenamingASignInChangesOnlyItsNameInFlows(t *testing.T) {
	store := NewStore(settings.Home(t.TempDir()), func(Step) error { return nil })
	using := func(secret string) string {
		return fmt.Sprintf(`{"version": 1, "params": {}, "steps": [ // shop.password
			{"op": "set_value", "target": {"role": "textbox", "name": "Password"}, "secret": "%s"}]}`, secret)
	}
	files := map[string][2]string{
		"buy":     {using("Shop.password"), using("store.password")},
		"broken":  {using("shop.code") + "}", using("store.code") + "}"},
		"longer":  {using("shop.eu.password"), using("shop.eu.password")},
		"escaped": {using(`\u0073hop.password`), using(`\u0073hop.password`)},
	}
	for name, texts := range files {
		require.NoError(t, settings.WriteWhole(store.Path(name), []byte(texts[0])))
	}
	changed, failed := store.RenameSignIn("shop", "store")
	assert.Equal(t, [][]string{{"broken", "buy"}, {"escaped"}}, [][]string{changed, failed})
	for name, texts := range files {
		text, err := os.ReadFile(store.Path(name))
		require.NoError(t, err)
		assert.Equal(t, texts[1], string(text), name)
	}
}
