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

var errCutShort = errors.New(
	"the run was cut short, so some of its steps may have been done. Check the site before you run it again")

// RunOptions say where a flow runs, and for a batch which column tells its rows apart.
type RunOptions struct {
	flow.Place
	Key string
}

// RunFlow replays a flow once, starting Pillion if need be.
func (c Client) RunFlow(ctx context.Context, name string, values flow.Values) (flow.Outcome, error) {
	return c.run(ctx, api.FlowRun{Name: name, Params: values})
}

// RunFlowWith is RunFlow for a flow as it was loaded, whatever its file has by now.
func (c Client) RunFlowWith(ctx context.Context, entry flow.Entry, values flow.Values, o RunOptions) (flow.Outcome, error) {
	return c.run(ctx, api.FlowRun{Name: entry.Name, File: string(entry.Flow.Encode()), Params: values, Place: o.Place})
}

func (c Client) run(ctx context.Context, run api.FlowRun) (flow.Outcome, error) {
	if err := c.Start(ctx); err != nil {
		return flow.Outcome{}, err
	}
	// Concurrent runs must not share a tab.
	run.Agent, run.WorkDir = fmt.Sprint("run-", os.Getpid()), workDir()
	outcome, err := api.Send(ctx, c.Home, api.RunFlowOp, run)
	if errors.Is(err, server.ErrCutOff) || err != nil && ctx.Err() != nil {
		err = errCutShort
	}
	return outcome, err
}

// Batch is a flow with the checked rows of a CSV file.
type Batch struct {
	Rows []flow.Row
	*flow.Ledger
	client  Client
	entry   flow.Entry
	options RunOptions
}

// RowResult is what became of a row. Earlier is set when an earlier run produced this result.
type RowResult struct {
	Line    int         `json:"line"`
	Result  flow.Result `json:"result"`
	Message string      `json:"message"`
	Earlier bool        `json:"earlier"`
	// Said is the site's own word on the row, and URL the address where it ended.
	Said string `json:"said"`
	URL  string `json:"url"`
}

// OpenBatch checks every row, and loads the results beside the file. The caller must call Close.
func (c Client) OpenBatch(entry flow.Entry, path string, fixed flow.Values) (*Batch, error) {
	return c.OpenBatchWith(entry, path, fixed, RunOptions{})
}

// OpenBatchWith is OpenBatch with options.
func (c Client) OpenBatchWith(entry flow.Entry, path string, fixed flow.Values, o RunOptions) (*Batch, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	b := &Batch{client: c, entry: entry, options: o}
	if b.Rows, err = entry.Flow.Rows(data, fixed, tools.ForFlows.Check); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	results := fmt.Sprintf("%s.%s.results.csv", strings.TrimSuffix(path, filepath.Ext(path)), entry.Name)
	if b.Ledger, err = flow.OpenLedger(c.Home, results, entry.Flow); err != nil {
		return nil, err
	}
	if err := b.Match(b.Rows, o.Key); err != nil {
		b.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return b, nil
}

// Planned returns the result of a row that an earlier run has sent, or else one that is not sent.
func (b *Batch) Planned(row flow.Row) RowResult {
	if e := b.Entry(row); e.Result.Sent() {
		return RowResult{row.Line, e.Result, e.Message, true, e.Said, e.URL}
	}
	return RowResult{Line: row.Line, Result: flow.NotSent}
}

// Run replays one row, unless an earlier run has sent it. After an error no further row should run.
func (b *Batch) Run(ctx context.Context, row flow.Row) (RowResult, error) {
	done := b.Planned(row)
	if done.Earlier {
		return done, nil
	}
	const cutShort = "It was cut short, and may be partly or wholly done."
	err := cmp.Or(ctx.Err(), b.client.Start(ctx))
	if err == nil {
		err = b.Begin(row, cutShort)
	}
	if err != nil {
		done.Message = err.Error()
		return done, err
	}
	outcome, err := b.client.RunFlowWith(ctx, b.entry, row.Values, b.options)
	if done.Result = outcome.Result(); errors.Is(err, errCutShort) {
		done.Result, outcome.Report = flow.Unknown, cutShort
	} else if err != nil {
		outcome.Report = fault.MessageOf(err)
	}
	done.Message, done.Said, done.URL = outcome.Report, outcome.Said, outcome.URL
	return done, errors.Join(err, b.Record(row, done.Result, outcome))
}
