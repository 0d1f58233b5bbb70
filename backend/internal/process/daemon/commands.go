package daemon

import (
	"context"

	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/flows/replay"
	"pillion/backend/internal/mcp/tools"
	"pillion/backend/internal/process/api"
	"pillion/backend/internal/process/server"
)

func (d *Daemon) handleCommands() {
	api.PingOp.Handle(d.server, func(context.Context, server.None) (server.None, error) { return server.None{}, nil })
	api.StatusOp.Handle(d.server, func(context.Context, server.None) (api.Status, error) { return d.status(), nil })
	api.EndTurnOp.Handle(d.server, d.endTurns)
	api.ExamineOp.Handle(d.server, d.examine)
	api.RunFlowOp.Handle(d.server, d.runFlow)
	api.ShowOp.Handle(d.server, func(_ context.Context, url string) (bool, error) { return d.show(url), nil })
	api.QuitOp.Handle(d.server, func(context.Context, server.None) (server.None, error) {
		d.Quit()
		return server.None{}, nil
	})
}

func (d *Daemon) runFlow(ctx context.Context, run api.FlowRun) (_ flow.Outcome, err error) {
	job := replay.Job{Caller: step.Caller{Agent: run.Agent, WorkDir: run.WorkDir}, Values: run.Params, Place: run.Place}
	if job.Name = run.Name; run.File == "" {
		job.Entry, err = d.flows.Load(run.Name)
	} else {
		job.Flow, err = flow.Parse([]byte(run.File), tools.ForFlows.Check)
	}
	if err != nil {
		return flow.Outcome{}, err
	}
	return d.flows.RunToEnd(ctx, job)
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
