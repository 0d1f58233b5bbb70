package client

import (
	"os"
	"slices"
	"strings"

	"github.com/shirou/gopsutil/v4/process"
)

// wrappers are programs that hosts put between themselves and a server or a hook.
var wrappers = []string{
	"sh", "bash", "dash", "ash", "zsh", "ksh", "fish", "nu", "cmd", "powershell", "pwsh", "env", "timeout", "nice",
}

// lineage lists this process's ancestors up to its host, the first that is not a wrapper. Going further would join two
// hosts that merely share a terminal.
func lineage() []int32 {
	var pids []int32
	for pid := int32(os.Getppid()); pid > 0 && !slices.Contains(pids, pid); {
		pids = append(pids, pid)
		ancestor := process.Process{Pid: pid}
		name, err := ancestor.Name()
		if err != nil || !slices.Contains(wrappers, strings.TrimSuffix(strings.ToLower(name), ".exe")) {
			break
		}
		if pid, err = ancestor.Ppid(); err != nil {
			break
		}
	}
	return pids
}
