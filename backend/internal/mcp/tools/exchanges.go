package tools

import (
	"errors"
	"time"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/timeline"
	"pillion/backend/internal/base/fault"
)

// exchanges are the timeline's verbs for what passes between an agent and the person.
var exchanges = map[control.EventKind]string{
	control.HelpAsked: "ask_user", control.ApprovalAsked: "ask_site", control.ApprovalAnswered: "answer_",
	control.PersonTookOver: "take_over", control.PersonHandedBack: "hand_back",
}

// onControlEvent puts take-overs, notes, requests and approvals on the timeline, and marks where turns end.
func (r *recorder) onControlEvent(event control.Event) {
	if event.Kind == control.TurnEnded {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.turns, r.Redactor.Text(event.Agent))
		return
	}
	if verb, listed := exchanges[event.Kind]; listed {
		r.add(pendingEntry{Entry: timeline.Entry{
			Time: time.Now(), Agent: r.Redactor.Text(event.Agent), Tab: event.Tab, Verb: verb + string(event.Choice), Object: r.Redactor.Text(event.Message),
			Secret: event.SignIn,
		}})
	}
}

// reasonOf describes a failure to the person when its code is not specific enough, and is otherwise empty.
func reasonOf(err error) string {
	switch {
	case errors.Is(err, control.ErrUnanswered):
		return "UNANSWERED"
	case errors.Is(err, control.ErrDeclined), errors.Is(err, control.ErrBarred):
		return "DECLINED"
	case fault.AdviceOf(err) == fault.AskForSignIn:
		return "NEEDS_SIGN_IN"
	case fault.AdviceOf(err) == fault.AskAboutCertificate:
		return "BAD_CERTIFICATE"
	}
	return ""
}
