package live

import (
	"context"

	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/chrome/bridge"
)

// PairRequest is an extension that waits for the person's approval.
type PairRequest struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Code string `json:"code"`
}

// Profile is a paired extension.
type Profile struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Connected bool   `json:"connected"`
	// Problem says what to update when the extension and Pillion are incompatible.
	Problem *phrase.Message `json:"problem"`
}

func (s *Server) describeExtensions(setup *Setup) {
	for _, request := range s.Bridge.Requests() {
		setup.Requests = append(setup.Requests, PairRequest{ID: request.ID, Name: request.Name, Code: request.Code})
	}
	for _, pairing := range s.Bridge.Pairings() {
		setup.Profiles = append(setup.Profiles, Profile{
			ID: pairing.ID, Name: pairing.Name, Connected: pairing.Connected, Problem: pairing.Misfit,
		})
	}
}

// writeExtension returns the unpacked extension's folder. Extensions that were refused before may now ask again.
func (v setupCommands) writeExtension(context.Context, none) (string, error) {
	v.server.Bridge.Invite()
	return bridge.WriteExtension(v.server.Home)
}

// Decision answers a PairRequest.
type Decision struct {
	ID     string `json:"id"`
	Accept bool   `json:"accept"`
}

func (v setupCommands) decidePairing(_ context.Context, args Decision) error {
	return v.server.Bridge.Decide(args.ID, args.Accept)
}

func (v setupCommands) revokeProfile(_ context.Context, args Paired) error {
	return v.server.Bridge.Revoke(args.ID)
}
