package snapshot

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/tab/script"
)

const (
	// sightTimeout limits the time that a step spends on a description that may never be saved.
	sightTimeout = 5 * time.Second
	// longestMessage is the longest part of a line that a flow expects to see on replay.
	longestMessage = 160
)

var cardWords = regexp.MustCompile(`(?i)card|cv[vc]|security|pin\b|卡`)

// Sight describes an element so that Locate finds it on a later visit. It returns nil if no description would work.
func (v *View) Sight(ctx context.Context, element Element) *flow.Sighting {
	ctx, cancel := context.WithTimeout(ctx, sightTimeout)
	defer cancel()
	looks, err := element.Document.Engine().LooksOf(ctx, element.Node)
	if err != nil {
		return nil
	}
	seen := flow.Sighting{Role: element.Line.Role, Name: element.Line.Name}
	if field := looks.Field; field != nil {
		seen.Field, seen.Secret, seen.Password = true, field.Secret(), field.Password
		seen.Code = seen.Secret && !strings.HasPrefix(field.Autocomplete, "cc-") && !cardWords.MatchString(field.Label)
	}
	if looks.Role == seen.Role && seen.Name != "" && compare(looks.Name, seen.Name) == exactly && element.Document.Frame.Parent == nil {
		if quick := v.among(seen, twinsOf(ctx, element, looks)); quick != nil && quick.Distinct() {
			return quick
		}
	}
	// A name in angle brackets is a generated placeholder for an element that has none.
	if strings.HasPrefix(seen.Name, "<") {
		seen.Name = ""
	}
	if seen.Name != "" || !among(seen.Role, "generic text paragraph") {
		named, _ := v.namesakes(ctx, flow.Target{Role: seen.Role, Name: flow.NameOf(seen.Name)}, element) // On failure, the selector is tried next.
		if found := v.among(seen, named); found != nil {
			return found
		}
	}
	selector, err := element.Document.Engine().UniqueSelector(ctx, element.Node)
	if err != nil || selector == "" {
		return nil
	}
	seen.Role, seen.Name, seen.Selector = "", "", selector
	alone, _ := surround(ctx, []Match{{Document: element.Document, Node: element.Node}}, element)
	return v.among(seen, alone)
}

func twinsOf(ctx context.Context, element Element, looks script.Looks) []placed {
	var matches []Match
	for _, twin := range looks.Twins {
		matches = append(matches, Match{Document: element.Document, Node: twin})
	}
	twins, _ := surround(ctx, matches, element) // On failure, the full search is tried next.
	return twins
}

// among completes a sighting using the elements with the same name. It is nil if the element is not one of them.
func (v *View) among(seen flow.Sighting, named []placed) *flow.Sighting {
	at := slices.IndexFunc(named, func(p placed) bool { return p.own })
	if at < 0 {
		return nil
	}
	hasSecret := func(text string) bool { return v.redactor.Text(text) != text }
	seen.Own, seen.Frames = named[at].around, named[at].frames
	seen.Own.Cells = slices.DeleteFunc(seen.Own.Cells, func(cell flow.Cell) bool { return hasSecret(cell.Text) })
	seen.Own.Sections = slices.DeleteFunc(seen.Own.Sections, hasSecret)
	inFrames := flow.Target{Frames: flow.FrameNames(seen.Frames)}.InFrames
	for i, other := range named {
		if i == at {
			seen.Before = len(seen.Others)
		} else if inFrames(other.frames) {
			seen.Others = append(seen.Others, other.around)
		}
	}
	seen.Name = seen.Own.Uncounted(seen.Name)
	return &seen
}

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
	// A site's own name often comes first, as another top heading.
	for _, line := range slices.Backward(v.window.lines) {
		if line.Role == "heading" && line.Has("level=1") {
			return cmp.Or(messageIn(v.window.lines), messageIn([]Line{line}, "heading"))
		}
	}
	return messageIn(v.window.lines, "heading")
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
