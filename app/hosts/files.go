package hosts

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pillion/backend"
)

// A part is something of Pillion's in one of a host's files. Text has \n line ends, and is "" for a missing file.
type part interface {
	file() string
	add(text string) (string, error)
	// remove returns "" if the file is to be deleted.
	remove(text string) (string, error)
}

// A serverPart can also tell which server the file names.
type serverPart interface {
	configured(text string) (*Server, error)
}

// ownFile is a file that contains only the given text.
type ownFile struct{ path, text string }

func (f ownFile) file() string                  { return f.path }
func (f ownFile) add(string) (string, error)    { return f.text, nil }
func (f ownFile) remove(string) (string, error) { return "", nil }

// own and ownServer are parts whose whole file is deleted when they are removed.
type (
	own       struct{ part }
	ownServer struct{ jsonServer }
)

func (own) remove(string) (string, error)       { return "", nil }
func (ownServer) remove(string) (string, error) { return "", nil }

// Change is the new content of one file.
type Change struct {
	Path string
	// Text is "" when the file is to be deleted.
	Text   string
	before string
	crlf   bool
}

// Additions returns only Pillion's own part of each file.
func (h Host) Additions(program Program) ([]Change, error) {
	return h.plan(program, part.add, func(path string) (Change, error) { return Change{Path: path}, nil })
}

// Install returns the changes that add Pillion, or bring its entries up to date.
func (h Host) Install(program Program) ([]Change, error) { return h.plan(program, part.add, read) }

// Remove returns the changes that take Pillion out.
func (h Host) Remove(program Program) ([]Change, error) { return h.plan(program, part.remove, read) }

// plan works out every file before any is written, so that a broken one leaves all as they were.
func (h Host) plan(program Program, edit func(part, string) (string, error), load func(string) (Change, error)) ([]Change, error) {
	m, err := thisMachine()
	if err != nil {
		return nil, err
	}
	var changes []Change
	for _, part := range h.partsOn(m, program) {
		if len(changes) == 0 || changes[len(changes)-1].Path != part.file() {
			loaded, err := load(part.file())
			if err != nil {
				return nil, err
			}
			changes = append(changes, loaded)
		}
		change := &changes[len(changes)-1]
		if change.Text, err = edit(part, change.Text); err != nil {
			return nil, backend.Phrase("{path}: {cause}. Nothing was changed. Correct the file, or edit it by hand with the help of: pillion setup {id} --print", change.Path, err, h.ID)
		}
	}
	return slices.DeleteFunc(changes, func(c Change) bool { return c.Text == c.before }), nil
}

// Configured returns the server that the host runs as Pillion, or nil, and the file that says so.
func (h Host) Configured() (server *Server, path string, err error) {
	m, err := thisMachine()
	if err != nil {
		return nil, "", err
	}
	first := h.partsOn(m, Program{})[0]
	file, err := read(first.file())
	if err == nil && strings.Contains(file.Text, "pillion") {
		server, err = first.(serverPart).configured(file.Text)
	}
	return server, first.file(), err
}

// notValid keeps a parser's own words, which name the place.
func notValid(format string, err error) error {
	return backend.Phrase("the file is not valid {format} ({cause})", format, err).For(err)
}

func read(path string) (Change, error) {
	saved, err := os.ReadFile(path)
	if err == nil {
		saved, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), saved)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Change{}, backend.Phrase("{path} cannot be read ({cause}). Check its permissions.", path, err).For(err)
	}
	text := strings.ReplaceAll(string(saved), "\r\n", "\n")
	return Change{Path: path, Text: text, before: text, crlf: bytes.Contains(saved, []byte("\r\n"))}, nil
}

// Apply writes the file atomically. It keeps the file's permissions, and a symlink into the person's dotfiles stays a
// symlink.
func (c Change) Apply() error {
	if c.Text == "" {
		err := os.Remove(c.Path)
		if folder := filepath.Dir(c.Path); filepath.Base(folder) == "pillion" {
			_ = os.Remove(folder) // This fails unless the folder is empty.
		}
		if err != nil {
			return backend.Phrase("{path} cannot be deleted ({cause}). Check its permissions.", c.Path, err).For(err)
		}
		return nil
	}
	path, text := c.Path, c.Text
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if c.crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = atomic.WriteFile(path, strings.NewReader(text))
	}
	if err != nil {
		return backend.Phrase("cannot save {path} ({cause}). What it held is kept", path, err)
	}
	return nil
}
