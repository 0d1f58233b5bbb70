package tools

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/tab/action"
)

var advice = [fault.Advices]string{
	fault.AnswerDialog:        `Answer it with browser_act: op accept or dismiss, ref "dialog".`,
	fault.AskForSignIn:        "Ask the person to sign in with browser_ask_user, or navigate elsewhere.",
	fault.AskAboutCertificate: "Only the person can allow it for this site: ask with browser_ask_user.",
	fault.AwaitHandBack:       "Wait for them to hand back with browser_ask_user.",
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
	fault.OpenCleanTab:        "For a clean page, open its address with browser_navigate newTab (and its context, if it has one), and fill it before any script or mock.",
	fault.ReloadForSecret:     "For a clean page, clear any mocks and reload with browser_navigate, and fill it before any script.",
	fault.OpenTab:             "Open your own with browser_navigate.",
	fault.OpenInNewTab:        "Try again, or open the address with newTab.",
	fault.ReloadTab:           "Reload it with browser_navigate, or close it.",
	fault.ReuseAgent:          "Use an existing agent name, or reset one with browser_manage.",
	fault.SelectTab:           "Select it with browser_tabs.",
	fault.SendTheRest:         "Send it, and the steps after it, in another call.",
}

// failure is a step's error in words. The reply and the timeline both take it from here.
type failure struct {
	code fault.Code
	// what says what happened, next is advice for the agent, and place says which of a list's steps ran.
	what, next string
	place      string
}

// selfExplaining marks an error whose message already says what became of the input.
type selfExplaining struct{ error }

func (e selfExplaining) Unwrap() error { return e.error }

func explained(code fault.Code, next fault.Advice, format string, args ...any) error {
	return fault.Advised(code, next, "%w", selfExplaining{fmt.Errorf(format, args...)})
}

// isVerdict distinguishes a step's own verdict on its input from an error that interrupted the step or came after it.
func isVerdict(err error) bool {
	_, marked := errors.AsType[selfExplaining](err)
	return marked || slices.Contains([]fault.Code{
		fault.InvalidRequest, fault.ValueRejected, fault.OperationUncertain, fault.ScriptError,
		fault.TargetNotFound, fault.TargetAmbiguous, fault.TargetCovered, fault.TargetDisabled,
	}, fault.CodeOf(err))
}

// wasDone reports whether a step did what it was for, whatever happened next.
func wasDone(r *step.Record) bool {
	return r.Err == nil || r.Input.Done() && r.Kind != step.Navigation && !isVerdict(r.Err)
}

func failureOf(r *step.Record) failure {
	f := failure{code: fault.CodeOf(r.Err), what: fault.MessageOf(r.Err), next: advice[fault.AdviceOf(r.Err)]}
	noun := map[step.Kind]string{step.Action: r.Op, step.Navigation: "navigation", step.Script: "script"}[r.Kind]
	switch {
	case r.Kind == step.Other || isVerdict(r.Err):
	case r.Kind == step.Navigation:
		if r.Input != action.NotSent && f.code == fault.UserTookOver {
			f.what = "The navigation was started, and then: " + f.what
		}
	case r.Input == action.NotSent:
		if fault.AdviceOf(r.Err) != fault.SendTheRest {
			f.what += " Nothing was sent."
		}
	default:
		f.afterInput(r, noun)
	}
	if r.Of > 1 {
		f.what, f.place = fmt.Sprintf("Step %d of %d: %s", r.Number, r.Of, f.what), stepsRun(r)
	}
	return f
}

// afterInput rewords an error that came after input was sent, so that the agent does not send it again.
func (f *failure) afterInput(r *step.Record, noun string) {
	if next := fault.AdviceOf(r.Err); next == fault.CallAgain || next == fault.CheckAddress {
		f.next = ""
	}
	// The other codes say by themselves what to do next.
	if f.code == fault.BrowserUnavailable || f.code == fault.DocumentChanged || f.code == fault.Timeout && !r.Input.Done() {
		f.code = fault.OperationUncertain
	}
	if r.Input.Done() {
		f.what = fmt.Sprintf("The %s was done, and then: %s", noun, f.what)
		f.next = sentences("Do not repeat it before you have looked.", f.next)
	} else {
		f.what = fmt.Sprintf("The %s was interrupted, and may be partly or wholly done. %s", noun, f.what)
		f.next = sentences("It was not repeated; take a snapshot before you try again.", f.next)
	}
}

func stepsRun(r *step.Record) string {
	ran, rest := r.Number-1, "no later one did"
	if wasDone(r) {
		ran++
	} else if r.Input != action.NotSent {
		rest = fmt.Sprintf("step %d went as said above, and no later one ran", r.Number)
	}
	switch {
	case ran == 0 && r.Input == action.NotSent:
		return "No step ran."
	case ran == 0:
		return "No other step ran."
	case ran == 1:
		return "Step 1 ran; " + rest + "."
	}
	return fmt.Sprintf("Steps 1 to %d ran; %s.", ran, rest)
}

func (f failure) forPerson() string { return string(f.code) + ": " + f.what }

func (f failure) forAgent() string {
	// The description may end in a list of lines.
	join := " "
	if strings.Contains(f.what, "\n") {
		join = "\n"
	}
	return strings.TrimSpace(strings.TrimSpace(f.forPerson()+join+f.next) + "\n" + f.place)
}

func sentences(first, second string) string { return strings.TrimSpace(first + " " + second) }
