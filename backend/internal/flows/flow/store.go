package flow

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/settings"
)

const (
	extension = ".json"
	// earlier is the suffix of the backup that a change or a deletion leaves.
	earlier = ".bak"
)

// Store is the folder of flows. The files are the only state, so that the person may edit them at any time.
type Store struct {
	dir   string
	check Checker

	mu sync.Mutex
	// parsed caches the flows, so that listing them does not reread each file.
	parsed map[string]Entry
}

// Entry is one file. Problem is why it cannot run.
type Entry struct {
	Name    string
	Flow    Flow
	Problem error

	file fs.FileInfo
}

// NewStore returns the flows of a home.
func NewStore(home settings.Home, check Checker) *Store {
	return &Store{dir: home.Path("flows"), check: check}
}

// Path is a flow's file.
func (s *Store) Path(name string) string { return filepath.Join(s.dir, name+extension) }

// List returns every flow, by name.
func (s *Store) List() (entries []Entry) {
	files, _ := os.ReadDir(s.dir) // There is no folder until the first flow.
	s.mu.Lock()
	defer s.mu.Unlock()
	parsed := map[string]Entry{}
	for _, file := range files {
		name, isFlow := strings.CutSuffix(file.Name(), extension)
		info, err := os.Stat(s.Path(name))
		if !isFlow || err != nil || info.IsDir() || strings.HasPrefix(name, ".") {
			continue
		}
		entry, known := s.parsed[name]
		if !known || entry.file.Size() != info.Size() || !entry.file.ModTime().Equal(info.ModTime()) {
			entry = Entry{Name: name, file: info}
			entry.Flow, entry.Problem = s.read(name)
		}
		parsed[name], entries = entry, append(entries, entry)
	}
	s.parsed = parsed
	return entries
}

func (s *Store) read(name string) (Flow, error) {
	saved, err := os.ReadFile(s.Path(name))
	if err != nil {
		return Flow{}, fault.Invalid("Cannot read the flow (%w). Check the file's permissions.", err)
	}
	f, err := Parse(saved, s.check)
	if err != nil {
		return f, fault.Invalid("%s, %s. Correct the file.", s.Path(name), fault.MessageOf(err))
	}
	return f, nil
}

// Find returns the name under which a flow is stored, whatever the case of the given one.
func (s *Store) Find(name string) (string, error) {
	var names []string
	for _, entry := range s.List() {
		names = append(names, entry.Name)
	}
	name = strings.TrimSuffix(strings.TrimSpace(name), extension)
	if slices.Contains(names, name) {
		return name, nil
	}
	if index := slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) }); index >= 0 {
		return names[index], nil
	}
	others := "None has been saved yet."
	if len(names) > 0 {
		others = "There are: " + quote.Cut(strings.Join(names, ", "), 400) + "."
	}
	return "", phrase.New("There is no flow named {name}.",
		name).For(fault.Invalid("There is no flow named %q. %s", quote.Cut(name, 80), others))
}

// Load reads a flow as its file is now.
func (s *Store) Load(name string) (Entry, error) {
	name, err := s.Find(name)
	if err != nil {
		return Entry{}, err
	}
	f, err := s.read(name)
	return Entry{Name: name, Flow: f}, err
}

func checkName(name string) error {
	if !pattern.IsName(name) || slices.Contains([]string{"con", "prn", "aux", "nul"}, strings.ToLower(name)) {
		return phrase.New("A name has up to 64 letters, digits, spaces, hyphens and underscores.").For(
			fault.Invalid("%q cannot name a flow. Use up to 64 letters, digits, spaces, hyphens and underscores.",
				quote.Cut(name, 80)))
	}
	return nil
}

// Save stores a flow, and returns its name as stored. If it replaces one, kept is the backup of the old one.
func (s *Store) Save(name string, f Flow) (stored, kept string, err error) {
	if index, err := f.check(s.check); err != nil {
		return "", "", fault.Invalid("The flow was not saved, because its step %d could not run: %s",
			index+1, fault.MessageOf(err))
	}
	if stored, err = s.Find(name); err != nil {
		stored = strings.TrimSpace(name)
		if err := checkName(stored); err != nil {
			return "", "", err
		}
	}
	old, err := os.ReadFile(s.Path(stored))
	if err == nil && !bytes.Equal(old, f.Encode()) {
		kept = s.Path(stored) + earlier
		err = settings.WriteWhole(kept, old)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", "", err
	}
	return stored, kept, settings.WriteWhole(s.Path(stored), f.Encode())
}

// Scrub takes a step's text out of a flow's file and its backup, unless the flow has changed meanwhile.
func (s *Store) Scrub(name string, index int, text string) error {
	f, err := s.read(name)
	if err != nil || index >= len(f.Steps) || f.Steps[index].Value == nil || *f.Steps[index].Value != text {
		return err
	}
	if err := os.Remove(s.Path(name) + earlier); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return settings.WriteWhole(s.Path(name), f.WithoutSecret(index).Encode())
}

// Free refuses a name that another flow has, or that no flow can have.
func (s *Store) Free(name string) error {
	if taken, err := s.Find(name); err == nil {
		return phrase.New("There is already a flow named {name}.", taken).For(
			fault.Invalid("There is already a flow named %q. Choose another name, or delete that one.", taken))
	}
	return checkName(strings.TrimSpace(name))
}

// Rename refuses to replace another flow.
func (s *Store) Rename(name, to string) error {
	name, err := s.Find(name)
	if to = strings.TrimSpace(to); err == nil && !strings.EqualFold(name, to) {
		err = s.Free(to)
	}
	if err != nil {
		return err
	}
	return os.Rename(s.Path(name), s.Path(to))
}

// Delete takes a flow off the list, and returns its backup.
func (s *Store) Delete(name string) (kept string, err error) {
	if name, err = s.Find(name); err != nil {
		return "", err
	}
	return s.Path(name) + earlier, os.Rename(s.Path(name), s.Path(name)+earlier)
}
