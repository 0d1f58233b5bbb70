package storagestate

import (
	"bytes"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"

	"pillion/backend/internal/base/policy"
)

func FuzzRead(f *testing.F) {
	f.Add([]byte(`{"cookies":[{"name":"a","value":"b","domain":".shop.test","path":"/","expires":4e9,"sameSite":"Lax","partitionKey":"https://a.test"}],}`))
	f.Add([]byte(`// saved
{"origins":[{"origin":"https://shop.test:8443","localStorage":[{"name":"a","value":"b"}],"indexedDB":[{}]}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		state, err := Read(bytes.NewReader(data))
		if err != nil {
			return
		}
		_, err = json.Marshal(state.Cookies)
		require.NoError(t, err)
		for origin, items := range state.LocalStorage {
			// They are put into a script as they are.
			for _, item := range items {
				for _, literal := range item {
					require.NoError(t, json.Unmarshal([]byte(literal), new(string), jsontext.AllowInvalidUTF8(true)))
				}
			}
			require.Equal(t, origin, policy.Origin(origin))
		}
	})
}
