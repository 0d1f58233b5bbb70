// Package timeline keeps what each agent did and what passed between it and the person, with thumbnails.
package timeline

import (
	"log/slog"
	"os"
	"slices"
	"sync"
	"time"

	"pillion/backend/internal/base/fanout"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/settings"
)

// Past these limits the oldest entries, or the oldest thumbnails, are dropped.
const (
	MaxEntries        = 1000
	maxThumbnailBytes = 20 << 20
	maxFieldRunes     = 300
	// maxObjectRunes fits a whole note.
	maxObjectRunes = 2000
)

// Entry is one thing that an agent did. Its text contains no secrets.
type Entry struct {
	// ID is set by Add, and grows.
	ID    int64     `json:"id"`
	Time  time.Time `json:"time"`
	Agent string    `json:"agent"`
	// Turn is the same for the entries of one turn of the agent.
	Turn int64  `json:"turn,omitempty"`
	Tab  string `json:"tab"`
	Site string `json:"site"`
	// Verb is an op, a tool's name without "browser_", or an exchange with the person such as hand_back.
	Verb string `json:"verb"`
	// Object is the element's name, the page's title, or an exchange's note, message or site.
	Object string `json:"object"`
	// Choice is the keys that were pressed, the option, the files, or a dialog's question.
	Choice string `json:"choice,omitempty"`
	// Secret names the saved sign-in, or the part of one, that was used or asked for.
	Secret string `json:"secret,omitempty"`
	// Failure is the error, or "" when the action worked.
	Failure string `json:"failure"`
	// Reason is the failure's code, or a more specific one. Detail needs no translation.
	Reason string `json:"reason,omitempty"`
	Detail string `json:"detail,omitempty"`
	// Done is set when the action itself worked, and the Failure came after it.
	Done bool `json:"done,omitempty"`
	// ThumbnailBytes is set by Add; it is 0 without a thumbnail.
	ThumbnailBytes int `json:"thumbnailBytes"`
}

// Log is the stored timeline. It is safe for concurrent use.
type Log struct {
	mu       sync.Mutex
	folder   folder
	entries  []Entry
	lastID   int64
	watchers fanout.Changes
}

// Open reads the home's timeline.
func Open(home settings.Home) (*Log, error) {
	l := &Log{folder: folder{path: home.Path("timeline")}}
	var err error
	if l.entries, _, err = l.folder.read(); err != nil {
		return nil, err
	}
	l.trim()
	if len(l.entries) > 0 {
		l.lastID = l.entries[len(l.entries)-1].ID
	}
	return l, nil
}

// Add records an entry. A disk error loses the record, but never fails the action.
func (l *Log) Add(entry Entry, thumbnailJPEG []byte) {
	defer l.watchers.Emit()
	l.mu.Lock()
	defer l.mu.Unlock()
	if entry.Time.IsZero() {
		entry.Time = time.Now()
	}
	for _, text := range []*string{&entry.Agent, &entry.Site, &entry.Verb, &entry.Choice, &entry.Failure} {
		*text = quote.Cut(*text, maxFieldRunes)
	}
	entry.Object = quote.Cut(entry.Object, maxObjectRunes)
	// Ids are based on the clock, so that none repeats after Clear and a restart.
	l.lastID = max(l.lastID+1, time.Now().UnixMilli())
	entry.ID, entry.ThumbnailBytes = l.lastID, len(thumbnailJPEG)
	l.entries = append(l.entries, entry)
	l.trim()
	if err := l.folder.saveLast(l.entries, thumbnailJPEG); err != nil {
		slog.Warn("cannot save the timeline", "error", err)
	}
}

func (l *Log) trim() {
	size, excess := 0, max(len(l.entries)-MaxEntries, 0)
	for i := range slices.Backward(l.entries) {
		entry := &l.entries[i]
		if size += entry.ThumbnailBytes; entry.ThumbnailBytes > 0 && (size > maxThumbnailBytes || i < excess) {
			_ = os.Remove(l.folder.thumbnail(entry.ID))
			entry.ThumbnailBytes = 0
		}
	}
	l.entries = l.entries[excess:]
}

// Entries returns the entries, oldest first.
func (l *Log) Entries() []Entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.entries)
}

// Thumbnail returns an entry's JPEG, or nil when it has none.
func (l *Log) Thumbnail(id int64) []byte {
	picture, _ := os.ReadFile(l.folder.thumbnail(id))
	return picture
}

// Clear deletes every entry and thumbnail.
func (l *Log) Clear() error {
	defer l.watchers.Emit()
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.folder.clear(); err != nil {
		return err
	}
	l.entries = nil
	return nil
}

// Watch calls changed after each change, until stop is called.
func (l *Log) Watch(changed func()) (stop func()) { return l.watchers.Watch(changed) }
