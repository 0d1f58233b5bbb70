package step

import (
	"errors"
	"fmt"
	"slices"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/tab/action"
)

// Failure is a step's error in words. The reply and the timeline both take it from here.
type Failure struct {
	Code fault.Code
	// What says what happened, Caution what the agent must not do, and Place which of a list's steps ran.
	What, Caution, Place string
	Next                 fault.Advice
}

// selfExplaining marks an error whose message already says what became of the input.
type selfExplaining struct{ error }

func (e selfExplaining) Unwrap() error { return e.error }

// Explained makes an error whose message already says what became of the input.
func Explained(code fault.Code, next fault.Advice, format string, args ...any) error {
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

// Done reports whether a step did what it was for, whatever happened next.
func (r *Record) Done() bool {
	return r.Err == nil || r.Input.Done() && r.Kind != Navigating && !isVerdict(r.Err)
}

// Failure words the step's error by how far its input got.
func (r *Record) Failure() Failure {
	f := Failure{Code: fault.CodeOf(r.Err), What: fault.MessageOf(r.Err), Next: fault.AdviceOf(r.Err)}
	noun := map[Kind]string{Acting: r.Op, Navigating: "navigation", Scripting: "script"}[r.Kind]
	switch {
	case r.Kind == Other || isVerdict(r.Err):
	case r.Kind == Navigating:
		if r.Input != action.NotSent && f.Code == fault.UserTookOver {
			f.What = "The navigation was started, and then: " + f.What
		}
	case r.Input == action.NotSent:
		if f.Next != fault.SendTheRest {
			f.What += " Nothing was sent."
		}
	default:
		f.afterInput(r, noun)
	}
	if r.Of > 1 {
		f.What, f.Place = fmt.Sprintf("Step %d of %d: %s", r.Number, r.Of, f.What), stepsRun(r)
	}
	return f
}

// afterInput rewords an error that came after input was sent, so that the agent does not send it again.
func (f *Failure) afterInput(r *Record, noun string) {
	if f.Next == fault.CallAgain || f.Next == fault.CheckAddress {
		f.Next = fault.NoAdvice
	}
	// The other codes say by themselves what to do next.
	if f.Code == fault.BrowserUnavailable || f.Code == fault.DocumentChanged || f.Code == fault.Timeout && !r.Input.Done() {
		f.Code = fault.OperationUncertain
	}
	if r.Input.Done() {
		f.What = fmt.Sprintf("The %s was done, and then: %s", noun, f.What)
		f.Caution = "Do not repeat it before you have looked."
	} else {
		f.What = fmt.Sprintf("The %s was interrupted, and may be partly or wholly done. %s", noun, f.What)
		f.Caution = "It was not repeated; take a snapshot before you try again."
	}
}

func stepsRun(r *Record) string {
	ran, rest := r.Number-1, "no later one did"
	if r.Done() {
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

func (f Failure) String() string { return string(f.Code) + ": " + f.What }
