package bridge

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/chrome/driver"
)

// These tests play an extension that misbehaves. tests/extension runs the real one.

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const timeout = 20 * time.Second

type bench struct {
	*Hub
	url    string
	offers chan driver.Source
}

func newBench(t testing.TB) *bench {
	server := httptest.NewUnstartedServer(nil)
	b := &bench{url: "ws://" + server.Listener.Addr().String(), offers: make(chan driver.Source, 16)}
	var err error
	b.Hub, err = New(settings.Home(t.TempDir()), Options{
		Port: server.Listener.Addr().(*net.TCPAddr).Port, Offer: func(s driver.Source) { b.offers <- s }, Withdraw: func(string) {},
	})
	require.NoError(t, err)
	server.Config.Handler = b.Hub
	server.Start()
	t.Cleanup(func() { b.Close(); server.Close() })
	return b
}

func (b *bench) dial(origin string) (*websocket.Conn, error) {
	conn, response, err := websocket.DefaultDialer.Dial(b.url, http.Header{"Origin": {origin}})
	if response != nil {
		_ = response.Body.Close()
	}
	return conn, err
}

type peer struct {
	*websocket.Conn
	t testing.TB
}

func (b *bench) greet(t testing.TB, name, key string, change ...func(*hello)) peer {
	conn, err := b.dial("chrome-extension://abc")
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	require.NoError(t, conn.SetReadDeadline(time.Now().Add(timeout)))
	var theirs challenge
	require.NoError(t, conn.WriteJSON(challenge{Nonce: "n"}))
	require.NoError(t, conn.ReadJSON(&theirs))
	require.Equal(t, prove(b.serverKey, "pillion", b.options.Port, "n"), theirs.Proof)
	h := hello{Protocol: protocolVersion, Capabilities: neededCapabilities, Profile: "0123456789abcdef" + name, Name: name, Proof: prove(key, "extension", b.options.Port, theirs.Nonce)}
	for _, apply := range change {
		apply(&h)
	}
	require.NoError(t, conn.WriteJSON(h))
	return peer{conn, t}
}

// expect reads the next command, which must be that one.
func expect[P, R any](p peer, command cdp.Command[P, R]) (id int, params P) {
	message := struct {
		ID     int
		Method string
		Params *P
	}{Params: &params}
	require.NoError(p.t, p.ReadJSON(&message))
	require.Equal(p.t, command.Method, message.Method)
	return message.ID, params
}

func (p peer) say(format string, args ...any) {
	_ = p.WriteMessage(websocket.TextMessage, fmt.Appendf(nil, format, args...)) // Some tests write to a closed socket.
}

func (b *bench) pair(t testing.TB, name string) string {
	p := b.greet(t, name, "")
	_, shown := expect(p, setStatus)
	require.Equal(t, shown.Code, b.Requests()[0].Code)
	require.NoError(t, b.Decide(b.Requests()[0].ID, true))
	id, given := expect(p, pair)
	p.say(`{"id":%d}`, id)
	return given.Profile
}

type deaf struct{}

func (deaf) TabOpened(driver.TabInfo, *cdp.Session) {}
func (deaf) TabChanged(driver.TabInfo)              {}
func (deaf) TabClosed(driver.TargetID)              {}
func (deaf) TabUsed(driver.TargetID)                {}
func (deaf) TakenOver(driver.TargetID)              {}
func (deaf) DownloadChanged(driver.Download)        {}

// during runs a call of the driver while the test plays the extension, and returns the way to its result.
func during[T any](call func(context.Context) (T, error)) func() (T, error) {
	var result T
	done := make(chan error, 1)
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), timeout)
		defer cancel()
		var err error
		result, err = call(ctx)
		done <- err
	}()
	return func() (T, error) {
		err := <-done
		return result, err
	}
}

func (b *bench) connect(t testing.TB, name, key string) (peer, driver.Browser) {
	p := b.greet(t, name, key)
	expect(p, setStatus)
	connected := during(func(ctx context.Context) (driver.Browser, error) { return (<-b.offers).Connect(ctx, deaf{}) })
	id, _ := expect(p, reportTabs)
	p.say(`{"id":%d}`, id)
	browser, err := connected()
	require.NoError(t, err)
	return p, browser
}

func TestStrangersGetNothing(t *testing.T) {
	b := newBench(t)
	for _, origin := range []string{"", "null", "https://shop.test", "http://127.0.0.1"} {
		_, err := b.dial(origin)
		require.ErrorIs(t, err, websocket.ErrBadHandshake, origin)
	}
	b.pair(t, "work")
	impostor := b.greet(t, "work", "wrong key", func(h *hello) { h.Name = "Work\x1b[2J\n" + strings.Repeat("x", 500) })
	_, shown := expect(impostor, setStatus)
	assert.Equal(t, "pairing", shown.State)
	assert.Equal(t, "Work [2J "+strings.Repeat("x", maxNameLength-9), b.Requests()[0].Name)

	for i := 1; i < maxRequests; i++ {
		expect(b.greet(t, fmt.Sprint(i), ""), setStatus)
	}
	_, _, err := b.greet(t, "one-too-many", "").ReadMessage()
	require.Error(t, err)
	impostor.say("%s", strings.Repeat(" ", strangerLimit+1))
	require.Eventually(t, func() bool { return len(b.Requests()) == maxRequests-1 }, timeout, time.Millisecond)
	assert.Empty(t, b.offers)
}

