package fakebrowser

import (
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"pillion/backend/internal/chrome/cdp"
)

// params contains every parameter that the model reads, of any command.
type params struct {
	Function  string `json:"functionDeclaration"`
	Arguments []struct {
		Value  cdp.Raw `json:"value"`
		Object string  `json:"objectId"`
	} `json:"arguments"`
	Expression string `json:"expression"`
	ReplMode   bool   `json:"replMode"`
	Node       int    `json:"backendNodeId"`
	URL        string `json:"url"`
	Accept     bool   `json:"accept"`
	Width      int    `json:"width"`
	Features   []struct {
		Value string `json:"value"`
	} `json:"features"`
	Type   string   `json:"type"`
	Y      float64  `json:"y"`
	Button string   `json:"button"`
	Key    string   `json:"key"`
	Text   string   `json:"text"`
	Files  []string `json:"files"`
}

// The arguments of a call into the engine count from 1, after the export's name.

func (c Command) decode(index int, into any) { _ = cdp.Decode(c.params.Arguments[index].Value, into) }

func (c Command) text(index int) (text string) {
	c.decode(index, &text)
	return text
}

// nodes returns the arguments that are nodes.
func (c Command) nodes() (nodes []int) {
	for _, argument := range c.params.Arguments {
		if id, err := strconv.Atoi(argument.Object); err == nil {
			nodes = append(nodes, id)
		}
	}
	return nodes
}

// waits is how long the engine takes to run an export that waits.
func (c Command) waits() time.Duration {
	milliseconds := 0
	switch c.Method {
	case "engine.changing":
		c.decode(1, &milliseconds)
		milliseconds += 16
	case "engine.frame":
		milliseconds = 16
	case "engine.nextChange":
		c.decode(1, &milliseconds)
	}
	return time.Duration(milliseconds) * time.Millisecond
}

// packed is an export's answer as the protocol carries it.
func packed(answer any) object {
	text, err := json.Marshal(answer)
	if err != nil {
		panic(err)
	}
	return object{"result": object{"deepSerializedValue": object{"type": "array", "value": []object{{"value": string(text)}}}}}
}
