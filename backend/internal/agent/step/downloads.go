package step

import (
	"slices"
	"time"

	"pillion/backend/internal/tab/browser"
)

// A step waits this long for a download that it expects to begin, and then to end.
const (
	downloadStart = 1500 * time.Millisecond
	downloadEnd   = 2 * time.Second
)

// awaitDownloads waits a moment for the downloads that this call started, records them, and reports whether there are any.
func (s *Session) awaitDownloads(expected bool) bool {
	mine := func(all []browser.Download) []browser.Download {
		return slices.DeleteFunc(all, func(d browser.Download) bool { return d.Started.Before(s.Began) })
	}
	if expected {
		s.Control.AwaitDownloads(downloadStart, func(all []browser.Download) bool { return len(mine(all)) > 0 })
	}
	s.Control.AwaitDownloads(downloadEnd, func(all []browser.Download) bool {
		return !slices.ContainsFunc(mine(all), browser.Download.Running)
	})
	after := &s.Last().After
	after.Downloads = nil
	for _, download := range mine(s.Control.Downloads()) {
		after.Downloads = append(after.Downloads, download.Download)
	}
	return len(after.Downloads) > 0
}
