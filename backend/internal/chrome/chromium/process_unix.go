//go:build unix

package chromium

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

func passPipes(cmd *exec.Cmd, commands, replies *os.File) error {
	cmd.Args = append(cmd.Args, "--remote-debugging-pipe")
	cmd.ExtraFiles = []*os.File{commands, replies}
	return nil
}

// isolate gives the process a group of its own, so that Ctrl+C reaches only
// Pillion, which then closes the browser in a way that keeps its cookies.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func (p *process) kill() { _ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL) }

// tieToPillion ends the process's group when Pillion dies, however it dies: a shell waits on a pipe that only Pillion
// has open.
func (p *process) tieToPillion() error {
	watcher := exec.Command("sh", "-c", `read -r line; kill -s KILL -- "-$0"`, strconv.Itoa(p.cmd.Process.Pid))
	isolate(watcher)
	if _, err := watcher.StdinPipe(); err != nil {
		return err
	}
	if err := watcher.Start(); err != nil {
		return err
	}
	go func() {
		<-p.exited
		_ = watcher.Process.Kill()
		_ = watcher.Wait()
	}()
	return nil
}
