package step

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// maxAnnouncements is how many of the latest messages one reply includes.
const maxAnnouncements = 5

// NewAnnouncements returns the page's toasts since they were last asked for, and adds them to the step's record.
func (s *Session) NewAnnouncements() (fresh []string) {
	if s.Page == nil || s.Tab.Err() != nil || s.Tab.Lasting.Private.Load() {
		return nil
	}
	var messages []string
	messages, s.memory.announcements = s.Tab.Lasting.Announcements(s.memory.announcements)
	after := &s.Last().After
	for _, message := range slices.Backward(messages) {
		if message = s.tabs.redactor.Text(message); len(fresh) < maxAnnouncements && !slices.Contains(fresh, message) {
			fresh = slices.Insert(fresh, 0, message)
		}
	}
	after.Announcements = append(after.Announcements, fresh...)
	if len(fresh) > 0 {
		after.Followed.Announced, _, _ = strings.Cut(fresh[len(fresh)-1], "\n")
	}
	return fresh
}

// DropShownAnnouncements removes from the step's record the toasts that its diff or snapshot shows, and returns them.
func (s *Session) DropShownAnnouncements() (dropped []string) {
	after := &s.Last().After
	if len(after.Announcements) == 0 {
		return nil
	}
	texts := quotedTexts(s.tabs.redactor.Text(after.Shown))
	after.Announcements = slices.DeleteFunc(after.Announcements, func(message string) bool {
		for line := range strings.Lines(message) {
			if !spells(texts, lettersOf(line)) {
				return false
			}
		}
		dropped = append(dropped, message)
		return true
	})
	return dropped
}

var quoted = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// quotedTexts returns the letters of each text in a diff or snapshot, except in removed lines.
func quotedTexts(shown string) (texts []string) {
	for row := range strings.Lines(shown) {
		if strings.HasPrefix(row, "- ") {
			continue
		}
		for _, literal := range quoted.FindAllString(row, -1) {
			text, _ := strconv.Unquote(literal) // One that cannot be parsed matches nothing.
			for line := range strings.Lines(text) {
				texts = append(texts, lettersOf(line))
			}
		}
	}
	return texts
}

// spells reports whether consecutive texts make up a line, since a link splits a line into several texts.
func spells(texts []string, line string) bool {
	for start := range texts {
		rest, fits := line, true
		for at := start; fits && rest != "" && at < len(texts); at++ {
			rest, fits = strings.CutPrefix(rest, texts[at])
		}
		if rest == "" {
			return true
		}
	}
	return false
}

func lettersOf(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "")
}
