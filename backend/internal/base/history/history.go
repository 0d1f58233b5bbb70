// Package history keeps the latest entries of a log, with numbers that readers use as cursors.
package history

// Limit is how many entries a log keeps.
const Limit = 1000

// Log numbers its entries from 1. Its zero value is ready to use; its owner does the locking.
type Log[T any] struct {
	entries []T
	dropped int
}

// StartAfter returns an empty log whose numbers continue from last.
func StartAfter[T any](last int) Log[T] { return Log[T]{dropped: last} }

// Add appends an entry, and drops the oldest past Limit.
func (l *Log[T]) Add(entry T) {
	if len(l.entries) == Limit {
		var none T
		l.entries[0] = none
		l.entries = l.entries[1:]
		l.dropped++
	}
	l.entries = append(l.entries, entry)
}

// Last is the number of the newest entry.
func (l *Log[T]) Last() int { return l.dropped + len(l.entries) }

// After returns the kept entries numbered above cursor, not copied, and how many such are no longer kept.
func (l *Log[T]) After(cursor int) (entries []T, lost int) {
	return l.entries[min(max(cursor-l.dropped, 0), len(l.entries)):], max(l.dropped-cursor, 0)
}

// Visit is the top document that a tab showed when an entry was made.
type Visit struct {
	// Loader is Chromium's identity for the document.
	Loader string
	URL    string
}
