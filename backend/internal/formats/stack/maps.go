package stack

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"net/url"
	"regexp"
	"strings"

	"github.com/go-sourcemap/sourcemap"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
)

// maxCode is long enough for the redactor to see a whole secret before a reply cuts the line.
const maxCode = 1000

const mappingCharacters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/,;"

// Files gives what Maps needs. Each method returns nothing for a file that is unavailable.
type Files interface {
	// Script returns a script's text as the page ran it, and its SourceMap header.
	Script(address string) (text []byte, header string)
	// Map returns a script's source map.
	Map(address, script string) []byte
}

// Maps follows frames to their source. It keeps what it has read, so it serves one reply: a file may change before the next.
type Maps struct {
	files Files
	known map[string]*sourcemap.Consumer
}

// NewMaps returns Maps that read from files.
func NewMaps(files Files) *Maps { return &Maps{files, map[string]*sourcemap.Consumer{}} }

// Original returns the place in the source, or the frame as it is when no map covers it.
func (m *Maps) Original(frame Frame) Frame {
	if frame.Column == 0 {
		return frame
	}
	original := frame
	// The map is the page's, and the library trusts its indexes.
	_ = fault.Catch(func() error {
		consumer := m.of(frame.URL)
		if consumer == nil {
			return nil
		}
		if source, _, line, _, ok := consumer.Source(frame.Line, frame.Column-1); ok && source != "" {
			// A minified name is meaningless, so the line's text replaces it.
			original = Frame{URL: source, Line: line, Code: lineOf(consumer.SourceContent(source), line)}
		}
		return nil
	})
	return original
}

// Originals is Original for a whole stack.
func (m *Maps) Originals(frames []Frame) (originals []Frame) {
	for _, frame := range frames {
		originals = append(originals, m.Original(frame))
	}
	return originals
}

func (m *Maps) of(script string) *sourcemap.Consumer {
	if _, tried := m.known[script]; !tried {
		m.known[script] = nil
		m.known[script] = m.load(script)
	}
	return m.known[script]
}

var mapComment = regexp.MustCompile(`^sourceMappingURL=([^\s'"]+)\s*(\*/\s*)?(\n|$)`)

// wellFormed checks the mappings' digits. The library reads any character as one, and would name wrong lines.
func wellFormed(data []byte) bool {
	var fields struct{ Mappings string }
	return json.Unmarshal(data, &fields) == nil && strings.Trim(fields.Mappings, mappingCharacters) == ""
}

func (m *Maps) load(script string) *sourcemap.Consumer {
	text, link := m.files.Script(script)
	if at := bytes.LastIndex(text, []byte("sourceMappingURL=")); link == "" && at >= 0 {
		if match := mapComment.FindSubmatch(text[at:]); match != nil {
			link = string(match[1])
		}
	}
	base, err := url.Parse(script)
	if link == "" || err != nil {
		return nil
	}
	var data []byte
	if kind, encoded, _ := strings.Cut(link, ","); strings.HasPrefix(kind, "data:") {
		data, _ = base64.StdEncoding.DecodeString(encoded) // What does not decode does not parse either.
	} else if base, err = base.Parse(link); err == nil {
		data = m.files.Map(base.String(), script)
	} else {
		return nil
	}
	// The standard lets a map start with a line that keeps it from running as a script.
	if data = bytes.TrimPrefix(bytes.TrimPrefix(data, []byte("\ufeff")), []byte(")]}'")); !wellFormed(data) {
		return nil
	}
	base.RawQuery = ""
	consumer, _ := sourcemap.Parse(base.String(), data)
	return consumer
}

func lineOf(text string, number int) string {
	for line := range strings.Lines(text) {
		if number--; number == 0 {
			return quote.Cut(strings.TrimSpace(line), maxCode)
		}
	}
	return ""
}
