package step

import (
	"cmp"
	"strings"
	"time"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
)

const maxMessage = 1000

// Ask gives the call's tab to the person, or goes on with the agent's open request, and waits for the hand-back.
// With none by the timeout the answer is nil, the request stays open, and waitingOn is its tab.
// With comments, the person is asked to point and comment.
func (s *Session) Ask(
	message string, comments bool, timeout time.Duration,
) (answer *control.HandBack, waitingOn string, err error) {
	message = quote.Cut(s.Redactor.Text(strings.TrimSpace(message)), maxMessage)
	s.Listing, s.Last().Subject = ListIfFailed, message
	request := s.Control.Resume(s.TabID, message)
	if request == nil {
		if message == "" {
			return nil, "", fault.Invalid("The person holds no tab of yours, so there is nothing to wait for. " +
				"Go on, or give message: what you need them to do.")
		}
		tab, err := s.Control.Find(s.TabID, control.Read)
		if err == nil {
			request, err = s.Control.Ask(tab, message, comments)
		}
		if err != nil {
			return nil, "", err
		}
	}
	// The request and its answer reach the timeline as events of their own.
	s.Listing = ListNever
	switch answer, err = s.Control.Await(request, timeout); {
	case err != nil || answer == nil:
		return nil, s.Control.TabOf(request), err
	case answer.Closed:
		return nil, "", fault.New(fault.TabClosed,
			"The person closed %s instead of handing it back. Ask them in the conversation how to go on.", answer.Tab)
	case answer.Tab == "":
		return answer, "", nil
	}
	return answer, "", s.EnterHandedBack(answer.Tab)
}

// EnterHandedBack enters a tab that the person has used, and learns the secrets that they left in it.
func (s *Session) EnterHandedBack(tabID string) error {
	s.TabID = tabID
	if err := s.Use(control.Read); err != nil {
		return err
	}
	s.LearnSecrets(s.Ctx, s.Page)
	return nil
}

// ErrNote stops a flow or a script, so that someone reads the person's note.
var ErrNote = fault.New(fault.UserHandedBack, "The person left a note.")

// AskAndGoOn is Ask for work that goes on by itself: it takes the hand-back as the answer, unless that has a note.
func (s *Session) AskAndGoOn(message string, timeout time.Duration) (answer *control.HandBack, notes []string, err error) {
	if answer, _, err = s.Ask(message, false, timeout); answer == nil || err != nil {
		return nil, nil, cmp.Or(err, fault.New(fault.Timeout, "The person did not hand back in %s.", timeout))
	}
	notes, err = s.TakeHandBacks()
	return answer, notes, err
}

// TakeHandBacks accepts what the person has changed in the call's tab, and fails if they have left a note.
func (s *Session) TakeHandBacks() (notes []string, err error) {
	if s.Tab != nil {
		s.Control.NoteShown(s.Tab)
		s.NoteSeen()
	}
	for _, back := range s.Control.HandBacks() {
		if back.HasWords() {
			notes, err = append(notes, back.String()), ErrNote
		}
	}
	return notes, err
}
