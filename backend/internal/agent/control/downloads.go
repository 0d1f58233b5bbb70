package control

import (
	"context"
	"slices"
	"time"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/browser"
)

const (
	maxDownloads = 100
	// A download without a tab is attributed to the only agent that acted in its browser within this time.
	downloadFollows = 5 * time.Second
)

// onDownload keeps each agent's downloads, and tells it when one has ended.
func (h *Hub) onDownload(download browser.Download) {
	same := func(d browser.Download) bool { return d.ID == download.ID && d.Browser == download.Browser }
	h.mu.Lock()
	var owner *agent
	progress := false
	for _, a := range h.agents {
		if index := slices.IndexFunc(a.downloads, same); index >= 0 {
			owner, a.downloads[index] = a, download
			progress = download.State == driver.Downloading
		}
	}
	if owner == nil {
		if owner = h.downloaderLocked(download); owner != nil {
			owner.downloads = append(owner.downloads[max(0, len(owner.downloads)+1-maxDownloads):], download)
		}
	}
	switch name := quote.Text(quote.Cut(download.Name, 200)); {
	case owner == nil || download.State == driver.Downloading:
	case download.State == driver.DownloadFailed:
		owner.tell("The download of %s failed.", name)
	case download.Path == "":
		owner.tell("Downloaded %s on the remote browser's machine.", name)
	default:
		owner.tell("Downloaded: %s (%d bytes)", download.Path, download.Received)
	}
	h.mu.Unlock()
	if owner != nil && !progress {
		h.update(func() {})
	}
}

func (h *Hub) downloaderLocked(download browser.Download) (owner *agent) {
	// A link that opens a tab only to download closes that tab at once.
	for tab := download.Tab; tab != nil; tab = tab.Opener {
		if state := h.tabs[tab]; state != nil && !h.heldLocked(state) {
			return state.owner
		} else if state != nil {
			return nil
		}
	}
	if download.Tab != nil {
		return nil
	}
	for _, a := range h.agents {
		if a.current == nil || a.current.Browser != download.Browser ||
			download.Started.Sub(a.lastActed).Abs() > downloadFollows {
			continue
		}
		if owner != nil {
			return nil
		}
		owner = a
	}
	return owner
}

// Downloads lists the downloads of the agent's tabs, oldest first.
func (c *Call) Downloads() []browser.Download {
	c.hub.mu.Lock()
	defer c.hub.mu.Unlock()
	return slices.Clone(c.agent.downloads)
}

// AwaitDownloads waits up to timeout for the predicate to be true of the agent's downloads.
func (c *Call) AwaitDownloads(timeout time.Duration, met func([]browser.Download) bool) bool {
	ctx, cancel := context.WithTimeout(c.ctx, timeout)
	defer cancel()
	return c.hub.await(ctx, func() bool { return met(slices.Clone(c.agent.downloads)) }) == nil
}

// LastActed is when the agent's last action began.
func (c *Call) LastActed() time.Time {
	c.hub.mu.Lock()
	defer c.hub.mu.Unlock()
	return c.agent.lastActed
}
