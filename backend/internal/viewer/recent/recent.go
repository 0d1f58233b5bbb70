// Package recent remembers what the person has browsed: visited pages, downloads and the viewed tab.
package recent

import (
	"log/slog"
	"slices"
	"sync"
	"time"

	"pillion/backend/internal/base/settings"
)

const (
	version      = 1
	saveDelay    = 300 * time.Millisecond
	maxDownloads = 50
)

// Download is one file that a page is saving or has saved.
type Download struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Path     string `json:"path"`
	Received int64  `json:"received"`
	Total    int64  `json:"total"`
	State    string `json:"state" enum:"downloading,done,failed"`
	// Failure is why it failed, or empty when nobody knows.
	Failure string `json:"failure" enum:",cancelled,tooMany,folder,connection,closed"`
	// Local is set for a copy of one of this computer's files.
	Local bool `json:"local"`
	// Private keeps it out of the stored list.
	Private bool `json:"-"`
}

type stored struct {
	Viewed    string     `json:"viewed"`
	Visits    []Visit    `json:"visits"`
	Downloads []Download `json:"downloads"`
}

// Store is safe for concurrent use. It is written a moment after each change.
type Store struct {
	path string
	// saving is held while the file is written, and taken before mu.
	saving sync.Mutex

	mu     sync.Mutex
	data   stored
	timer  *time.Timer
	closed bool
}

// Open starts afresh from a file that cannot be read, since nothing depends on it.
func Open(home settings.Home) *Store {
	// Inside the profile, because addresses can contain secrets just as its history does.
	s := &Store{path: home.Path("profile", "recent.json")}
	if err := settings.Load(s.path, version, &s.data); err != nil {
		slog.Warn("visited pages and downloads are not remembered", "error", err)
		s.data = stored{}
	}
	for i := range s.data.Downloads {
		if download := &s.data.Downloads[i]; download.State == "downloading" {
			download.State, download.Failure = "failed", "closed"
		}
	}
	return s
}

// Viewed is the id of the tab that the person last looked at.
func (s *Store) Viewed() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.data.Viewed
}

// SetViewed records the tab that the person looks at.
func (s *Store) SetViewed(tab string) {
	if s.Viewed() != tab {
		s.change(func() { s.data.Viewed = tab })
	}
}

// Downloads lists the latest downloads, oldest first.
func (s *Store) Downloads() []Download {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.data.Downloads)
}

// NoteDownload adds a download, or replaces the one with its ID.
func (s *Store) NoteDownload(download Download) {
	s.change(func() {
		list := s.data.Downloads
		if at := slices.IndexFunc(list, func(d Download) bool { return d.ID == download.ID }); at >= 0 {
			list[at] = download
		} else {
			s.data.Downloads = append(list[max(len(list)+1-maxDownloads, 0):], download)
		}
	})
}

// Clear forgets the visits and the downloads, on the disk too.
func (s *Store) Clear() error {
	s.change(func() { s.data = stored{Viewed: s.data.Viewed} })
	return s.save()
}

// Close stores what is left to store.
func (s *Store) Close() error {
	err := s.save()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	return err
}

func (s *Store) change(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
	if s.timer != nil || s.closed {
		return
	}
	s.timer = time.AfterFunc(saveDelay, func() {
		if err := s.save(); err != nil {
			slog.Warn("could not store visited pages and downloads", "error", err)
		}
	})
}

func (s *Store) save() error {
	s.saving.Lock()
	defer s.saving.Unlock()
	s.mu.Lock()
	due := s.timer != nil
	if due {
		s.timer.Stop()
		s.timer = nil
	}
	data := stored{s.data.Viewed, slices.Clone(s.data.Visits), slices.Clone(s.data.Downloads)}
	s.mu.Unlock()
	if !due {
		return nil
	}
	data.Downloads = slices.DeleteFunc(data.Downloads, func(d Download) bool { return d.Private })
	return settings.SaveOrSetAside(s.path, version, data)
}
