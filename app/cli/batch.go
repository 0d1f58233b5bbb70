package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"pillion/backend"
)

// failuresInARow is how many consecutive failures end a batch, since the next row would most likely fail too.
const failuresInARow = 5

func runEach(ctx context.Context, batch *backend.Batch, asJSON bool) (err error) {
	var results []backend.RowResult
	for failures := 0; len(results) < len(batch.Rows) && err == nil; {
		var row backend.RowResult
		row, err = batch.Run(ctx, batch.Rows[len(results)])
		if results = append(results, row); row.Result == backend.RowDone {
			failures = 0
		} else if !row.Earlier {
			failures++
		}
		if failures == failuresInARow && len(results) < len(batch.Rows) {
			err = fmt.Errorf("%d rows in a row have failed, so the rest were not started", failures)
		}
		fmt.Fprintf(os.Stderr, "[%d/%d] %s\n", len(results), len(batch.Rows), progressOf(row))
	}
	if asJSON {
		err = errors.Join(err, printJSON(results))
	}
	if complete := reportRows(results, len(batch.Rows), batch.Path, asJSON); err == nil && !complete {
		return ErrReported
	}
	return err
}

func progressOf(row backend.RowResult) string {
	line := fmt.Sprintf("line %d: %s", row.Line, row.Result)
	if row.Earlier {
		line += ", by an earlier run"
	}
	if row.Said != "" {
		line += ": " + strconv.Quote(row.Said)
	}
	return line
}

// listPlanned says what a batch would send.
func listPlanned(batch *backend.Batch, entry backend.Flow, asJSON bool) error {
	var planned []backend.RowResult
	var lines []string
	sends := 0
	for _, row := range batch.Rows {
		result := batch.Planned(row)
		line := progressOf(result)
		if !result.Earlier {
			result.Message = "would be sent: " + entry.Flow.Describe(row.Values)
			line, sends = fmt.Sprintf("line %d %s", row.Line, result.Message), sends+1
		}
		planned, lines = append(planned, result), append(lines, line)
	}
	if asJSON {
		return printJSON(planned)
	}
	fmt.Printf("%s\n%d of %d rows would be sent. Nothing was.\n", strings.Join(lines, "\n"), sends, len(batch.Rows))
	return nil
}

func reportRows(results []backend.RowResult, total int, ledger string, quiet bool) (complete bool) {
	done, earlier, sent := 0, 0, 0
	var lines []string
	for _, row := range results {
		if row.Result != backend.RowDone {
			lines = append(lines, fmt.Sprintf("Line %d, %s: %s", row.Line, row.Result, row.Message))
		}
		switch {
		case row.Result == backend.RowDone && row.Earlier:
			done, earlier = done+1, earlier+1
		case row.Result == backend.RowDone:
			done++
		case row.Result != backend.RowNotSent:
			sent++
		}
	}
	lines = append(lines, fmt.Sprintf("%d of %d rows are done, %d of them by an earlier run. Results: %s", done, total, earlier, ledger))
	if done+sent < total {
		lines = append(lines, fmt.Sprintf("%d sent nothing, and run with the same command.", total-done-sent))
	}
	if sent > 0 {
		lines = append(lines, fmt.Sprintf("%d may be partly done, and are not repeated. Check each on the site; to run it again, delete its line from the results.", sent))
	}
	if !quiet {
		fmt.Println(strings.Join(lines, "\n"))
	}
	return done == total
}
