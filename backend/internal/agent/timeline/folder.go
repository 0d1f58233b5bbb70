package timeline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	strict "github.com/go-json-experiment/json"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/settings"
)

const formatVersion = 3

type header struct {
	Version int `json:"version"`
}

// folder contains entries.jsonl, a header and then one entry a line, and ID.jpg for each thumbnail. An entry is
// appended, since rewriting the file would slow every action.
type folder struct {
	path string
	// appended counts the lines added since the file was written whole, when it is known to end in a whole line.
	appended   int
	appendable bool
}

func (f *folder) entriesFile() string { return filepath.Join(f.path, "entries.jsonl") }

func (f *folder) thumbnail(id int64) string {
	return filepath.Join(f.path, strconv.FormatInt(id, 10)+".jpg")
}

// read returns the entries that can be read, and whether the file has anything else.
func (f *folder) read() (entries []Entry, damaged bool, _ error) {
	text, err := os.ReadFile(f.entriesFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, false, nil
	} else if err != nil {
		return nil, false, err
	}
	first, rest, _ := bytes.Cut(text, []byte("\n"))
	var stored header
	damaged = json.Unmarshal(first, &stored) != nil || stored.Version < 1
	if stored.Version > formatVersion {
		return nil, false, fmt.Errorf("%s %w", f.entriesFile(), settings.ErrNewer)
	}
	for line := range bytes.Lines(rest) {
		var entry Entry
		if strict.Unmarshal(line, &entry, strict.RejectUnknownMembers(true)) != nil {
			// A crash or a full disk can cut the last line short, which was then never stored.
			damaged = damaged || bytes.HasSuffix(line, []byte("\n"))
			continue
		}
		if stored.Version < 2 {
			entry.migrateReason()
		}
		entries = append(entries, entry)
	}
	return entries, damaged, nil
}

// saveLast stores the last of entries. The thumbnail is written after its entry, so that no thumbnail is ever orphaned.
func (f *folder) saveLast(entries []Entry, thumbnail []byte) error {
	last := entries[len(entries)-1]
	var err error
	if f.appendable && f.appended < MaxEntries {
		err = f.append(last)
	} else {
		err = f.rewrite(entries)
	}
	f.appendable = err == nil
	if err != nil || len(thumbnail) == 0 {
		return err
	}
	if err = os.WriteFile(f.thumbnail(last.ID), thumbnail, 0o600); err != nil {
		_ = os.Remove(f.thumbnail(last.ID))
	}
	return err
}

func (f *folder) append(entry Entry) error {
	file, err := os.OpenFile(f.entriesFile(), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	f.appended++
	return errors.Join(json.NewEncoder(file).Encode(entry), file.Close())
}

func (f *folder) rewrite(entries []Entry) error {
	_, damaged, err := f.read()
	if damaged {
		err = settings.SetAside(f.entriesFile())
	}
	var text bytes.Buffer
	lines := json.NewEncoder(&text)
	err = errors.Join(err, lines.Encode(header{formatVersion}))
	for _, entry := range entries {
		err = errors.Join(err, lines.Encode(entry))
	}
	if err != nil {
		return err
	}
	f.appended = 0
	return settings.WriteWhole(f.entriesFile(), text.Bytes())
}

func (f *folder) clear() error {
	f.appendable = false
	return os.RemoveAll(f.path)
}

var networkError = regexp.MustCompile(`\bERR_[A-Z0-9_]+|\bHTTP \d{3}\b`)

// migrateReason completes an entry of version 1, which had its code and detail only within Failure.
func (e *Entry) migrateReason() {
	code, message, _ := strings.Cut(e.Failure, ": ")
	if e.Reason = cmp.Or(e.Reason, code); code == string(fault.NavigationFailed) {
		e.Detail = networkError.FindString(message)
	}
}
