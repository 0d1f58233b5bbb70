package client

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pillion/backend/internal/process/api"
)

func TestOnlyAnOlderVersionIsReplaced(t *testing.T) {
	rising := []string{"0.1.0", "0.2.0-rc.1", "0.2.0", "0.2.0-9-gabc1234", "0.2.0-10-g1234abc", "0.10.0"}
	for i, running := range rising {
		for j, own := range rising {
			assert.Equal(t, i < j, isOlder(running, own), "%s and %s", running, own)
		}
		assert.False(t, isOlder("", running) || isOlder("nightly", running) || isOlder(running, "nightly"))
	}
}

func TestAPillionIsIdleOnlyWhenARestartLosesNothing(t *testing.T) {
	assert.False(t, inUse(api.Status{
		Agents:   []api.AgentStatus{{Name: "waiting"}},
		Browsers: []api.BrowserStatus{{Kind: "own", Status: "closed", Tabs: 3}, {Kind: "remote", Status: "running", Tabs: 3}},
	}))
	for _, status := range []api.Status{
		{TakenOver: true}, {Waiting: []api.Request{{}}}, {Agents: []api.AgentStatus{{Busy: true}}}, {Agents: []api.AgentStatus{{Tab: "t1"}}},
		{Browsers: []api.BrowserStatus{{Kind: "own", Status: "running", Tabs: 1}}},
	} {
		assert.True(t, inUse(status), "%+v", status)
	}
}
