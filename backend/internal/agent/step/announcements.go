package step

import (
	"slices"
	"strings"

	"pillion/backend/internal/base/pattern"
)

// maxAnnouncements is how many of the latest messages one reply includes.
const maxAnnouncements = 5

// NewAnnouncements returns the page's toasts since they were last asked for, and adds them to the step's record.
func (s *Session) NewAnnouncements() (fresh []string) {
	if s.Page == nil || s.Tab.Err() != nil || s.Tab.State.Private.Load() {
		return nil
	}
	var messages []string
	messages, s.memory.announcements = s.Tab.State.Announcements(s.memory.announcements)
	after := &s.Last().After
	for _, message := range slices.Backward(messages) {
		if message = s.Redactor.Text(message); len(fresh) < maxAnnouncements && !slices.Contains(fresh, message) {
			fresh = slices.Insert(fresh, 0, message)
		}
	}
	after.Announcements = append(after.Announcements, fresh...)
	return fresh
}

// DropShownAnnouncements removes from the step's record the toasts that a Look has just shown, and returns them.
func (s *Session) DropShownAnnouncements() (dropped []string) {
	after := &s.Last().After
	if len(after.Announcements) == 0 {
		return nil
	}
	var texts []string
	for _, text := range s.View.TakeTexts() {
		for line := range strings.Lines(s.Redactor.Text(text)) {
			texts = append(texts, pattern.LettersOf(line))
		}
	}
	after.Announcements = slices.DeleteFunc(after.Announcements, func(message string) bool {
		for line := range strings.Lines(message) {
			if !spells(texts, pattern.LettersOf(line)) {
				return false
			}
		}
		dropped = append(dropped, message)
		return true
	})
	return dropped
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
