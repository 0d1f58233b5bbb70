package browser

import (
	"slices"
	"time"

	"pillion/backend/internal/chrome/driver"
)

const maxDownloads = 200

// Download is a download and where it came from.
type Download struct {
	driver.Download
	Browser string
	// Tab is nil when the browser did not say which tab started it.
	Tab     *Tab
	Started time.Time
}

// Downloads lists the latest downloads, oldest first.
func (m *Manager) Downloads() []Download {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.downloads)
}

func (m *Manager) recordDownloadLocked(i *instance, news driver.Download) []Event {
	browser := i.source.ID()
	index := slices.IndexFunc(m.downloads, func(d Download) bool { return d.ID == news.ID && d.Browser == browser })
	if index < 0 {
		if len(m.downloads) == maxDownloads {
			m.downloads = slices.Delete(m.downloads, 0, 1)
		}
		index = len(m.downloads)
		m.downloads = append(m.downloads, Download{Browser: browser, Started: time.Now()})
	}
	download := &m.downloads[index]
	download.Download = news
	for _, tab := range m.tabs {
		if download.Tab == nil && tab.instance == i &&
			(tab.page != nil && tab.page.Frame(news.Frame) != nil ||
				news.Frame != "" && string(tab.target) == string(news.Frame)) {
			download.Tab = tab
		}
	}
	return []Event{{Kind: DownloadChanged, Tab: download.Tab, Download: *download}}
}

func (m *Manager) failDownloadsLocked(browser string) (events []Event) {
	for i := range m.downloads {
		if download := &m.downloads[i]; download.Browser == browser && download.State == driver.Downloading {
			download.State = driver.DownloadFailed
			events = append(events, Event{Kind: DownloadChanged, Tab: download.Tab, Download: *download})
		}
	}
	return events
}
