// Package api is what the running Pillion and its commands agree on: the requests,
// their types, and the locks that keep one process for each home.
package api

import (
	"context"

	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/chrome/bridge"
	"pillion/backend/internal/mcp/tools"
	"pillion/backend/internal/process/server"
)

// Version is this build's. The backend package sets it from the linker's value.
var Version string

// What commands ask of the running Pillion.
var (
	PingOp    = server.Op[server.None, server.None]{Name: "ping", Access: server.Agents}
	StatusOp  = server.Op[server.None, Status]{Name: "status", Access: server.Agents}
	EndTurnOp = server.Op[TurnOwner, []string]{Name: "end-turn", Access: server.Agents}
	ShowOp    = server.Op[string, bool]{Name: "show", Access: server.Person}
	QuitOp    = server.Op[server.None, server.None]{Name: "quit", Access: server.Person}
	ExamineOp = server.Op[server.None, []Check]{Name: "examine", Access: server.Person}

	PairRequestOp = server.Op[server.None, bridge.Request]{Name: "pair-request", Access: server.Person}
	PairAnswerOp  = server.Op[PairAnswer, server.None]{Name: "pair-answer", Access: server.Person}
	PairingsOp    = server.Op[server.None, []bridge.Pairing]{Name: "pairings", Access: server.Person}
	RevokeOp      = server.Op[string, server.None]{Name: "revoke", Access: server.Person}
)

// TurnOwner names an agent, or else the processes among which to look for a host.
type TurnOwner struct {
	Agent   string  `json:"agent"`
	Lineage []int32 `json:"lineage"`
}

// PairAnswer approves or declines an extension's request.
type PairAnswer struct {
	ID      string `json:"id"`
	Approve bool   `json:"approve"`
}

// Send makes one request on a connection of its own.
func Send[In, Out any](ctx context.Context, home settings.Home, op server.Op[In, Out], in In) (out Out, err error) {
	client, err := server.NewClient(home, op.Access)
	if err != nil {
		return out, err
	}
	defer client.Close()
	return op.Do(ctx, client, in)
}

// Catalog is what an MCP host is told, whether over HTTP or through a command.
func Catalog() server.Catalog {
	return server.Catalog{Version: Version, Instructions: tools.Instructions, Tools: tools.Definitions()}
}

// CoreCatalog is Catalog with only the tools for everyday browsing.
func CoreCatalog() server.Catalog {
	return server.Catalog{Version: Version, Instructions: tools.Instructions, Tools: tools.CoreDefinitions()}
}
