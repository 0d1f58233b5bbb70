package stack

import (
	"bytes"
	"encoding/base64"
	"net/url"
	"regexp"
	"strings"
)

// Files gives what Maps needs. Each method returns nothing for a file that is unavailable.
type Files interface {
	// Script returns a script's text as the page ran it, and its SourceMap header.
	Script(address string) (text []byte, header string)
	// Scripts returns the texts of all the scripts that the page has loaded.
	Scripts() [][]byte
	// Map returns a script's source map.
	Map(address, script string) []byte
}

// Maps follows frames to their source. It keeps what it has read, so it serves one reply: a file may change before the next.
type Maps struct {
	files Files
	known map[string]located
	// evaluated is read when a frame first needs it.
	evaluated map[string]string
}

// located is a map, which is nil if a script has none, and the address that its sources are relative to.
type located struct {
	*sourceMap
	base *url.URL
}

// NewMaps returns Maps that read from files.
func NewMaps(files Files) *Maps { return &Maps{files: files, known: map[string]located{}} }

// Original returns the place in the source, or the frame as it is when no map covers it.
func (m *Maps) Original(frame Frame) Frame {
	if frame.Column == 0 {
		return frame
	}
	one, tried := m.known[frame.URL]
	if !tried {
		one = m.load(frame.URL)
		m.known[frame.URL] = one
	}
	if one.sourceMap != nil {
		if original, found := one.find(position{frame.Line - 1, frame.Column - 1}, one.base); found {
			return original
		}
	}
	return frame
}

// Originals is Original for a whole stack.
func (m *Maps) Originals(frames []Frame) (originals []Frame) {
	for _, frame := range frames {
		originals = append(originals, m.Original(frame))
	}
	return originals
}

func (m *Maps) load(script string) located {
	link := m.linkOf(script)
	base, err := url.Parse(script)
	if link == "" || err != nil {
		return located{}
	}
	if strings.HasPrefix(link, "data:") {
		return located{parseMap(contentOf(link)), base}
	}
	if base, err = base.Parse(link); err != nil {
		return located{}
	}
	return located{parseMap(m.files.Map(base.String(), script)), base}
}

// mapComment has no backslash, unlike one within a string that a bundle evaluates.
var mapComment = regexp.MustCompile(`^sourceMappingURL=([^\s"\\]+)\s*(\*/\s*)?(\n|$)`)

func (m *Maps) linkOf(script string) string {
	if strings.HasPrefix(script, "webpack") {
		if m.evaluated == nil {
			m.evaluated = evaluatedModules(m.files.Scripts())
		}
		return m.evaluated[script]
	}
	text, link := m.files.Script(script)
	if at := bytes.LastIndex(text, []byte("sourceMappingURL=")); link == "" && at >= 0 {
		if match := mapComment.FindSubmatch(text[at:]); match != nil {
			return string(match[1])
		}
	}
	return link
}

// contentOf decodes a data: address. What does not decode does not parse either.
func contentOf(link string) []byte {
	kind, encoded, _ := strings.Cut(link, ",")
	text, _ := url.PathUnescape(encoded)
	if !strings.HasSuffix(strings.ToLower(kind), ";base64") {
		return []byte(text)
	}
	data, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
	return data
}
