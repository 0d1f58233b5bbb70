package api

import (
	"pillion/backend/internal/base/signin"
	"pillion/backend/internal/process/server"
)

// What the person's commands ask about saved sign-ins. None returns a secret.
var (
	ListSignInsOp   = server.Op[server.None, []signin.Summary]{Name: "sign-ins", Access: server.Person}
	SaveSignInOp    = server.Op[signin.Draft, signin.Saved]{Name: "save-sign-in", Access: server.Person}
	RemoveSignInOp  = server.Op[string, server.None]{Name: "remove-sign-in", Access: server.Person}
	ImportSignInsOp = server.Op[Export, signin.Imported]{Name: "import-sign-ins", Access: server.Person}
)

// Export is a password manager's CSV file, and whether its sign-ins are to ask at each use.
type Export struct {
	Data []byte `json:"data"`
	Ask  bool   `json:"ask"`
}
