package page

import "slices"

// Announcements returns the page's toasts and live messages after cursor, and the next cursor.
func (l *Lasting) Announcements(cursor int) (messages []string, next int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	messages, _ = l.announcements.After(cursor)
	return slices.Clone(messages), l.announcements.Last()
}

func (l *Lasting) addAnnouncement(message string) {
	if l.Private.Load() {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.announcements.Add(message)
}
