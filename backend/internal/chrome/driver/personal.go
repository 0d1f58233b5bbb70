package driver

import "context"

// Glancer is a Browser that can capture a tab without attaching to it.
type Glancer interface {
	// Glance returns a JPEG of the viewport in device pixels. It fails unless the tab is in front in its window.
	Glance(ctx context.Context, tab TargetID) ([]byte, error)
}

// ControlDisplay is a Browser that shows the person which of its tabs agents have.
type ControlDisplay interface {
	// ShowControl does not wait. held says that the person has taken one of them over.
	ShowControl(tabs []TargetID, held bool)
}

// UseWatcher is an Events that wants to know when the person brings a tab to the front in their own browser.
type UseWatcher interface {
	TabUsed(tab TargetID)
}
