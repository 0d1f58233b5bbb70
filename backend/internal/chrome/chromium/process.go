package chromium

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"time"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/chrome/cdp"
)

// How long a browser may take to flush its profile and exit.
const exitGrace = 10 * time.Second

// A process is a running browser with all its helpers.
type process struct {
	cmd    *exec.Cmd
	exited chan struct{}
	output output
}

// startProcess starts cmd. It runs afterExit once the browser has exited, before the exit is reported.
func startProcess(cmd *exec.Cmd, afterExit func()) (*process, error) {
	// Helpers can keep stderr open after the browser has exited, so Wait must not be the one to copy it.
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = writer.Close() }()
	cmd.Stderr = writer
	isolate(cmd)
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, reader.Close())
	}
	p := &process{cmd: cmd, exited: make(chan struct{}), output: output{ended: make(chan struct{})}}
	go func() {
		_, _ = io.Copy(&p.output, reader)
		_ = reader.Close()
		close(p.output.ended)
	}()
	go func() {
		if err := cmd.Wait(); err != nil {
			slog.Warn("the browser ended abnormally", "error", err)
		}
		p.kill() // The helpers of a browser that crashed.
		afterExit()
		close(p.exited)
	}()
	return p, nil
}

// stop waits for a browser that has been told to exit, and kills it if it does not.
func (p *process) stop(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, exitGrace)
	defer cancel()
	select {
	case <-p.exited:
	case <-ctx.Done():
		p.kill()
		<-p.exited
	}
}

// failure ends a browser that did not start, and returns an error that quotes its output.
func (p *process) failure(ctx context.Context, cause error) error {
	if errors.Is(cause, cdp.ErrDisconnected) {
		p.stop(ctx)
		cause = fmt.Errorf("it ended with %v", p.cmd.ProcessState)
	} else {
		p.kill()
		<-p.exited
	}
	said := p.output.lastWords()
	if errors.Is(cause, ErrUnfit) {
		return cause
	} else if err := checkConfinement(p.cmd.Path, p.output.all()); err != nil {
		return err
	}
	return phrase.New("The browser did not start. Check the advanced settings. It said: {cause}",
		cmp.Or(strings.TrimPrefix(said, " It said: "), cause.Error())).For(
		fault.New(fault.BrowserUnavailable, "The browser %s did not start: %w.%s %s", p.cmd.Path, cause, said, cureFor(said)))
}

func cureFor(said string) string {
	if strings.Contains(said, "$DISPLAY") {
		return `Window mode needs a display: set mode to "headless".`
	}
	return "Fix that, or choose another browser with the executablePath setting."
}

// output keeps the start of a browser's stderr, which is where launch errors appear.
type output struct {
	ended chan struct{}
	mu    sync.Mutex
	text  []byte
}

func (o *output) Write(chunk []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.text = append(o.text, chunk[:min(len(chunk), 32<<10-len(o.text))]...)
	return len(chunk), nil
}

func (o *output) all() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return string(o.text)
}

var (
	logPrefix = regexp.MustCompile(`^\[[^\]]*\] `)
	// Healthy browsers complain about D-Bus too, and a stack trace hides the line above it.
	noise = regexp.MustCompile(`^\s*$|dbus|crashpad|^#\d+ |^\s+\w+: [0-9a-f]{16}|stack trace|unexpected operator`)
)

func (o *output) lastWords() string {
	select {
	case <-o.ended:
	case <-time.After(time.Second):
	}
	var lines []string
	for line := range strings.Lines(o.all()) {
		if !noise.MatchString(line) {
			lines = append(lines, logPrefix.ReplaceAllString(strings.TrimSpace(line), ""))
		}
	}
	if len(lines) == 0 {
		return ""
	}
	return fmt.Sprintf(" It said: %.900q.", strings.Join(lines[max(0, len(lines)-4):], " "))
}
