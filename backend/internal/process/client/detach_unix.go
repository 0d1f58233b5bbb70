//go:build unix

package client

import (
	"os/exec"
	"syscall"
)

// detach keeps a child alive when the terminal or host that started it exits. Call started once the child has started.
func detach(command *exec.Cmd) (started func()) {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return func() {}
}
