package live

import (
	"context"
	"slices"

	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/viewer/stream"
)

var (
	errLocalFile = phrase.New("Files of the computer that runs Pillion can only be opened there.")
	errUntrusted = phrase.New(
		"This device may not use saved sign-ins or change flows. Allow it on the computer, in Settings under Sharing.")
)

// checkTrusted refuses a paired device that the person has not allowed their saved sign-ins and flows.
func (v *viewer) checkTrusted() error {
	isTrusted := func(d Device) bool { return d.ID == v.device && d.Trusted }
	if v.local || slices.ContainsFunc(v.server.Sharing.Status().Devices, isTrusted) {
		return nil
	}
	return errUntrusted
}

// DeviceTrust allows or refuses that for a device.
type DeviceTrust struct {
	ID      string `json:"id"`
	Trusted bool   `json:"trusted"`
}

func (v setupCommands) trustDevice(_ context.Context, args DeviceTrust) error {
	return v.server.Sharing.Trust(args.ID, args.Trusted)
}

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
