package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"pillion/backend"
)

func secretCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "secret", Short: "Manage the sign-ins that agents can fill without seeing them", Args: takes(0, 0)}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	cmd.AddCommand(addSecretCommand(), listSecretsCommand(), removeSecretCommand(), importSecretsCommand())
	return cmd
}

// withStarted is withClient for a command that needs Pillion to run.
func withStarted(run func(cmd *cobra.Command, client backend.Client, args []string) error) func(*cobra.Command, []string) error {
	return withClient(func(cmd *cobra.Command, client backend.Client, args []string) error {
		if err := client.Start(cmd.Context()); err != nil {
			return err
		}
		return run(cmd, client, args)
	})
}

func addSecretCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "add NAME --site URL", Short: "Save a sign-in, or change the one of that name", Args: takes(1, 1),
		Long: "Save a sign-in, or change the one of that name. It prompts for the password and a TOTP key, or reads them as two lines of standard input.",
	}
	var draft backend.SignInDraft
	cmd.Flags().StringArrayVar(&draft.Sites, "site", nil, "the `URL` of a site that it is filled on; repeat for more")
	cmd.Flags().StringVar(&draft.Username, "username", "", "the user `name`")
	cmd.Flags().StringVar(&draft.Command, "command", "", "take the password from this `command`'s output at each use")
	cmd.Flags().BoolVar(&draft.Ask, "ask", false, "ask you at each use")
	cmd.RunE = withStarted(func(cmd *cobra.Command, client backend.Client, args []string) (err error) {
		if draft.Name = args[0]; len(draft.Sites) == 0 {
			return usageError(cmd, errors.New("--site is missing"))
		}
		if draft.Password, draft.TOTP, err = readSecrets(cmd.Context(), draft.Command == ""); err != nil {
			return err
		}
		if !cmd.Flags().Changed("username") {
			all, err := client.SignIns(cmd.Context())
			if err != nil {
				return err
			}
			for _, old := range all {
				if strings.EqualFold(old.Name, draft.Name) {
					draft.Username = old.Username
				}
			}
		}
		saved, err := client.SaveSignIn(cmd.Context(), draft)
		if err != nil {
			return err
		}
		fmt.Printf("%s %s for %s. Agents may use it %s.\n", map[bool]string{false: "Saved", true: "Changed"}[saved.Replaced], saved.Name, strings.Join(saved.Sites, ", "),
			map[bool]string{false: "without asking", true: "when you allow it"}[saved.Ask])
		if saved.Weak {
			fmt.Fprintln(os.Stderr, "This password also occurs in ordinary text. Agents will see it masked there too, and may guess it from that.")
		}
		if saved.CommandFailure != "" {
			fmt.Fprintf(os.Stderr, "Its command gave no password just now (%s). It runs again at each use.\n", saved.CommandFailure)
		}
		return nil
	})
	return cmd
}

func listSecretsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the saved sign-ins, without their secrets", Args: takes(0, 0)}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = withStarted(func(cmd *cobra.Command, client backend.Client, _ []string) error {
		all, err := client.SignIns(cmd.Context())
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(all)
		case len(all) == 0:
			fmt.Println("No sign-in is saved.")
		}
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		for _, saved := range all {
			traits := []string{map[bool]string{false: "password", true: "password from a command"}[saved.FromCommand]}
			if saved.HasCode {
				traits = append(traits, "code")
			}
			if saved.Ask {
				traits = append(traits, "asks")
			}
			_, _ = fmt.Fprintf(table, "%s\t%q\t%s\t%s\n", saved.Name, saved.Username, strings.Join(saved.Sites, " "), strings.Join(traits, ", ")) // Flush reports any error.
		}
		return table.Flush()
	})
	return cmd
}

func removeSecretCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "remove NAME", Short: "Forget a saved sign-in", Args: takes(1, 1)}
	cmd.RunE = withStarted(func(cmd *cobra.Command, client backend.Client, args []string) error {
		err := client.RemoveSignIn(cmd.Context(), args[0])
		if err == nil {
			fmt.Printf("Removed %s.\n", args[0])
		}
		return err
	})
	return cmd
}

var skipReasons = map[string]string{
	"misaligned":    "skipped: it has more cells than the header",
	"archived":      "skipped: it is archived",
	"noPassword":    "skipped: it has no password",
	"noSite":        "skipped: it names no HTTPS site",
	"unusable":      "skipped: its user name or password is not one line of text",
	"deleted":       "skipped: it is in the recycle bin",
	"reference":     "skipped: a field only refers to another entry",
	"duplicate":     "skipped: another row has the same user and site, with a different password or key",
	"fromCommand":   "not updated: the saved sign-in gets its password from a command",
	"duplicateSite": "saved without a site for which another row has a different password or key",
	"unclearSite":   "saved without an address that is not clearly an HTTPS site",
	"secondUser":    "saved with only the first of its user names",
	"badTotp":       "saved without its TOTP key, which cannot be read",
}

func importSecretsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "import FILE", Short: "Save the sign-ins in a password manager's CSV export", Args: takes(1, 1)}
	ask := cmd.Flags().Bool("ask", false, "ask you at each use of the new ones")
	cmd.RunE = withStarted(func(cmd *cobra.Command, client backend.Client, args []string) error {
		csv, err := os.ReadFile(args[0])
		if err != nil {
			return err
		}
		report, err := client.ImportSignIns(cmd.Context(), csv, *ask)
		if err != nil {
			return err
		}
		for _, row := range report.Skipped {
			fmt.Printf("Line %d %q: %s.\n", row.Line, row.Title, skipReasons[row.Reason])
		}
		if len(report.Added)+len(report.Updated)+len(report.Unchanged) == 0 {
			return errors.New("the file has no sign-in that can be saved")
		}
		fmt.Printf("Added %d, updated %d, unchanged %d. ", len(report.Added), len(report.Updated), len(report.Unchanged))
		if len(report.Skipped) == 0 {
			fmt.Printf("Delete %s now: it holds the passwords unencrypted.\n", args[0])
		} else {
			fmt.Printf("Not everything was imported: check the lines above in %s, which holds the passwords unencrypted.\n", args[0])
		}
		return nil
	})
	return cmd
}
