package cdp

import (
	"io"
	"sync"
	"testing"

	"pillion/backend/internal/base/fault"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
)

// scripted is a browser that says what the test tells it to.
type scripted struct {
	says   chan string
	closed chan struct{}
	once   sync.Once
}

func connectScripted(t *testing.T) (*Session, chan<- string) {
	earlier := goleak.IgnoreCurrent()
	browser := &scripted{says: make(chan string, 8), closed: make(chan struct{})}
	root := Connect(browser)
	t.Cleanup(func() {
		root.End(ErrDisconnected)
		goleak.VerifyNone(t, earlier)
	})
	return root, browser.says
}

func (s *scripted) Read() ([]byte, error) {
	select {
	case message, open := <-s.says:
		if open {
			return []byte(message), nil
		}
	case <-s.closed:
	}
	return nil, io.EOF
}

func (s *scripted) Write([]byte) error { return nil }

func (s *scripted) Close() error {
	s.once.Do(func() { close(s.closed) })
	return nil
}

type worded struct {
	Text string `json:"text"`
}

var askWords = Command[Empty, worded]{Method: "Test.ask"}

func TestEventsAreHandledBeforeALaterReplyAndBrokenUnicodeSurvives(t *testing.T) {
	root, says := connectScripted(t)
	heard := ""
	On(root, Event[worded]{Method: "Test.said"}, func(e worded) { heard = e.Text })
	reply := Send(root, askWords, Empty{})
	says <- `{"method":"Test.said","params":{"text":"first"}}`
	says <- `{"id":1,"result":{"text":"a\ud83db"}}`
	result, err := reply.Wait(t.Context())
	require.NoError(t, err)
	require.Equal(t, []string{"first", "a\ufffdb"}, []string{heard, result.Text})
}

func TestADetachFailsItsOwnCallsAndADisconnectAll(t *testing.T) {
	root, says := connectScripted(t)
	tab := root.Child("tab")
	inFrame, inRoot := Send(tab.Child("frame"), askWords, Empty{}), Send(root, askWords, Empty{})
	says <- `{"method":"Target.detachedFromTarget","params":{"sessionId":"tab"}}`
	_, err := inFrame.Wait(t.Context())
	require.ErrorIs(t, err, ErrDetached)
	require.NoError(t, root.Err())

	close(says)
	_, err = inRoot.Wait(t.Context())
	require.ErrorIs(t, err, ErrDisconnected)
	require.ErrorIs(t, Do(t.Context(), root, askWords, Empty{}), ErrDisconnected)
}

func TestAPanicInAHandlerEndsOnlyItsSession(t *testing.T) {
	root, says := connectScripted(t)
	broken, other := root.Child("broken"), root.Child("other")
	On(broken, Event[worded]{Method: "Test.said"}, func(worded) { panic("a bug") })
	lost, kept := Send(broken, askWords, Empty{}), Send(other, askWords, Empty{})
	says <- `{"sessionId":"broken","method":"Test.said","params":{}}`
	says <- `{"id":2,"result":{"text":"still here"}}`
	_, err := lost.Wait(t.Context())
	require.ErrorIs(t, err, fault.ErrPanic)
	result, err := kept.Wait(t.Context())
	require.NoError(t, err)
	require.Equal(t, "still here", result.Text)
}
