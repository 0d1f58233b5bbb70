package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/mcp/tools"
	"pillion/backend/internal/process/api"
	"pillion/backend/internal/process/server"
)

// Flows are the home's saved flows. Only running one needs Pillion.
func (c Client) Flows() *flow.Store { return flow.NewStore(c.Home, tools.ForFlows.Check) }

// ImportFlow saves a flow's file, or a recording of Chrome DevTools, under a name that no flow has.
func (c Client) ImportFlow(path, name string) (flow.Entry, error) {
	saved, err := os.ReadFile(path)
	if err != nil {
		return flow.Entry{}, err
	}
	f, err := flow.Import(saved, tools.ForFlows.Check)
	if err != nil {
		return flow.Entry{}, fmt.Errorf("%s, %s", path, fault.MessageOf(err))
	}
	if err = c.Flows().Free(name); err == nil {
		name, _, err = c.Flows().Save(name, f)
	}
	return flow.Entry{Name: name, Flow: f}, err
}

var errCutShort = errors.New(
	"the run was cut short, so some of its steps may have been done. Check the site before you run it again")

// RunFlow replays a flow once, starting Pillion if need be.
func (c Client) RunFlow(ctx context.Context, name string, values flow.Values) (flow.Outcome, error) {
	if err := c.Start(ctx); err != nil {
		return flow.Outcome{}, err
	}
	// Concurrent runs must not share a tab.
	outcome, err := api.Send(ctx, c.Home, api.RunFlowOp, api.FlowRun{
		Agent: fmt.Sprint("run-", os.Getpid()), WorkDir: workDir(), Name: name, Params: values,
	})
	if errors.Is(err, server.ErrCutOff) || err != nil && ctx.Err() != nil {
		err = errCutShort
	}
	return outcome, err
}

// Batch is a flow with the checked rows of a CSV file.
type Batch struct {
	Rows []flow.Row
	*flow.Ledger
	client Client
	name   string
}

// RowResult is what became of a row. Earlier is set when an earlier run produced this result.
type RowResult struct {
	Line    int         `json:"line"`
	Result  flow.Result `json:"result"`
	Message string      `json:"message"`
	Earlier bool        `json:"earlier"`
}

// OpenBatch checks every row, and loads the results beside the file. The caller must call Close.
func (c Client) OpenBatch(entry flow.Entry, path string, fixed flow.Values) (*Batch, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	b := &Batch{client: c, name: entry.Name}
	if b.Rows, err = entry.Flow.Rows(data, fixed, tools.ForFlows.Check); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	b.Ledger, err = flow.OpenLedger(
		fmt.Sprintf("%s.%s.results.csv", strings.TrimSuffix(path, filepath.Ext(path)), entry.Name), entry.Flow)
	return b, err
}

// Run replays one row, unless an earlier run has sent it. After an error no further row should run.
func (b *Batch) Run(ctx context.Context, row flow.Row) (RowResult, error) {
	if result, message := b.Earlier(row); result != "" && result != flow.NotSent {
		return RowResult{row.Line, result, message, true}, nil
	}
	if err := cmp.Or(ctx.Err(), b.client.Start(ctx)); err != nil {
		return RowResult{Line: row.Line, Result: flow.NotSent, Message: err.Error()}, err
	}
	done := RowResult{Line: row.Line, Result: flow.Unknown, Message: "It was cut short, and may be partly or wholly done."}
	if err := b.Write(row, done.Result, done.Message); err != nil {
		return RowResult{Line: row.Line, Result: flow.NotSent, Message: err.Error()}, err
	}
	outcome, err := b.client.RunFlow(ctx, b.name, row.Values)
	if !errors.Is(err, errCutShort) {
		if done.Result, done.Message = outcome.Result(), outcome.Report; err != nil {
			done.Message = fault.MessageOf(err)
		}
	}
	return done, errors.Join(err, b.Write(row, done.Result, done.Message))
}
