// Package stack reads JavaScript stack traces, and follows them through source maps to the original files.
package stack

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"pillion/backend/internal/base/quote"
)

const (
	maxFrames = 16
	maxURL    = 2000
	maxName   = 100
)

// Frame is one place in a script. Line and Column count from 1, and are 0 when unknown.
type Frame struct {
	Function     string
	URL          string
	Line, Column int
	// Code is the text of the line, where a source map gave it.
	Code string
}

// Library reports whether the place is in a dependency, and not in the site's own code.
func (f Frame) Library() bool { return strings.Contains(f.URL, "node_modules/") }

// Place is the file and line. A file on the given origin is written as its path.
func (f Frame) Place(origin string) string {
	file := f.URL
	if path, own := strings.CutPrefix(file, origin+"/"); own && origin != "" && path != "" {
		file = path
	}
	switch file = quote.Cut(quote.Squeeze(file), 120); {
	case f.Line == 0:
		return file
	case f.Column == 0:
		return fmt.Sprintf("%s:%d", file, f.Line)
	}
	return fmt.Sprintf("%s:%d:%d", file, f.Line, f.Column)
}

var (
	frameLine = regexp.MustCompile(`^\s+at (?:async )?(?:(.+?) \()?(\S+?):(\d+):(\d+)\)?$`)
	// A built-in function or an eval has no place of its own.
	placeless = regexp.MustCompile(`^\s+at `)
)

// Split separates an error in V8's format into its message and its frames.
func Split(text string) (message string, frames []Frame) {
	lines := strings.Split(text, "\n")
	end := len(lines)
	for end > 1 && placeless.MatchString(lines[end-1]) {
		end--
	}
	for _, line := range lines[end:] {
		match := frameLine.FindStringSubmatch(line)
		if match == nil || !strings.Contains(match[2], "://") || len(frames) == maxFrames {
			continue
		}
		frame := Frame{Function: quote.Cut(match[1], maxName), URL: quote.Cut(match[2], maxURL)}
		frame.Line, _ = strconv.Atoi(match[3])
		frame.Column, _ = strconv.Atoi(match[4])
		frames = append(frames, frame)
	}
	return strings.Join(lines[:end], "\n"), frames
}

// Of converts one of the protocol's frames.
func Of(frame *runtime.CallFrame) Frame {
	return Frame{
		Function: quote.Cut(frame.FunctionName, maxName), URL: quote.Cut(frame.URL, maxURL),
		Line: int(frame.LineNumber) + 1, Column: int(frame.ColumnNumber) + 1,
	}
}

// OfTrace converts the protocol's stack, which may be nil, leaving out scripts that have no address.
func OfTrace(trace *runtime.StackTrace) (frames []Frame) {
	for ; trace != nil; trace = trace.Parent {
		for _, frame := range trace.CallFrames {
			if frame.URL != "" && len(frames) < maxFrames {
				frames = append(frames, Of(frame))
			}
		}
	}
	return frames
}

// Own returns the first frame in the site's own code, or else the first of all. There must be one.
func Own(frames []Frame) Frame {
	for _, frame := range frames {
		if !frame.Library() {
			return frame
		}
	}
	return frames[0]
}
