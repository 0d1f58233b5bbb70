package signin

import (
	"context"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

func shellCommand(ctx context.Context, line string) *exec.Cmd {
	command := exec.CommandContext(ctx, "cmd.exe")
	// cmd.exe has quoting rules of its own, so it gets the line as written.
	command.SysProcAttr = &syscall.SysProcAttr{
		CmdLine: `cmd.exe /d /s /c "` + line + `"`, CreationFlags: windows.CREATE_NO_WINDOW,
	}
	return command
}
