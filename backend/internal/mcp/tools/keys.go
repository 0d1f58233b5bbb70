package tools

import (
	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/flows/recording"
)

type keysArgs struct {
	step.KeysArgs
	Common
}

func (a keysArgs) drafts(c *call, _ error) []flow.Draft { return recording.Keys(c.Session, a.KeysArgs) }

var keysTool = define("browser_keys", acts, "Type text and press keys in the focused element. Returns what changed.", pressKeys)

func pressKeys(c *call, args keysArgs) error {
	keys, err := args.Parse()
	if err != nil {
		return err
	}
	return c.report(c.Act(keys))
}
