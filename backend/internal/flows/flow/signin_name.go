package flow

import (
	"bytes"
	"os"
	"regexp"
	"slices"
	"strings"

	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/base/signin"
)

// RenameSignIn gives a saved sign-in its new name in each flow, and lists those that it changed and could not change.
// It edits the files as text, so that comments and backups stay and a broken flow is changed too.
func (s *Store) RenameSignIn(name, to string) (changed, failed []string) {
	reference := regexp.MustCompile(`(?i)("secret"\s*:\s*")` + regexp.QuoteMeta(name) + `(\.(?:username|password|code)")`)
	usesIt := func(step Step) bool {
		used, _ := signin.ParseReference(step.Secret) // Most steps have none.
		return strings.EqualFold(used.Name, name)
	}
	for _, entry := range s.List() {
		before, _ := os.ReadFile(s.Path(entry.Name)) // List reports a file that cannot be read.
		after := reference.ReplaceAll(before, []byte("${1}"+to+"${2}"))
		switch edited := !bytes.Equal(before, after); {
		case edited && settings.WriteWhole(s.Path(entry.Name), after) == nil:
			changed = append(changed, entry.Name)
		case edited || slices.ContainsFunc(entry.Flow.Steps, usesIt):
			failed = append(failed, entry.Name)
		}
	}
	return changed, failed
}
