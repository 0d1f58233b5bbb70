package chromium

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

func passPipes(cmd *exec.Cmd, commands, replies *os.File) error {
	isolate(cmd)
	for _, file := range []*os.File{commands, replies} {
		if err := windows.SetHandleInformation(windows.Handle(file.Fd()), windows.HANDLE_FLAG_INHERIT,
			windows.HANDLE_FLAG_INHERIT); err != nil {
			return err
		}
		cmd.SysProcAttr.AdditionalInheritedHandles = append(cmd.SysProcAttr.AdditionalInheritedHandles, syscall.Handle(file.Fd()))
	}
	cmd.Args = append(cmd.Args, "--remote-debugging-pipe",
		fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", commands.Fd(), replies.Fd()))
	return nil
}

// isolate keeps Ctrl+C from the browser, and a launcher from opening a console.
func isolate(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
	}
}

// Chromium's helpers are in a job that ends with the browser.
func (p *process) kill() { _ = p.cmd.Process.Kill() }

// tieToPillion puts the process in a job, which Windows ends when Pillion's handle to it closes.
func (p *process) tieToPillion() error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	go func() {
		<-p.exited
		_ = windows.CloseHandle(job)
	}()
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	if handleErr := p.cmd.Process.WithHandle(func(handle uintptr) {
		err = windows.AssignProcessToJobObject(job, windows.Handle(handle))
	}); handleErr != nil {
		return handleErr
	}
	return err
}
