package stack

import (
	"bytes"
	"encoding/json"
	"net/url"
	"sort"
	"strings"

	"pillion/backend/internal/base/quote"
)

// maxCode is long enough for the redactor to see a whole secret before a reply cuts the line.
const maxCode = 1000

// A sourceMap is a file of ECMA-426: mappings, or sections that each have a map. It is read here because go-sourcemap
// names wrong lines for sections and for segments that have no source.
type sourceMap struct {
	Version    int      `json:"version"`
	SourceRoot string   `json:"sourceRoot"`
	Sources    []string `json:"sources"`
	Contents   []string `json:"sourcesContent"`
	Mappings   string   `json:"mappings"`
	Sections   []struct {
		Offset position  `json:"offset"`
		Map    sourceMap `json:"map"`
	} `json:"sections"`

	// segments replace Mappings when a frame first needs them.
	segments []segment
}

// parseMap returns nil for what is no source map.
func parseMap(data []byte) *sourceMap {
	// The standard lets a map start with a line that keeps it from running as a script.
	if data = bytes.TrimPrefix(data, []byte("\ufeff")); bytes.HasPrefix(data, []byte(")]}'")) {
		data = data[max(bytes.IndexAny(data, "\r\n"), len(")]}'")):]
	}
	m := sourceMap{Version: 3}
	if json.Unmarshal(data, &m) != nil || m.Version != 3 {
		return nil
	}
	return &m
}

// find returns the source's line for a position in the script. base is the map's own address.
func (m *sourceMap) find(at position, base *url.URL) (_ Frame, found bool) {
	if after := sort.Search(len(m.Sections), func(i int) bool { return m.Sections[i].Offset.compare(at) > 0 }); after > 0 {
		section := &m.Sections[after-1]
		// Only a section's first line is indented by its offset.
		if at.Line -= section.Offset.Line; at.Line == 0 {
			at.Column -= section.Offset.Column
		}
		return section.Map.find(at, base)
	}
	if m.Mappings != "" {
		m.segments, m.Mappings = decodeMappings(m.Mappings, len(m.Sources)), ""
	}
	after := sort.Search(len(m.segments), func(i int) bool { return m.segments[i].from.compare(at) > 0 })
	if after == 0 {
		return Frame{}, false
	}
	one := m.segments[after-1]
	if one.from.Line != at.Line || one.source == noSource || m.Sources[one.source] == "" {
		return Frame{}, false
	}
	// A minified name is meaningless, so the line's text replaces it.
	frame := Frame{URL: quote.Cut(m.addressOf(m.Sources[one.source], base), maxURL), Line: one.line + 1}
	if one.source < len(m.Contents) {
		frame.Code = lineOf(m.Contents[one.source], frame.Line)
	}
	return frame, true
}

// addressOf leaves a source as it is written if it is absolute, or no valid URL.
func (m *sourceMap) addressOf(source string, base *url.URL) string {
	isAbsolute := func() bool { return strings.HasPrefix(source, "/") || strings.Contains(source, "://") }
	if m.SourceRoot != "" && !isAbsolute() {
		source = strings.TrimSuffix(m.SourceRoot, "/") + "/" + source
	}
	if address, err := base.Parse(source); err == nil && !isAbsolute() {
		return address.String()
	}
	return hashedSource.ReplaceAllString(source, "$1")
}

func lineOf(text string, number int) string {
	for line := range strings.Lines(text) {
		if number--; number == 0 {
			return quote.Cut(strings.TrimSpace(line), maxCode)
		}
	}
	return ""
}
