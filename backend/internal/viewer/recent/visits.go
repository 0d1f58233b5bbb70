package recent

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
)

const (
	maxVisits      = 2000
	maxSuggestions = 6
)

// Visit is a page that the person has seen.
type Visit struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	Count int    `json:"count"`
}

// NoteVisit records a page. Without arrived it only brings the title up to date.
func (s *Store) NoteVisit(address, title string, arrived bool) {
	s.change(func() {
		visits, visit := s.data.Visits, Visit{URL: address}
		if at := slices.IndexFunc(visits, func(v Visit) bool { return v.URL == address }); at >= 0 {
			visit = visits[at]
			visits = slices.Delete(visits, at, at+1)
		}
		if visit.Title = cmp.Or(title, visit.Title); arrived {
			visit.Count++
		}
		s.data.Visits = append(visits[max(len(visits)+1-maxVisits, 0):], visit)
	})
}

// Suggest lists the pages whose address or title has every typed word. Addresses that start
// with the text come first, then the most visited, then the latest.
func (s *Store) Suggest(typed string) (found []Visit) {
	typed = bare(typed)
	words := strings.Fields(typed)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, visit := range slices.Backward(s.data.Visits) {
		text := bare(visit.URL) + " " + strings.ToLower(visit.Title)
		if len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
			found = append(found, visit)
		}
	}
	rank := func(visit Visit) int {
		if strings.HasPrefix(bare(visit.URL), typed) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(found, func(a, b Visit) int { return cmp.Or(rank(a)-rank(b), b.Count-a.Count) })
	return found[:min(len(found), maxSuggestions)]
}

// bare is an address as people type it.
func bare(address string) string {
	if readable, err := url.PathUnescape(address); err == nil {
		address = readable
	}
	address = strings.ToLower(strings.TrimSpace(address))
	for _, prefix := range []string{"https://", "http://", "www."} {
		address = strings.TrimPrefix(address, prefix)
	}
	return address
}
