package tools

import (
	"pillion/backend/internal/tab/action"
)

type keysArgs struct {
	Text string `json:"text" doc:"Typed first, where the focus is; a line break is not Enter"`
	Keys string `json:"keys" is:"mayBeEmpty" doc:"Then pressed, e.g. \"ctrl+a shift+arrowdown enter\""`
	Common
}

var keysTool = define("browser_keys", acts, "Type text and press keys in the focused element. Returns what changed.", pressKeys)

func pressKeys(c *call, args keysArgs) error {
	chords, err := action.ParseKeys(args.Keys)
	if err != nil {
		return err
	}
	if args.Text == "" && len(chords) == 0 {
		return invalid("Give text to type, keys to press, or both.")
	}
	return runSteps(c, action.Step{Op: "keys", Value: &args.Text, Chords: chords})
}
