package daemon

import (
	"context"

	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/process/api"
	"pillion/backend/internal/process/server"
)

func (d *Daemon) handleCommands() {
	api.PingOp.Handle(d.server, func(context.Context, server.None) (server.None, error) { return server.None{}, nil })
	api.StatusOp.Handle(d.server, func(context.Context, server.None) (api.Status, error) { return d.status(), nil })
	api.EndTurnOp.Handle(d.server, d.endTurns)
	api.ExamineOp.Handle(d.server, d.examine)
	api.RunFlowOp.Handle(d.server, func(ctx context.Context, run api.FlowRun) (flow.Outcome, error) {
		return d.flows.RunToEnd(ctx, step.Caller{Agent: run.Agent, WorkDir: run.WorkDir}, run.Name, run.Params, false,
			func(int) {})
	})
	api.ShowOp.Handle(d.server, func(_ context.Context, url string) (bool, error) { return d.show(url), nil })
	api.QuitOp.Handle(d.server, func(context.Context, server.None) (server.None, error) {
		d.Quit()
		return server.None{}, nil
	})
}

func (d *Daemon) endTurns(ctx context.Context, owner api.TurnOwner) (reports []string, _ error) {
	agents := []string{owner.Agent}
	if owner.Agent == "" {
		agents = d.presence.AgentsOf(owner.Lineage)
	}
	for _, agent := range agents {
		reports = append(reports, agent+": "+d.redactor.Text(d.control.EndTurn(ctx, agent).String()))
	}
	return reports, nil
}
