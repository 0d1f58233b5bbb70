package tools

import (
	"strings"

	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
)

var advice = [fault.Advices]string{
	fault.AnswerDialog:        `Answer it with browser_act: op accept or dismiss, ref "dialog".`,
	fault.AskForSignIn:        "Ask the person to sign in with browser_ask_user, or navigate elsewhere.",
	fault.AskAboutCertificate: "Only the person can allow it for this site: ask with browser_ask_user.",
	fault.AwaitHandBack:       "Wait for them to hand back: call browser_ask_user with no message.",
	fault.AwaitEnabled:        "Do what enables it first, or wait with browser_wait state enabled.",
	fault.AwaitServer:         "Wait with browser_wait, or end it with browser_navigate action stop.",
	fault.AwaitStill:          "Wait for it with browser_wait, then take a snapshot.",
	fault.AwaitIdleAgents:     "Try again when browser_manage status shows no busy agent.",
	fault.CallAgain:           "Call again; if it repeats, reload the tab.",
	fault.CheckAddress:        "Check the address, or try again later.",
	fault.ChooseAnotherTab:    "Choose another with browser_tabs, or open one with browser_navigate.",
	fault.ClaimTab:            "If they asked you to use it, take it first with browser_tabs action claim.",
	fault.ClickAndType:        "Choose a field from the snapshot, or click it and use browser_keys.",
	fault.ListBrowsers:        "List them with browser_manage status.",
	fault.ListTabs:            "List the tabs with browser_tabs.",
	fault.OpenCleanTab: "For a clean page, open its address with browser_navigate newTab (and its context, " +
		"if it has one), and fill it before any script or mock.",
	fault.ReloadForSecret: "For a clean page, clear any mocks and reload with browser_navigate, " +
		"and fill it before any script.",
	fault.OpenTab:      "Open your own with browser_navigate.",
	fault.OpenInNewTab: "Try again, or open the address with newTab.",
	fault.ReloadTab:    "Reload it with browser_navigate, or close it.",
	fault.ReuseAgent:   "Use an existing agent name, or reset one with browser_manage.",
	fault.SelectTab:    "Select it with browser_tabs.",
	fault.SendTheRest:  "Send it, and the steps after it, in another call.",
}

// failureText is a failure as an agent reads it.
func failureText(f step.Failure) string {
	// The description may end in a list of lines.
	join := " "
	if strings.Contains(f.What, "\n") {
		join = "\n"
	}
	return strings.TrimSpace(strings.TrimSpace(f.String()+join+sentences(f.Caution, advice[f.Next])) + "\n" + f.Place)
}

func sentences(first, second string) string { return strings.TrimSpace(first + " " + second) }
