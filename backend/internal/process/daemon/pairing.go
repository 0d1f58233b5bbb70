package daemon

import (
	"context"
	"log/slog"
	"strings"

	"pillion/backend/internal/base/fanout"
	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/chrome/bridge"
	"pillion/backend/internal/process/api"
	"pillion/backend/internal/process/server"
	"pillion/backend/internal/tab/browser"
)

func (d *Daemon) openBridge() (err error) {
	d.bridge, err = bridge.New(d.home, bridge.Options{Port: d.server.Port(), Offer: d.browsers.Offer, Withdraw: func(id string) {
		withdraw(d.browsers, id)
		d.fallBackFrom(id)
	}})
	if err != nil {
		return err
	}
	d.onClose(d.bridge.Close)
	d.server.HandleBridge(d.bridge)
	api.PairingsOp.Handle(d.server, func(context.Context, server.None) ([]bridge.Pairing, error) {
		return d.bridge.Pairings(), nil
	})
	api.RevokeOp.Handle(d.server, func(_ context.Context, id string) (server.None, error) {
		return server.None{}, d.bridge.Revoke(id)
	})
	api.PairRequestOp.Handle(d.server, d.awaitPairRequest)
	api.PairAnswerOp.Handle(d.server, func(_ context.Context, answer api.PairAnswer) (server.None, error) {
		return server.None{}, d.bridge.Decide(answer.ID, answer.Approve)
	})
	return nil
}

func (d *Daemon) awaitPairRequest(ctx context.Context, _ server.None) (bridge.Request, error) {
	var changed fanout.Signal
	defer d.bridge.Watch(changed.Raise)()
	d.bridge.Invite()
	var requests []bridge.Request
	if changed.Until(ctx, func() bool {
		requests = d.bridge.Requests()
		return len(requests) > 0
	}) != nil {
		return bridge.Request{}, server.ErrCutOff
	}
	return requests[0], nil
}

// fallBackFrom makes Pillion's own browser the default, if the revoked one was.
func (d *Daemon) fallBackFrom(revoked string) {
	chosen := d.settings.Get().DefaultBrowser
	if !strings.EqualFold(chosen, revoked) && (chosen != browser.UserBrowser || len(d.bridge.Pairings()) > 0) {
		return
	}
	if err := d.settings.Update(func(current *settings.Settings) { current.DefaultBrowser = "" }); err != nil {
		slog.Warn("the default browser is still the revoked one", "error", err)
	}
}
