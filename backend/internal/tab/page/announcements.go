package page

import "slices"

// Announcements returns the page's toasts and live messages after cursor, and the next cursor.
func (t *TabState) Announcements(cursor int) (messages []string, next int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	messages, _ = t.announcements.After(cursor)
	return slices.Clone(messages), t.announcements.Last()
}

func (t *TabState) addAnnouncement(message string) {
	if t.Private.Load() {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.announcements.Add(message)
}
