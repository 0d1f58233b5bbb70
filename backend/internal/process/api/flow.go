package api

import (
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/process/server"
)

// RunFlowOp replays a flow to its end, however long that takes. A command that goes away stops it.
var RunFlowOp = server.Op[FlowRun, flow.Outcome]{Name: "run-flow", Access: server.Agents}

// FlowRun asks for one replay, by an agent that ends with it.
type FlowRun struct {
	Agent   string `json:"agent"`
	WorkDir string `json:"workDir"`
	Name    string `json:"name"`
	// File is the flow itself. Without it, the saved one of that name runs.
	File   string      `json:"file,omitzero"`
	Params flow.Values `json:"params"`
	flow.Place
}
