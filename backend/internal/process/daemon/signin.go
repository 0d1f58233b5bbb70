package daemon

import (
	"context"

	"pillion/backend/internal/base/phrase"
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
	name := phrase.New("sign-ins")
	if keyFile == "" {
		return api.Outcome(name, phrase.New("their key goes in the system's keychain"), err,
			phrase.New("Agents cannot use saved sign-ins until this is put right."))
	}
	detail := phrase.New("there is no keychain, so their key goes in the file {path}, which only you can read", keyFile)
	if saved, _ := d.signIns.Known(); len(saved) > 0 {
		return api.NewCheck(api.Warn, name, detail,
			phrase.New("Whoever can read that file and signins.json has the passwords, so keep it out of shared backups."))
	}
	return api.NewCheck(api.OK, name, detail, nil)
}
