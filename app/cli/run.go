package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"pillion/backend"
)

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "run NAME", Short: "Replay a flow, once or for each row of a CSV file", Args: takes(1, 1),
		Example: "  pillion run refund --set order=1042\n  pillion run refund --each orders.csv",
	}
	set := cmd.Flags().StringArray("set", nil, "give a parameter, as `KEY=VALUE`; repeat for more")
	each := cmd.Flags().String("each", "", "run once for each row of this CSV `FILE`, whose header names the parameters")
	var options backend.RunOptions
	cmd.Flags().StringVar(&options.Key, "key", "", "with --each: the `COLUMN` that tells rows apart")
	cmd.Flags().StringVar(&options.Browser, "browser", "", "run in the browser or profile with this `ID`, not where the flow was made")
	private := cmd.Flags().Bool("private", false, "run in a private tab")
	dry := cmd.Flags().Bool("dry-run", false, "list what would be sent, and send nothing")
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = withFlows(func(cmd *cobra.Command, client backend.Client, args []string) error {
		values := backend.FlowValues{}
		for _, pair := range *set {
			name, value, isPair := strings.Cut(pair, "=")
			if !isPair {
				return usageError(cmd, errors.New("--set takes KEY=VALUE"))
			}
			values[strings.TrimSpace(name)] = value
		}
		entry, err := client.Flows().Load(args[0])
		if err != nil {
			return err
		}
		if options.Key != "" && *each == "" {
			return usageError(cmd, errors.New("--key goes with --each"))
		}
		if *private {
			options.Context = backend.PrivateContext
		}
		if entry.Flow.Asks() && !*dry {
			fmt.Fprintln(os.Stderr, "This flow asks for your help on the way. To answer, run: pillion open")
		}
		if *each == "" {
			return runOnce(cmd.Context(), client, entry, values, options, *dry, *asJSON)
		}
		batch, err := client.OpenBatchWith(entry, *each, values, options)
		if err != nil {
			return err
		}
		defer batch.Close()
		if *dry {
			return listPlanned(batch, entry, *asJSON)
		}
		return runEach(cmd.Context(), batch, *asJSON)
	})
	return cmd
}

func runOnce(ctx context.Context, client backend.Client, entry backend.Flow, values backend.FlowValues, options backend.RunOptions, dry, asJSON bool) error {
	values, err := entry.Flow.Accept(values)
	if err != nil {
		return errors.New(backend.MessageOf(err) + " Give each with --set KEY=VALUE.")
	}
	if steps := entry.Flow.Filled(values).Lines(); dry && asJSON {
		return printJSON(steps)
	} else if dry {
		fmt.Printf("%s\nNothing was sent.\n", strings.Join(steps, "\n"))
		return nil
	}
	outcome, err := client.RunFlowWith(ctx, entry, values, options)
	switch {
	case err != nil:
	case asJSON:
		err = printJSON(outcome)
	default:
		fmt.Println(outcome.Report)
	}
	if err == nil && !outcome.Done() {
		return ErrReported
	}
	return err
}
