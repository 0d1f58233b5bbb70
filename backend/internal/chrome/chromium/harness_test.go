package chromium

import (
	"context"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/stretchr/testify/require"

	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/chrome/driver"
)

const timeout = 30 * time.Second

// list is a slice that the browser's goroutines may add to.
type list[T any] struct {
	mu    sync.Mutex
	items []T
}

func (l *list[T]) add(item T) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.items = append(l.items, item)
}

func (l *list[T]) all() []T {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.items)
}

func (l *list[T]) await(t *testing.T, count int) []T {
	t.Helper()
	require.Eventually(t, func() bool { return len(l.all()) >= count }, timeout, 10*time.Millisecond, "waiting for %d items", count)
	return l.all()
}

// engine does the least that the real one does: it prepares and resumes each tab and frame.
type engine struct {
	driver.Browser
	opened, changed list[driver.TabInfo]
	closed          list[driver.TargetID]
	finished        list[driver.Download]
}

func (e *engine) TabOpened(tab driver.TabInfo, session *cdp.Session) {
	if e.Browser != nil {
		e.resume(session)
	}
	e.opened.add(tab)
}

func (e *engine) resume(session *cdp.Session) {
	e.Prepare(session, "")
	cdp.On(session, target.AttachedToTarget, func(frame target.EventAttachedToTarget) { e.resume(session.Child(frame.SessionID)) })
	cdp.Send(session, target.SetAutoAttach, target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true)})
	cdp.Send(session, runtime.RunIfWaitingForDebugger, cdp.Empty{})
}

func (e *engine) TabChanged(tab driver.TabInfo) { e.changed.add(tab) }
func (e *engine) TabClosed(tab driver.TargetID) { e.closed.add(tab) }
func (*engine) TakenOver(driver.TargetID)       {}

func (e *engine) DownloadChanged(download driver.Download) {
	if download.State != driver.Downloading {
		e.finished.add(download)
	}
}

func newSource(t *testing.T, change func(*settings.Settings)) *Source {
	t.Helper()
	home := settings.Home(t.TempDir() + "/a home, with 空格")
	store, err := settings.Open(home)
	require.NoError(t, err)
	if change != nil {
		require.NoError(t, store.Update(change))
	}
	return NewSource(home, store, noKeychain{})
}

func connect(t *testing.T, source driver.Source) *engine {
	t.Helper()
	e := &engine{}
	connected, err := source.Connect(t.Context(), e)
	require.NoError(t, err)
	e.opened.mu.Lock() // Orders this write before the reader's next use.
	e.Browser = connected
	e.opened.mu.Unlock()
	t.Cleanup(func() { require.NoError(t, connected.Close(context.Background())) })
	return e
}

func (e *engine) visit(t *testing.T, url string) (driver.TargetID, *cdp.Session) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), timeout)
	defer cancel()
	tab, err := e.OpenTab(ctx, "")
	require.NoError(t, err)
	session, err := e.Attach(ctx, tab)
	require.NoError(t, err)
	// Set-up that the first renderer has not confirmed is lost when a navigation replaces it.
	require.NoError(t, cdp.Do(ctx, session, page.GetFrameTree, cdp.Empty{}))
	require.NoError(t, cdp.Do(ctx, session, page.Navigate, page.NavigateParams{URL: url}))
	return tab, session
}

func (e *engine) pid() int { return e.Browser.(*browser).process.cmd.Process.Pid }

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

type noKeychain struct{}

func (noKeychain) Identity(context.Context) string { return "" }
