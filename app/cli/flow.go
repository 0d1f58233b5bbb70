package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pillion/backend"
)

func flowCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "flow", Short: "Manage the saved flows", Args: takes(0, 0)}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	cmd.AddCommand(
		&cobra.Command{Use: "list", Short: "List the flows", Args: takes(0, 0), RunE: withFlows(listFlows)},
		&cobra.Command{Use: "show NAME", Short: "Show a flow's steps and its file", Args: takes(1, 1), RunE: withFlows(showFlow)},
		&cobra.Command{Use: "delete NAME", Short: "Delete a flow", Args: takes(1, 1), RunE: withFlows(deleteFlow)},
		&cobra.Command{Use: "export NAME [FILE]", Short: "Write a flow as a Playwright test", Args: takes(1, 2), RunE: withFlows(exportFlow)},
		&cobra.Command{Use: "import FILE [NAME]", Short: "Save a flow's file, or the JSON of Chrome DevTools Recorder", Args: takes(1, 2), RunE: withFlows(importFlow)},
	)
	return cmd
}

// withFlows is withClient for a person, who has no use for error codes.
func withFlows(run func(*cobra.Command, backend.Client, []string) error) func(*cobra.Command, []string) error {
	return withClient(func(cmd *cobra.Command, client backend.Client, args []string) error {
		err := run(cmd, client, args)
		if err == nil || errors.Is(err, ErrReported) {
			return err
		}
		return errors.New(backend.MessageOf(err))
	})
}

func listFlows(_ *cobra.Command, client backend.Client, _ []string) error {
	all := client.Flows().List()
	for _, entry := range all {
		fmt.Println(entry)
	}
	if len(all) == 0 {
		fmt.Println("No flow is saved. Press Record in the viewer, or have an agent save what it did.")
	}
	return nil
}

func showFlow(_ *cobra.Command, client backend.Client, args []string) error {
	entry, err := client.Flows().Load(args[0])
	if err == nil {
		fmt.Printf("%s\n%s\nFile: %s\n", entry, strings.Join(entry.Flow.Lines(), "\n"), client.Flows().Path(entry.Name))
	}
	return err
}

func deleteFlow(_ *cobra.Command, client backend.Client, args []string) error {
	kept, err := client.Flows().Delete(args[0])
	if err == nil {
		fmt.Printf("Deleted. A copy stays in %s\n", kept)
	}
	return err
}

func exportFlow(_ *cobra.Command, client backend.Client, args []string) error {
	entry, err := client.Flows().Load(args[0])
	if err != nil {
		return err
	}
	test, notes := entry.Flow.PlaywrightWithNotes(entry.Name)
	for _, note := range notes {
		fmt.Fprintln(os.Stderr, note)
	}
	if len(args) == 1 {
		fmt.Print(test)
		return nil
	}
	file, err := os.OpenFile(args[1], os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return fmt.Errorf("%w. Name a new file", err)
	}
	_, err = file.WriteString(test)
	return errors.Join(err, file.Close())
}

func importFlow(_ *cobra.Command, client backend.Client, args []string) error {
	name := strings.TrimSuffix(filepath.Base(args[0]), filepath.Ext(args[0]))
	if len(args) == 2 {
		name = args[1]
	}
	entry, notes, err := client.ImportFlowWithNotes(args[0], name)
	if err == nil {
		fmt.Println(strings.Join(slices.Concat([]string{"Saved " + entry.String()}, notes, entry.Flow.Cautions()), "\n"))
	}
	return err
}
