package chromium

import (
	"bufio"
	"context"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	protocol "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
	processes "github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/chrome/driver"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func startDisplay(t *testing.T) {
	xvfb := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1000x24")
	out, err := xvfb.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, xvfb.Start())
	t.Cleanup(func() { _, _ = xvfb.Process.Signal(os.Interrupt), xvfb.Wait() })
	number, err := bufio.NewReader(out).ReadString('\n')
	require.NoError(t, err)
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(number))
	t.Setenv("WAYLAND_DISPLAY", "")
}

func windowOf(t *testing.T, session *cdp.Session) protocol.WindowID {
	window, err := cdp.Call(t.Context(), session, protocol.GetWindowForTarget, protocol.GetWindowForTargetParams{})
	require.NoError(t, err)
	return window.WindowID
}

func TestSignInsSurviveQuitAndModeChangeButPagesDoNot(t *testing.T) {
	startDisplay(t)
	var requests list[string]
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if step := r.URL.Query().Get("step"); step != "" {
			w.Header().Set("Cache-Control", "no-store")
			http.SetCookie(w, &http.Cookie{Name: "session" + step, Value: "1"})
			http.SetCookie(w, &http.Cookie{Name: "lasting" + step, Value: "1", MaxAge: 3600})
			requests.add(step + ": " + r.Header.Get("Cookie"))
		}
	})
	source := newSource(t, nil)
	for step, mode := range []string{settings.ModeHeadless, settings.ModeWindow, settings.ModeHeadless} {
		require.NoError(t, source.store.Update(func(s *settings.Settings) { s.Mode = mode }))
		e := connect(t, source)
		require.Empty(t, e.opened.all())
		_, first := e.visit(t, site+"/?step="+strconv.Itoa(step))
		_, second := e.visit(t, site)
		assert.Equal(t, mode == settings.ModeWindow, windowOf(t, first) == windowOf(t, second), "tabs share a window only in window mode")
		assert.Len(t, e.opened.all(), 2)
		require.Error(t, source.ClearData(), "the browser is open")
		require.NoError(t, e.Close(t.Context()))
		assert.Empty(t, e.closed.all(), "tabs that go down with the browser are not reported as closed")
	}
	require.NoError(t, source.ClearData())
	connect(t, source).visit(t, site+"/?step=3")
	assert.Equal(t, []string{"0: ", "1: session0=1; lasting0=1", "2: session0=1; lasting0=1; session1=1; lasting1=1", "3: "}, requests.all())
}

func TestTabsAndDownloads(t *testing.T) {
	t.Setenv("LC_ALL", "xx_YY.UTF-8") // Not installed, like any locale in most containers.
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if name := r.URL.Query().Get("name"); name != "" {
			w.Header().Set("Content-Disposition", "attachment; filename*=UTF-8''"+strings.TrimPrefix(r.URL.RawQuery, "name="))
			_, _ = w.Write([]byte(name))
			return
		}
		http.ServeFile(w, r, "testdata/form.html")
	})
	source := newSource(t, nil)
	e := connect(t, source)

	t.Run("a tab is reported as it opens, changes and closes", func(t *testing.T) {
		tab, session := e.visit(t, site)
		require.Equal(t, tab, e.opened.all()[0].ID)
		require.Eventually(t, func() bool {
			changes := e.changed.all()
			return len(changes) > 0 && changes[len(changes)-1].URL == site+"/"
		}, timeout, 10*time.Millisecond)
		require.NoError(t, e.CloseTab(t.Context(), tab))
		require.ErrorIs(t, session.Err(), cdp.ErrDetached)
		assert.Equal(t, []driver.TargetID{tab}, e.closed.await(t, 1))
		_, err := e.Attach(t.Context(), tab)
		assert.Equal(t, fault.TabClosed, fault.CodeOf(err))
	})

	t.Run("a tab closes although a navigation is about to commit", func(t *testing.T) {
		for i := range 12 {
			tab, session := e.visit(t, site)
			// The pause tries a range of moments within the navigation.
			cdp.Send(session, page.Navigate, page.NavigateParams{URL: strings.Replace(site, "127.0.0.1", "localhost", 1)})
			time.Sleep(time.Duration(i) * 4 * time.Millisecond)
			ctx, cancel := context.WithTimeout(t.Context(), timeout)
			require.NoError(t, e.CloseTab(ctx, tab))
			cancel()
		}
	})

	t.Run("a download never replaces a file or leaves its folder", func(t *testing.T) {
		folder := source.store.DownloadDir()
		for i, name := range []string{"%E6%8A%A5%E5%91%8A.txt", "%E6%8A%A5%E5%91%8A.txt", "..%2F..%2F.bashrc"} {
			e.visit(t, site+"/?name="+name)
			e.finished.await(t, i+1)
		}
		done := e.finished.all()
		assert.Equal(t, filepath.Join(folder, "报告.txt"), done[0].Path)
		assert.Equal(t, filepath.Join(folder, "报告 (1).txt"), done[1].Path)
		assert.Equal(t, folder, filepath.Dir(done[2].Path))
		content, err := os.ReadFile(done[2].Path)
		require.NoError(t, err)
		assert.Equal(t, "../../.bashrc", string(content))
		files, err := os.ReadDir(folder)
		require.NoError(t, err)
		assert.Len(t, files, 3)
	})

	t.Run("a new downloadDir applies at once", func(t *testing.T) {
		folder := filepath.Join(t.TempDir(), "new")
		require.NoError(t, source.store.Update(func(s *settings.Settings) { s.DownloadDir = folder }))
		e.visit(t, site+"/?name=a.txt")
		assert.Equal(t, filepath.Join(folder, "a.txt"), e.finished.await(t, 4)[3].Path)
	})
}

