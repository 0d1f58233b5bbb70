package client

import (
	"context"

	"pillion/backend/internal/base/signin"
	"pillion/backend/internal/process/api"
	"pillion/backend/internal/process/server"
)

// SignIns lists the saved sign-ins, without their secrets.
func (c Client) SignIns(ctx context.Context) ([]signin.Summary, error) {
	return api.Send(ctx, c.Home, api.ListSignInsOp, server.None{})
}

// SaveSignIn adds a sign-in, or changes the one of that name.
func (c Client) SaveSignIn(ctx context.Context, draft signin.Draft) (signin.Saved, error) {
	return api.Send(ctx, c.Home, api.SaveSignInOp, draft)
}

// RemoveSignIn forgets a sign-in.
func (c Client) RemoveSignIn(ctx context.Context, name string) error {
	_, err := api.Send(ctx, c.Home, api.RemoveSignInOp, name)
	return err
}

// ImportSignIns saves the sign-ins of a password manager's CSV export.
func (c Client) ImportSignIns(ctx context.Context, csv []byte, ask bool) (signin.Imported, error) {
	return api.Send(ctx, c.Home, api.ImportSignInsOp, api.Export{Data: csv, Ask: ask})
}
