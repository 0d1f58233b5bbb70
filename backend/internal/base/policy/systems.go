package policy

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"pillion/backend/internal/base/fault"
)

// systemFolders contain the system and its programs. A desktop host starts its servers in one of them, so it does not
// count as an agent's working folder.
func systemFolders(system string, getenv func(string) string) []string {
	switch system {
	case "windows":
		drive := cmp.Or(getenv("SYSTEMDRIVE"), "C:")
		return []string{
			cmp.Or(getenv("SYSTEMROOT"), drive+`\Windows`), drive + `\Program Files`, drive + `\Program Files (x86)`,
			drive + `\ProgramData`,
			getenv("USERPROFILE") + `\AppData\Local\Programs`, getenv("USERPROFILE") + `\AppData\Local\AnthropicClaude`,
		}
	case "darwin":
		return []string{"/Applications", "/Library", "/System/Applications", "/System/Library"}
	}
	return nil
}

// isHidden checks one element of a path. AppData is on Windows what the dot folders are elsewhere.
func isHidden(system, name string) bool {
	return strings.HasPrefix(name, ".") || system == "windows" && strings.EqualFold(name, "AppData")
}

var (
	driveRoot = regexp.MustCompile(`^[a-z]:\\`)
	shareRoot = regexp.MustCompile(`^\\\\[^\\]+\\[^\\]+\\`)
	device    = regexp.MustCompile(`(^|\\)(con|prn|aux|nul|com\d|lpt\d|conin\$|conout\$) *(\.[^\\]*)?($|\\)`)
)

// checkSpelling refuses the Windows paths that must not even be looked up: that would
// send the person's credentials to another computer, or open a device or a file's hidden stream.
func checkSpelling(system, path string, roots []string) error {
	if system != "windows" {
		return nil
	}
	plain := func(path string) string { return strings.ToLower(strings.ReplaceAll(path, "/", `\`)) }
	rest := driveRoot.ReplaceAllString(plain(path), "")
	if share := shareRoot.FindString(plain(path)); share != "" &&
		slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(plain(root)+`\`, share) }) {
		rest = strings.TrimPrefix(rest, share)
	}
	if strings.HasPrefix(rest, `\`) || strings.Contains(rest, ":") || device.MatchString(rest) {
		return fault.New(fault.NotAllowed,
			"%q names a network share, a device or a stream, or has only half of its drive and root. "+
				"Use a plain path in one of: %s.", path, strings.Join(roots, ", "))
	}
	return nil
}
