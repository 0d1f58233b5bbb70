package snapshot

import (
	"cmp"
	"slices"

	"pillion/backend/internal/base/quote"
)

// longestMessage is the longest line that counts as a message.
const longestMessage = 160

// messageIn picks the line that best shows how a step went: an alert's text, or else one with one of these roles.
func messageIn(lines []Line, roles ...string) string {
	worded := func(line Line) bool { return line.Name != "" && quote.Length(line.Name) <= longestMessage }
	for i, line := range lines {
		if !among(line.Role, "alert status") {
			continue
		}
		for _, inner := range lines[i:min(i+3, len(lines))] {
			if worded(inner) && (inner.key == line.key || inner.depth > line.depth && among(inner.Role, "text paragraph")) {
				return inner.Name
			}
		}
	}
	for _, wanted := range roles {
		if at := slices.IndexFunc(lines, func(line Line) bool { return among(line.Role, wanted) && worded(line) }); at >= 0 {
			return lines[at].Name
		}
	}
	return ""
}

// Headline is a message of the page as it was last read, or else its heading.
func (v *View) Headline() string {
	if v.window == nil {
		return ""
	}
	return headline(v.window.lines)
}

func headline(lines []Line) string {
	// A site's own name often comes first, as another top heading.
	for _, line := range slices.Backward(lines) {
		if line.Role == "heading" && line.Has("level=1") {
			return cmp.Or(messageIn(lines), messageIn([]Line{line}, "heading"))
		}
	}
	return messageIn(lines, "heading")
}

// Appeared returns a message from the lines that are new or changed.
func (c *Comparison) Appeared() string {
	var fresh []Line
	for _, e := range c.edits {
		if e.mark == added && !e.moved || e.mark == altered && e.was != nil && e.was.Name != e.line.Name {
			fresh = append(fresh, e.line)
		}
	}
	return messageIn(fresh, "heading", "text paragraph")
}

// Replaced reports whether too little is left of what was seen to compare with.
func (c *Comparison) Replaced() bool { return c.now == nil }
