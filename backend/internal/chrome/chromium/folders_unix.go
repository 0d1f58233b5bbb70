//go:build unix

package chromium

import "os"

// programFolders is where macOS keeps applications. Elsewhere PATH leads to them.
func programFolders() []string { return []string{"/Applications", os.Getenv("HOME") + "/Applications"} }

// letSandboxRead has nothing to do: the sandbox runs as the same user.
func letSandboxRead(string) error { return nil }