func TestBrowserMakesNoRequestOfItsOwn(t *testing.T) {
	var requests list[string]
	proxy := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Host != "shop.test" {
			requests.add(r.Method + " " + r.RequestURI)
			http.Error(w, "", http.StatusBadGateway)
			return
		}
		http.ServeFile(w, r, "testdata/form.html")
	})
	e := connect(t, newSource(t, func(s *settings.Settings) {
		s.Proxy, s.ChromiumArgs = proxy, []string{"--disable-features=HttpsUpgrades"}
	}))
	_, session := e.visit(t, "http://shop.test/")
	require.Eventually(t, func() bool {
		tab, err := cdp.Call(t.Context(), session, target.GetTargetInfo, target.GetTargetInfoParams{})
		return err == nil && tab.TargetInfo.Title == "Sign in"
	}, timeout, 20*time.Millisecond, "the page comes through the proxy")
	// An absence has no event. Without the flags, the first requests come within a second of the start.
	watch, _ := time.ParseDuration(os.Getenv("PILLION_TEST_QUIET"))
	time.Sleep(max(watch, 3*time.Second))
	assert.Empty(t, requests.all())
}

func TestNothingLeftBehindBlocksTheNextStart(t *testing.T) {
	t.Run("a lock that names another host and a process that is not a browser", func(t *testing.T) {
		source := newSource(t, nil)
		require.NoError(t, os.MkdirAll(string(source.profile), 0o700))
		require.NoError(t, os.Symlink("other-host-"+strconv.Itoa(os.Getpid()), source.profile.path("SingletonLock")))
		connect(t, source).visit(t, "about:blank")
	})
	t.Run("a browser that is still running, then one that was killed", func(t *testing.T) {
		first := newSource(t, nil)
		leftover := connect(t, first)
		source := NewSource(first.home, first.store, first.keychain)
		e := connect(t, source)
		<-leftover.Done()

		e.visit(t, "about:blank")
		helpers, err := (&processes.Process{Pid: int32(e.pid())}).Children()
		require.NoError(t, err)
		require.NoError(t, e.Browser.(*browser).process.cmd.Process.Kill())
		<-e.Done()
		connect(t, source).visit(t, "about:blank")
		for _, helper := range helpers {
			line, _ := helper.Cmdline()
			assert.Empty(t, line)
		}
	})
}

func TestLaunchFailuresShowTheirCause(t *testing.T) {
	script := filepath.Join(t.TempDir(), "browser")
	require.NoError(t, os.WriteFile(script, []byte("#!/bin/sh\necho 'error while loading shared libraries: libnss3.so' >&2\nexit 127\n"), 0o700))
	t.Setenv("DISPLAY", "")
	t.Setenv("WAYLAND_DISPLAY", "")
	for want, change := range map[string]func(*settings.Settings){
		"exit status 127. It said: \"error while loading shared libraries: libnss3.so": func(s *settings.Settings) { s.ExecutablePath = script },
		"libnss3.so":             func(s *settings.Settings) { s.Launcher = []string{"sh", script} },
		"executablePath setting": func(s *settings.Settings) { s.ExecutablePath = script + "-missing" },
		"no-such-launcher":       func(s *settings.Settings) { s.Launcher = []string{"no-such-launcher"} },
		"needs a display":        func(s *settings.Settings) { s.Mode = settings.ModeWindow },
	} {
		_, err := newSource(t, change).Connect(t.Context(), &engine{})
		require.ErrorContains(t, err, want)
		assert.Equal(t, fault.BrowserUnavailable, fault.CodeOf(err))
	}
	_, err := Find(settings.Home(t.TempDir()), script+"-missing")
	assert.ErrorIs(t, err, ErrNotFound)
}

func TestExtraFlagsJoinListsAndReplaceTheRest(t *testing.T) {
	assert.Equal(t, []string{"--disable-features=A,B", "--window-size=1,1", "--window-size=2,2"},
		withExtra([]string{"--disable-features=A", "--window-size=1,1"}, []string{"--disable-features=B", "--window-size=2,2"}))
}

func TestSafeName(t *testing.T) {
	for suggested, want := range map[string]string{
		"":                                "download",
		"..":                              "download",
		".htaccess":                       "htaccess",
		`..\a/b:c.txt`:                    "_a_b_c.txt",
		"CON.txt":                         "_CON.txt",
		"photo\u202egnp.exe":              "photo_gnp.exe",
		"line\nbreak.tar.gz":              "line_break.tar.gz",
		strings.Repeat("é", 300) + ".pdf": strings.Repeat("é", 90) + ".pdf",
	} {
		assert.Equal(t, want, safeName(suggested))
	}
}
