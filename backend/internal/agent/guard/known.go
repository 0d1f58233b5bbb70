package guard

import (
	"log/slog"
	"maps"
	"slices"
	"sync"

	"pillion/backend/internal/base/settings"
)

const (
	storeVersion = 1
	maxVisited   = 500
)

// Jar is a set of cookies: a browser's or a profile's, or that of a context in it.
type Jar struct {
	Browser, Context string
	// Personal is set for the person's own browser, where any site may be signed in.
	Personal bool
}

// stored is guard.json.
type stored struct {
	// SignedIn lists the sites of each browser.
	SignedIn map[string][]string `json:"signedIn,omitempty"`
	// Scripted lists the origins of each browser on which an agent's code has run, until they are cleaned.
	Scripted map[string][]string `json:"scripted,omitempty"`
	// Visited lists the local servers that the person has opened.
	Visited []string `json:"visited,omitempty"`
}

// known is what holds for every agent. What concerns a context is never stored.
type known struct {
	path string

	mu            sync.Mutex
	kept, passing stored
}

// Open reads guard.json, which may be missing.
func Open(home settings.Home, resolver Resolver) (*Guard, error) {
	k := &known{path: home.Path("guard.json")}
	return &Guard{known: k, resolver: resolver, readings: map[string]*reading{}}, settings.Load(k.path, storeVersion, &k.kept)
}

func (k *known) change(jar Jar, edit func(*stored) (changed bool)) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if jar.Context != "" {
		edit(&k.passing)
	} else if edit(&k.kept) {
		if err := settings.Save(k.path, storeVersion, k.kept); err != nil {
			slog.Error("could not store what the guard knows", "error", err)
		}
	}
}

// SignIn notes that a password was entered on a site, or that its cookies were brought.
func (k *known) SignIn(jar Jar, party string) {
	if party == "" || jar.Personal {
		return
	}
	k.change(jar, func(s *stored) bool { return addTo(&s.SignedIn, jar, party) })
}

func (j Jar) key() string { return j.Browser + j.Context }

func addTo(lists *map[string][]string, jar Jar, item string) (isNew bool) {
	if slices.Contains((*lists)[jar.key()], item) {
		return false
	}
	if *lists == nil {
		*lists = map[string][]string{}
	}
	(*lists)[jar.key()] = append((*lists)[jar.key()], item)
	return true
}

// NoteScripted notes that an agent's code is about to run on an origin, where it may leave a service worker.
func (k *known) NoteScripted(jar Jar, origin string) {
	k.change(jar, func(s *stored) bool { return addTo(&s.Scripted, jar, origin) })
}

// NoteCleaned undoes NoteScripted.
func (k *known) NoteCleaned(jar Jar, origin string) {
	k.change(jar, func(s *stored) bool {
		at := slices.Index(s.Scripted[jar.key()], origin)
		if at >= 0 {
			s.Scripted[jar.key()] = slices.Delete(s.Scripted[jar.key()], at, at+1)
		}
		return at >= 0
	})
}

// IsScripted reports whether an agent's code has run on an origin since it was last cleaned.
func (k *known) IsScripted(jar Jar, origin string) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return slices.Contains(k.kept.Scripted[jar.key()], origin) || slices.Contains(k.passing.Scripted[jar.key()], origin)
}

// IsSignedIn reports whether a site may show private text. Pillion cannot tell that the person has signed out.
func (k *known) IsSignedIn(jar Jar, party string) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return jar.Personal || slices.Contains(k.kept.SignedIn[jar.key()], party) ||
		slices.Contains(k.passing.SignedIn[jar.key()], party)
}

func (k *known) noteVisit(jar Jar, server string) {
	k.change(jar, func(s *stored) bool {
		isNew := !slices.Contains(s.Visited, server)
		if isNew {
			s.Visited = append(s.Visited[max(len(s.Visited)+1-maxVisited, 0):], server)
		}
		return isNew
	})
}

func (k *known) personVisited(server string) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return slices.Contains(k.kept.Visited, server) || slices.Contains(k.passing.Visited, server)
}

// Clear forgets the visits, and what it knows of the browsers whose data has been deleted.
func (k *known) Clear(stays func(browser string) bool) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, lists := range []map[string][]string{k.kept.SignedIn, k.kept.Scripted} {
		maps.DeleteFunc(lists, func(browser string, _ []string) bool { return !stays(browser) })
	}
	k.kept.Visited, k.passing.Visited = nil, nil
	return settings.Save(k.path, storeVersion, k.kept)
}
