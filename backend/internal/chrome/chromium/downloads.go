package chromium

import (
	"cmp"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	protocol "github.com/chromedp/cdproto/browser"
	proto "github.com/chromedp/cdproto/cdp"

	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/chrome/driver"
)

// More downloads than this at once are cancelled.
const maxActiveDownloads = 64

// downloads makes the browser save each file under its id, and renames the file once it is complete.
type downloads struct {
	root   *cdp.Session
	events driver.Events
	// store is nil for a remote browser, whose downloads stay where it puts them.
	store *settings.Store
	// nearby is set for a remote browser that may be on this machine.
	nearby bool

	mu     sync.Mutex
	folder string
	active map[string]*download
	// contexts each need to be told where downloads go. The profile's own is "".
	contexts map[driver.ContextID]bool
}

type download struct {
	driver.Download
	folder    string
	cancelled atomic.Bool
}

func newDownloads(root *cdp.Session, events driver.Events) *downloads {
	d := &downloads{root: root, events: events, active: map[string]*download{}, contexts: map[driver.ContextID]bool{}}
	cdp.On(root, protocol.DownloadWillBegin, d.began)
	cdp.On(root, protocol.DownloadProgress, d.progressed)
	return d
}

func (d *downloads) start() {
	defer d.addContext("")
	if d.store == nil {
		return
	}
	stop := d.store.Watch(d.followSetting)
	d.followSetting()
	go func() {
		<-d.root.Done()
		stop()
	}()
}

func (d *downloads) followSetting() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if folder := d.store.DownloadDir(); folder != d.folder {
		d.folder = folder
		if err := os.MkdirAll(folder, 0o700); err != nil {
			slog.Warn("downloads will fail", "error", err)
		}
		for in := range d.contexts {
			d.directLocked(in)
		}
	}
}

func (d *downloads) addContext(in driver.ContextID) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.contexts[in] = true
	d.directLocked(in)
}

func (d *downloads) removeContext(in driver.ContextID) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.contexts, in)
}

func (d *downloads) directLocked(in driver.ContextID) {
	params := protocol.SetDownloadBehaviorParams{
		Behavior: protocol.SetDownloadBehaviorBehaviorDefault, BrowserContextID: proto.BrowserContextID(in),
		EventsEnabled: new(true),
	}
	if d.store != nil {
		params.Behavior, params.DownloadPath = protocol.SetDownloadBehaviorBehaviorAllowAndName, d.folder
	}
	cdp.Send(d.root, protocol.SetDownloadBehavior, params)
}

func (d *downloads) began(e protocol.EventDownloadWillBegin) {
	started := driver.Download{
		ID: e.GUID, Frame: e.FrameID, URL: e.URL[:min(len(e.URL), 2048)], Name: e.SuggestedFilename, State: driver.Downloading,
	}
	d.mu.Lock()
	if len(d.active) < maxActiveDownloads {
		d.active[e.GUID] = &download{Download: started, folder: d.folder}
	} else {
		started.State, started.Failure = driver.DownloadFailed, "tooMany"
		d.cancelLocked(e.GUID)
	}
	d.mu.Unlock()
	d.events.DownloadChanged(started)
}

func (d *downloads) progressed(e protocol.EventDownloadProgress) {
	d.mu.Lock()
	current, folder := d.active[e.GUID], d.folder
	if e.State != protocol.DownloadProgressStateInProgress {
		delete(d.active, e.GUID)
	}
	d.mu.Unlock()
	if current == nil {
		if e.State == protocol.DownloadProgressStateCompleted && folder != "" { // It finished before it could be cancelled.
			_ = os.Remove(filepath.Join(folder, filepath.Base(e.GUID)))
		}
		return
	}
	current.Received, current.Total = int64(e.ReceivedBytes), int64(e.TotalBytes)
	switch e.State {
	case protocol.DownloadProgressStateCompleted:
		current.State = driver.Downloaded
		if d.store != nil {
			current.Path = current.moveIntoPlace(e.FilePath)
		} else if d.nearby && hasSize(e.FilePath, current.Received) {
			current.Path = e.FilePath
		}
	case protocol.DownloadProgressStateCanceled:
		current.State, current.Failure = driver.DownloadFailed, current.failure()
	case protocol.DownloadProgressStateInProgress:
	}
	d.events.DownloadChanged(current.Download)
}

func (d *downloads) cancel(id string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if current := d.active[id]; current != nil {
		current.cancelled.Store(true)
		d.cancelLocked(id)
	}
}

// cancelLocked tries every context, since no event says which one has the download.
func (d *downloads) cancelLocked(id string) {
	for in := range d.contexts {
		cdp.Send(d.root, protocol.CancelDownload,
			protocol.CancelDownloadParams{GUID: id, BrowserContextID: proto.BrowserContextID(in)})
	}
}

// failure works out the cause, since the protocol calls every failed download cancelled.
func (d *download) failure() string {
	switch {
	case d.cancelled.Load():
		return "cancelled"
	case d.folder == "":
		return ""
	}
	probe := filepath.Join(d.folder, filepath.Base(d.ID)+".probe")
	defer func() { _ = os.Remove(probe) }()
	if os.WriteFile(probe, make([]byte, 64<<10), 0o600) != nil {
		return "folder"
	}
	return "connection"
}

func (d *download) moveIntoPlace(savedAt string) string {
	savedAt = cmp.Or(savedAt, filepath.Join(d.folder, d.ID))
	path, err := moveToFreeName(savedAt, filepath.Dir(savedAt), safeName(d.Name))
	if err != nil {
		slog.Warn("a download keeps its temporary name", "error", err)
		return savedAt
	}
	return path
}

// hasSize distinguishes a file on this disk from a path in a container or behind a tunnel.
func hasSize(path string, size int64) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() == size
}
