// Package driver defines what each kind of browser offers to the engine.
// A driver opens, closes and attaches to tabs; all page logic lives above it.
package driver

import (
	"context"

	"pillion/backend/internal/chrome/cdp"
)

// Kind says whose browser it is.
type Kind string

// The kinds of browser.
const (
	// Own is the Chromium that Pillion starts on its own profile.
	Own Kind = "own"
	// Remote is a browser reached through a CDP WebSocket endpoint.
	Remote Kind = "remote"
	// Personal is the person's everyday browser, reached through the extension.
	Personal Kind = "personal"
)

// Source is a browser that Pillion can start or reach.
type Source interface {
	// ID is the stable name that agents pass as `browser`.
	ID() string
	// Name is what the person calls it.
	Name() string
	Kind() Kind
	// Connect starts or reaches the browser; ctx bounds only the attempt.
	// Tabs that already exist are reported to events before it returns.
	Connect(ctx context.Context, events Events) (Browser, error)
}

// TargetID names a tab within its browser and is never reused for another tab.
// A tab that outlives a reconnect is reported under the same id.
type TargetID string

// ContextID names a set of cookies and storage within a browser. Empty is the profile's own.
type ContextID string

// TabInfo is what a browser tells about a tab without being attached to it.
type TabInfo struct {
	ID     TargetID
	Opener TargetID
	// Context may be any id for the profile's default context.
	Context ContextID
	URL     string
	Title   string
}

// Browser is one live connection to a browser.
type Browser interface {
	Traits() Traits
	// OpenTab opens about:blank without taking the person's focus.
	// Events.TabOpened has been called for it by the time it returns.
	OpenTab(ctx context.Context, in ContextID) (TargetID, error)
	CloseTab(ctx context.Context, tab TargetID) error
	// Attach returns a session for a tab that TabOpened reported without one.
	Attach(ctx context.Context, tab TargetID) (*cdp.Session, error)
	// Detach releases a session from Attach.
	Detach(ctx context.Context, tab TargetID) error
	// Prepare sends, without waiting, what this browser needs on each new tab
	// or cross-site frame session before it runs.
	// Emulated languages, if any, come along, because the protocol sets them with the user agent.
	Prepare(session *cdp.Session, languages string)
	// Done is closed when the connection has ended, for whatever reason.
	Done() <-chan struct{}
	// Close ends the connection. A browser that Pillion started has flushed its
	// profile and exited when it returns.
	Close(ctx context.Context) error
}

// Traits are the facts about a browser that page logic depends on.
type Traits struct {
	// Product is the browser's name and version.
	Product string
	// Mac is set when the browser runs on macOS, where editing keys need commands.
	Mac bool
	// Windowed is set when tabs have real windows, which viewers do not resize.
	Windowed bool
	// SharedDisk is set when the browser can open this machine's files by path.
	SharedDisk bool
	// Scale is the device scale factor that the browser draws at.
	Scale float64
	// SignedOut is set when it runs without its cookies, because their key is in a keychain that is locked.
	SignedOut bool
}

// Events receives what happens in a browser. Its methods may be called from
// the protocol reader, so they never wait for the browser.
type Events interface {
	// TabOpened reports a tab. With a session, the tab may be paused, and the
	// receiver resumes it once set up; without one, it attaches when needed.
	TabOpened(tab TabInfo, session *cdp.Session)
	// TabChanged reports a new title or URL.
	TabChanged(tab TabInfo)
	TabClosed(tab TargetID)
	// TakenOver reports that the person took control in the browser itself,
	// of one tab or, with an empty id, of all its tabs.
	TakenOver(tab TargetID)
	DownloadChanged(download Download)
}

// DownloadState is how far a download has come.
type DownloadState string

// The states of a download.
const (
	Downloading    DownloadState = "downloading"
	Downloaded     DownloadState = "done"
	DownloadFailed DownloadState = "failed"
)

// Download is the current state of one download.
type Download struct {
	ID string
	// Frame is where it started, when known.
	Frame cdp.FrameID
	URL   string
	// Name is the file name that the page suggested.
	Name string
	// Path is absolute, and set once the file is whole and in its final place.
	Path     string
	Received int64
	Total    int64
	State    DownloadState
	// Failure is why it failed, where that is known: cancelled, tooMany, folder or connection.
	Failure string
}

// Running reports whether the download has yet to end.
func (d Download) Running() bool { return d.State == Downloading }
