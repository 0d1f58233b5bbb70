package settings

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"pillion/backend/internal/base/fanout"
)

// Store is the current settings and their file. It is safe for concurrent use.
type Store struct {
	home     Home
	watchers fanout.Changes
	// refreshing is locked until the watchers have acted on an edit, so that no caller of Refresh overtakes them.
	refreshing sync.Mutex

	// file orders reads and writes of the file, so that Get never waits for the disk.
	file sync.Mutex
	seen contents
	// blankSince is when the file was first found empty or missing.
	blankSince time.Time

	mu sync.Mutex
	// current is the file's last valid content.
	current  Settings
	findings Findings
}

// Open reads settings.json, which may be missing. A broken file is an error that gives
// its line: running on the defaults instead would drop rules that the person has set.
func Open(home Home) (*Store, error) {
	s := &Store{home: home}
	found := readContents(s.Path())
	doc := found.parse()
	if err := doc.check(s.Path()); err != nil {
		return nil, err
	}
	s.adoptLocked(found, doc)
	return s, nil
}

// adoptLocked applies doc, which was parsed from found. The caller must hold s.file.
func (s *Store) adoptLocked(found contents, doc *document) {
	s.seen, s.blankSince = found, time.Time{}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.findings = doc.findings; doc.findings.Mistakes == nil {
		s.current = doc.settings.clone()
	}
}

// Path is where settings.json is.
func (s *Store) Path() string { return s.home.Path("settings.json") }

// Get returns a copy of the current settings.
func (s *Store) Get() Settings {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current.clone()
}

// DownloadDir is the folder that downloads go to. It may not exist yet.
func (s *Store) DownloadDir() string {
	return cmp.Or(s.Get().DownloadDir, s.home.Path("downloads"))
}

// Update applies change and saves it. On an error nothing has changed.
func (s *Store) Update(change func(*Settings)) error {
	return s.change(func(settings *Settings) error {
		change(settings)
		for key, value := range settings.values() {
			if err := settings.assign(key, value); err != nil {
				return err
			}
		}
		return nil
	})
}

// Set gives one key a JSON value, or its default for null, and saves it. ownPorts are in use by Pillion itself.
func (s *Store) Set(key string, value []byte, ownPorts ...int) error {
	return s.change(func(settings *Settings) error {
		listed := settings.browserIDs()
		if err := settings.assign(key, value); err != nil {
			return err
		}
		settings.dropRemovedDefault(listed)
		return settings.checkUsable(key, ownPorts)
	})
}

// Watch calls changed after each change, on the goroutine that made it, until stop is called.
// changed must not call Refresh or Problem.
func (s *Store) Watch(changed func()) (stop func()) { return s.watchers.Watch(changed) }

func (s *Store) change(edit func(*Settings) error) error {
	if err := s.rewrite(edit); err != nil {
		return err
	}
	s.watchers.Emit()
	return nil
}

// rewrite starts from the file, so that an edit made by hand since Open is never overwritten.
func (s *Store) rewrite(edit func(*Settings) error) error {
	s.file.Lock()
	defer s.file.Unlock()
	found := readContents(s.Path())
	doc := found.parse()
	if err := doc.check(s.Path()); err != nil {
		return err
	}
	before := doc.settings.values()
	if err := edit(&doc.settings); err != nil {
		return err
	}
	after, changed := doc.settings.values(), false
	for _, key := range slices.Sorted(maps.Keys(after)) {
		if !bytes.Equal(before[key], after[key]) {
			doc.set(key, after[key])
			changed = true
		}
	}
	if changed {
		found.text = string(doc.pack())
		if err := WriteWhole(s.Path(), []byte(found.text)); err != nil {
			return err
		}
	}
	s.adoptLocked(found, doc)
	return nil
}
