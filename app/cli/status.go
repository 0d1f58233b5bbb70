package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"pillion/backend"
)

func statusCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "status", Short: "Say whether Pillion is running, and what it is doing", Args: takes(0, 0)}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = withClient(func(cmd *cobra.Command, client backend.Client, _ []string) error {
		status, err := client.Status(cmd.Context())
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(status)
		case !status.Running:
			fmt.Printf("Pillion is not running.\nFolder: %s\n", status.Home)
		default:
			printStatus(status)
		}
		return nil
	})
	return cmd
}

// printRequest quotes what the agent wrote, so that it cannot send escape sequences to the terminal.
func printRequest(request backend.Request) {
	need := fmt.Sprintf("needs your help: %q", request.Message)
	switch {
	case request.SignIn != "":
		need = fmt.Sprintf("asks to sign in with %q on %q", request.SignIn, request.Site)
	case request.Topic == "text":
		need = fmt.Sprintf("asks to send text from %q to %q", request.From, request.Site)
	case request.Topic == "flow":
		need = fmt.Sprintf("asks to change your flow %q", request.Site)
	case request.Site != "":
		need = fmt.Sprintf("asks to use %q", request.Site)
	}
	fmt.Printf("Agent %q %s. Answer in the viewer: pillion open\n", request.Agent, need)
}

func printStatus(status backend.Status) {
	fmt.Printf("Pillion %s is running at %s (process %d).\nFolder: %s\n", status.Version, status.URL, status.PID, status.Home)
	for _, browser := range status.Browsers {
		fmt.Printf("Browser %s: %q, %s, tabs: %d\n", browser.ID, browser.Name, browser.Status, browser.Tabs)
	}
	for _, agent := range status.Agents {
		state := "idle"
		if agent.Busy {
			state = "busy"
		}
		if agent.Tab != "" {
			state += " on " + agent.Tab
		}
		fmt.Printf("Agent %q: %s\n", agent.Name, state)
	}
	for _, request := range status.Waiting {
		printRequest(request)
	}
	if status.TakenOver {
		fmt.Println("You have taken over every tab. Hand back in the viewer or the tray.")
	}
}
