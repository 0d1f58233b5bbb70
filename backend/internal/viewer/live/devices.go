package live

import (
	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/viewer/stream"
)

var errLocalFile = phrase.New("Files of the computer that runs Pillion can only be opened there.")

// mayOpen keeps paired devices from this computer's files, which include Pillion's own keys.
func (v *viewer) mayOpen(address string) error {
	if !v.local && stream.IsFile(address) {
		return errLocalFile
	}
	return nil
}

// maySee is false for a paired device while a tab shows such a file, whoever opened it.
func (v *viewer) maySee(tab *browser.Tab) bool {
	if v.local {
		return true
	}
	p := tab.Attached()
	return !stream.IsFile(tab.Info().URL) && (p == nil || !stream.ShowsFile(p))
}
