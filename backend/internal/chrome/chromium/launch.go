package chromium

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/retry"
	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/chrome/cdp"
)

// A launch is everything that one start of the browser depends on.
type launch struct {
	// system is a value of runtime.GOOS.
	system   string
	settings settings.Settings
	// command is the executable, or the launcher and its arguments.
	command []string
	profile profile
	scale   float64
	// build is nil for a browser that Pillion does not know.
	build *build
	key   cookieKey
}

// start runs the browser and connects to it. The process ends when the connection does.
func (l launch) start(ctx context.Context) (*process, *cdp.Session, error) {
	if err := l.profile.setPreferences(!l.windowed()); err != nil {
		return nil, nil, err
	}
	cmd := exec.Command(l.command[0], slices.Concat(l.command[1:], l.flags())...)
	cmd.Env = l.environment()
	connect := l.overPipe
	if l.inGuest() {
		connect = l.overWebSocket
	}
	p, transport, err := connect(ctx, cmd)
	if p == nil {
		return nil, nil, phrase.New("The browser did not start. Check the advanced settings. It said: {cause}", err).For(
			fault.New(fault.BrowserUnavailable,
				"Cannot start the browser (%w). Check the executablePath and launcher settings.", err))
	} else if err != nil {
		return nil, nil, p.failure(ctx, err)
	}
	root := cdp.Connect(transport)
	go func() {
		select {
		case <-p.exited:
			root.End(cdp.ErrDisconnected)
		case <-root.Done():
			p.stop(context.Background())
		}
	}()
	return p, root, nil
}

// overPipe opens no port, and Chromium exits by itself once Pillion's end of the pipe is closed.
func (l launch) overPipe(_ context.Context, cmd *exec.Cmd) (*process, cdp.Transport, error) {
	commands, to, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	from, replies, err := os.Pipe()
	if err != nil {
		return nil, nil, errors.Join(err, commands.Close(), to.Close())
	}
	defer func() { _, _ = commands.Close(), replies.Close() }()
	transport := cdp.Pipe(from, to)
	var p *process
	if err = passPipes(cmd, commands, replies); err == nil {
		p, err = startProcess(cmd, l.profile.removeSocketFolder)
	}
	if err != nil {
		return nil, nil, errors.Join(err, transport.Close())
	}
	return p, transport, nil
}

// overWebSocket is for a launcher, which might not pass file descriptors on to the browser.
func (l launch) overWebSocket(ctx context.Context, cmd *exec.Cmd) (*process, cdp.Transport, error) {
	cmd.Args = append(cmd.Args, "--remote-debugging-port=0")
	p, err := startProcess(cmd, l.profile.removeSocketFolder)
	if err != nil {
		return nil, nil, err
	}
	if err := p.tieToPillion(); err != nil {
		return p, nil, err
	}
	// A guest's file system sends no change events that the host could rely on.
	var portAndPath []string
	err = retry.Until(retry.Every(ctx, 20*time.Millisecond), func(time.Duration) (bool, error) {
		select {
		case <-p.exited:
			return true, cdp.ErrDisconnected
		default:
		}
		written, _ := os.ReadFile(l.profile.path(activePortFile))
		portAndPath = strings.Fields(string(written))
		return len(portAndPath) == 2, nil
	})
	if err != nil && ctx.Err() != nil {
		err = fmt.Errorf("%s never appeared in %s, a path that the launcher must share with the browser",
			activePortFile, l.profile)
	}
	if err != nil {
		return p, nil, err
	}
	address := url.URL{Scheme: "ws", Host: net.JoinHostPort("127.0.0.1", portAndPath[0]), Path: portAndPath[1]}
	transport, err := cdp.Dial(ctx, address)
	return p, transport, err
}