func TestALateReplyOfAnOldConnectionReachesNobody(t *testing.T) {
	b := newBench(t)
	work, home := b.pair(t, "work"), b.pair(t, "home")
	other, otherBrowser := b.connect(t, "home", home)
	old, oldBrowser := b.connect(t, "work", work)
	otherCall, oldCall := during(opening(otherBrowser)), during(opening(oldBrowser))
	otherID, _ := expect(other, openTab)
	oldID, _ := expect(old, openTab)

	fresh, freshBrowser := b.connect(t, "work", work)
	_, err := oldCall()
	require.ErrorIs(t, err, cdp.ErrDisconnected)
	freshCall := during(opening(freshBrowser))
	freshID, _ := expect(fresh, openTab)
	require.Equal(t, oldID, freshID)
	old.say(`{"id":%d,"result":{"tab":"late"}}`, oldID)
	fresh.say(`{"id":%d,"result":{"tab":"fresh"}}`, freshID)
	other.say(`{"id":%d,"result":{"tab":"other"}}`, otherID)
	for want, call := range map[driver.TargetID]func() (driver.TargetID, error){"fresh": freshCall, "other": otherCall} {
		got, err := call()
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestCancellingTheDebuggingBarEndsTheSessionAsATakeOver(t *testing.T) {
	b := newBench(t)
	p, connected := b.connect(t, "work", b.pair(t, "work"))
	taken := make(chan driver.TargetID, 1)
	connected.(*browser).events = takeOvers{taken: taken}
	attached := during(func(ctx context.Context) (*cdp.Session, error) { return connected.Attach(ctx, "7.a") })
	id, asked := expect(p, attach)
	p.say(`{"id":%d}`, id)
	session, err := attached()
	require.NoError(t, err)
	p.say(`{"method":"Bridge.detached","params":{"tab":"7.a","session":%q,"reason":"cancelled"}}`, asked.Session)
	<-session.Done()
	assert.Equal(t, fault.UserTookOver, fault.CodeOf(session.Err()))
	assert.Equal(t, driver.TargetID("7.a"), <-taken)
}

type takeOvers struct {
	deaf
	taken chan driver.TargetID
}

func (e takeOvers) TakenOver(tab driver.TargetID) { e.taken <- tab }

func TestAMismatchSaysWhatToUpdate(t *testing.T) {
	b := newBench(t)
	key := b.pair(t, "work")
	for want, change := range map[string]func(*hello){
		"Update Pillion":       func(h *hello) { h.Protocol++ },
		"reload the extension": func(h *hello) { h.Protocol-- },
		"Update the browser":   func(h *hello) { h.Capabilities = []string{"tabs"} },
	} {
		_, shown := expect(b.greet(t, "work", key, change), setStatus)
		assert.Contains(t, shown.Problem, want)
		_, err := (<-b.offers).Connect(t.Context(), deaf{})
		require.ErrorContains(t, err, want)
		assert.Contains(t, b.Pairings()[0].Problem, want)
	}
}

func FuzzMessagesFromAPairedExtension(f *testing.F) {
	for _, seed := range []string{
		``, `null`, `[]`, `{"id":0}`, `{"id":-1,"error":{}}`, `{"method":"Bridge.tab","params":null}`, `{"method":"Bridge.tab","params":{"tab":7}}`,
		`{"method":"Bridge.tab","params":{"tab":"1.a","opener":"1.a","title":"\ud800"}}`, `{"method":"Bridge.tabClosed","params":{"tab":"1.a"}}`,
		`{"method":"Bridge.detached","params":{"session":"","reason":"cancelled"}}`, `{"method":"Bridge.detached","params":{"session":"x","reason":"?"}}`,
		`{"method":"Bridge.download","params":{"total":1e99}}`, `{"method":"Bridge.renamed","params":{"name":"\u0000"}}`,
		`{"method":"Target.detachedFromTarget","params":{"sessionId":""}}`, `{"sessionId":"x","method":"Bridge.takenOver"}`,
	} {
		f.Add(seed)
	}
	b := newBench(f)
	key := b.pair(f, "work")
	f.Fuzz(func(t *testing.T, message string) {
		p, browser := b.connect(t, "work", key)
		opened := during(opening(browser))
		id, _ := expect(p, openTab)
		p.say("%s", message)
		p.say(`{"id":%d,"result":{"tab":"1.a"}}`, id)
		// The message may itself answer the call, but it cannot hang it or end the link.
		_, err := opened()
		require.NotErrorIs(t, err, context.DeadlineExceeded)
		require.NotErrorIs(t, err, cdp.ErrDisconnected)
		require.NotEmpty(t, b.Pairings()[0].Name)
	})
}

func FuzzHandshake(f *testing.F) {
	for _, seed := range []string{``, `null`, `{"profile":"../x"}`, `{"profile":"0123456789abcdefwork","protocol":1,"capabilities":["tabs","debugger"],"proof":""}`} {
		f.Add(seed)
	}
	b := newBench(f)
	b.pair(f, "work")
	f.Fuzz(func(t *testing.T, message string) {
		conn, err := b.dial("chrome-extension://abc")
		require.NoError(t, err)
		defer func() { _ = conn.Close() }()
		p := peer{conn, t}
		p.say(`{"nonce":"n"}`)
		p.say("%s", message)
		require.NoError(t, conn.ReadJSON(&challenge{}))
		_, answer, _ := conn.ReadMessage()
		require.NotContains(t, string(answer), "connected")
		require.Empty(t, b.offers)
	})
}

func opening(in driver.Browser) func(context.Context) (driver.TargetID, error) {
	return func(ctx context.Context) (driver.TargetID, error) { return in.OpenTab(ctx, "") }
}
