//go:build unix

package chromium

import (
	"context"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/host"
)

// identify asks the executable for its make and version, which does not start the browser.
func identify(ctx context.Context, command []string) *build {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, command[0], slices.Concat(command[1:], []string{"--version"})...)
	isolate(cmd)
	cmd.Cancel = func() error {
		(&process{cmd: cmd}).kill()
		return nil
	}
	cmd.WaitDelay = time.Second
	said, _ := cmd.Output() // A browser that cannot run says why when it is started.
	return parseBuild(string(said))
}

func platformVersion() string {
	if runtime.GOOS != "darwin" {
		return "" // Browsers report none on Linux.
	}
	_, _, version, _ := host.PlatformInformation()
	if strings.Count(version, ".") == 1 {
		version += ".0"
	}
	return version
}
