package settings

import (
	"cmp"
	"context"
	"sync"
	"time"

	"pillion/backend/internal/base/fault"
)

const (
	// The file is polled, which also works through links and on network drives.
	pollInterval = time.Second
	// saveTimeout is how long an editor that is saving may leave the file empty or missing.
	saveTimeout = 2 * time.Second
)

// Follow applies manual edits of the file, until stop is called.
func (s *Store) Follow() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var polling sync.WaitGroup
	polling.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(pollInterval):
				s.Refresh()
			}
		}
	})
	return func() {
		cancel()
		polling.Wait()
	}
}

// Refresh applies any manual edit now. While the file has a mistake, the last good settings stay.
func (s *Store) Refresh() {
	s.refreshing.Lock()
	defer s.refreshing.Unlock()
	if s.reread() {
		s.watchers.Emit()
	}
}

func (s *Store) reread() (changed bool) {
	s.file.Lock()
	defer s.file.Unlock()
	found := readContents(s.Path())
	if found == s.seen {
		s.blankSince = time.Time{}
		return false
	}
	if found == (contents{}) {
		if s.blankSince = cmp.Or(s.blankSince, time.Now()); time.Since(s.blankSince) < saveTimeout {
			return false
		}
	}
	s.adoptLocked(found, found.parse())
	return true
}

// Findings are what was wrong in the file when it was last read. The caller must not change them.
func (s *Store) Findings() Findings {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.findings
}

// Problem applies any edit, and returns the NOT_ALLOWED that an agent gets while the file has a mistake. The last good
// settings are not enough for agents, because the broken edit may be the one that restricts them.
func (s *Store) Problem() error {
	s.Refresh()
	mistakes := s.Findings().Mistakes
	if mistakes == nil {
		return nil
	}
	return fault.New(fault.NotAllowed,
		"Pillion's settings are broken, so nothing ran: %s, %s. Ask the person to correct the file, then try again.",
		s.Path(), joinMistakes(mistakes))
}
