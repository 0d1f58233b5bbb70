package client

import (
	"context"

	"pillion/backend/internal/chrome/bridge"
	"pillion/backend/internal/process/api"
	"pillion/backend/internal/process/server"
)

// AwaitPairRequest waits until an unpaired extension asks.
func (c Client) AwaitPairRequest(ctx context.Context) (bridge.Request, error) {
	return api.Send(ctx, c.Home, api.PairRequestOp, server.None{})
}

// AnswerPairRequest approves or declines a request.
func (c Client) AnswerPairRequest(ctx context.Context, request bridge.Request, approve bool) error {
	_, err := api.Send(ctx, c.Home, api.PairAnswerOp, api.PairAnswer{ID: request.ID, Approve: approve})
	return err
}

// Pairings lists the paired browser profiles.
func (c Client) Pairings(ctx context.Context) ([]bridge.Pairing, error) {
	return api.Send(ctx, c.Home, api.PairingsOp, server.None{})
}

// Revoke forgets the pairing with that browser id.
func (c Client) Revoke(ctx context.Context, id string) error {
	_, err := api.Send(ctx, c.Home, api.RevokeOp, id)
	return err
}
