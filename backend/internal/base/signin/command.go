package signin

import (
	"context"
	"errors"
	"os/exec"
	"strings"
	"time"
	"unicode/utf8"
)

// commandTimeout leaves the person time to unlock their password manager, within one agent call.
const commandTimeout = 25 * time.Second

var (
	errCommandSlow  = errors.New("it did not finish in " + commandTimeout.String())
	errCommandEmpty = errors.New("it printed no password")
)

// runCommand returns the first line that a command prints, as pass keeps notes below it. Its error output is only for
// the person, since it may repeat a secret.
func runCommand(parent context.Context, line string) (password, complaint string, err error) {
	ctx, cancel := context.WithTimeoutCause(parent, commandTimeout, errCommandSlow)
	defer cancel()
	command := shellCommand(ctx, line)
	// An agent such as gpg-agent may stay behind with the output open.
	command.WaitDelay = time.Second
	output, err := command.Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		complaint = strings.TrimSpace(string(exit.Stderr))
	}
	password, _, _ = strings.Cut(string(output), "\n")
	switch password = strings.TrimSuffix(password, "\r"); {
	case ctx.Err() != nil:
		return "", complaint, context.Cause(ctx)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return "", complaint, err
	case password == "" || len(password) > maxPassword || !utf8.ValidString(password):
		return "", complaint, errCommandEmpty
	}
	return password, "", nil
}
