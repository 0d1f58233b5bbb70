package daemon

import (
	"context"

	"pillion/backend/internal/base/signin"
	"pillion/backend/internal/process/api"
	"pillion/backend/internal/process/server"
)

func (d *Daemon) handleSignIns() {
	api.ListSignInsOp.Handle(d.server, func(ctx context.Context, _ server.None) ([]signin.Summary, error) {
		return d.signIns.List(ctx)
	})
	api.SaveSignInOp.Handle(d.server, d.signIns.Save)
	api.RemoveSignInOp.Handle(d.server, func(ctx context.Context, name string) (server.None, error) {
		return server.None{}, d.signIns.Remove(ctx, name)
	})
	api.ImportSignInsOp.Handle(d.server, func(ctx context.Context, export api.Export) (signin.Imported, error) {
		return d.signIns.Import(ctx, export.Data, export.Ask)
	})
}

func (d *Daemon) examineSignIns(ctx context.Context) api.Check {
	keyFile, err := d.signIns.KeyFile(ctx)
	check := api.Judge("sign-ins", "their key goes in the system's keychain", err,
		"Agents cannot use saved sign-ins until this is put right.")
	if keyFile == "" {
		return check
	}
	check.Detail = "there is no keychain, so their key goes in the file " + keyFile + ", which only you can read"
	if saved, _ := d.signIns.Known(); len(saved) > 0 {
		check.Verdict, check.Cure = api.Warn,
			"Whoever can read that file and signins.json has the passwords, so keep it out of shared backups."
	}
	return check
}
