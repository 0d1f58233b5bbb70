package redact

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

const (
	maxRemembered   = 5000
	maxSecretLength = 1024
	// A shorter secret occurs in ordinary text by chance.
	minSecretLength = 6
	// A secret shorter than this is masked only where it stands alone.
	minEmbeddedLength = 9
)

// A password such as "password" or "Welcome" is also a label, and masking labels would give it away.
var ordinaryWord = regexp.MustCompile(`^[A-Za-z][a-z]{0,7}$`)

// Redactor masks secrets by their shape and by having seen them. The zero value is ready, and safe for concurrent use.
type Redactor struct {
	mu sync.Mutex
	// They are kept apart so that a page full of filled fields cannot displace what somebody entered.
	entered, seen secretSet
	// passwords are those of entered that came from a password field.
	passwords secretSet
	// index is nil after a change, until the next search.
	index *index

	// The passwords and one-time codes of saved sign-ins, and their own index.
	saved      map[string]bool
	codes      []string
	savedIndex *savedIndex
}

// Remember has Text mask a secret that somebody entered, until many newer ones have displaced it.
func (r *Redactor) Remember(secret string) { r.keep(&r.entered, secret) }

// RememberPassword is Remember for a password, which PasswordsIn then finds too.
func (r *Redactor) RememberPassword(password string) {
	r.Remember(password)
	r.keep(&r.passwords, password)
}

// HasPasswords reports whether any password is known, saved or entered.
func (r *Redactor) HasPasswords() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.saved)+len(r.passwords.known) > 0
}

// PasswordsIn is SavedIn with the passwords that somebody entered.
func (r *Redactor) PasswordsIn(text string) []string {
	parts := r.SavedIn(text)
	var all []string
	r.mu.Lock()
	for _, known := range r.passwords.known {
		all = append(all, known.spellings...)
	}
	r.mu.Unlock()
	return append(parts, slices.DeleteFunc(all, func(spelling string) bool { return !strings.Contains(text, spelling) })...)
}

// RememberSeen is Remember for a secret that was only found in a page's field.
func (r *Redactor) RememberSeen(secret string) { r.keep(&r.seen, secret) }

func (r *Redactor) keep(among *secretSet, secret string) {
	secret = strings.TrimSpace(secret)
	if utf8.RuneCountInString(secret) < minSecretLength || len(secret) > maxSecretLength ||
		ordinaryWord.MatchString(secret) || strings.Contains(secret, Mask) || !utf8.ValidString(secret) {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if among.add(secret) {
		r.index = nil
	}
}

// secrets keeps the latest maxRemembered secrets, each with its spellings.
type secretSet struct {
	known map[string]*spelled
	clock int
}

type spelled struct {
	spellings []string
	lastSeen  int
}

func (s *secretSet) add(secret string) (isNew bool) {
	s.clock++
	if known := s.known[secret]; known != nil {
		known.lastSeen = s.clock
		return false
	}
	if s.known == nil {
		s.known = map[string]*spelled{}
	}
	if len(s.known) == maxRemembered {
		oldest, seenAt := "", s.clock
		for other, known := range s.known {
			if known.lastSeen < seenAt {
				oldest, seenAt = other, known.lastSeen
			}
		}
		delete(s.known, oldest)
	}
	s.known[secret] = &spelled{spellings(secret), s.clock}
	return true
}

// index finds any number of secrets in one pass over a text. It is never changed once built.
type index struct {
	byStart map[string][]string
	// starts avoids most map lookups.
	starts [256]bool
}

func (r *Redactor) currentIndex() *index {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.index != nil {
		return r.index
	}
	r.index = &index{byStart: map[string][]string{}}
	for _, all := range []secretSet{r.entered, r.seen} {
		for _, known := range all.known {
			for _, secret := range known.spellings {
				start := secret[:minSecretLength]
				r.index.byStart[start], r.index.starts[start[0]] = append(r.index.byStart[start], secret), true
			}
		}
	}
	return r.index
}

func (r *Redactor) findRemembered(p *passage) {
	known := r.currentIndex()
	for at := 0; at+minSecretLength <= len(p.text); at++ {
		if !known.starts[p.text[at]] {
			continue
		}
		for _, secret := range known.byStart[p.text[at:at+minSecretLength]] {
			end := at + len(secret)
			if strings.HasPrefix(p.text[at:], secret) &&
				(len(secret) >= minEmbeddedLength || startsWord(p.text, at) && endsWord(p.text, end)) {
				p.add(at, end)
			}
		}
	}
}

func spellings(secret string) []string {
	all := []string{secret}
	for _, spelling := range append(cardSpellings(secret),
		jsonEscape(secret, false), jsonEscape(secret, true), jsonEscape(jsonEscape(secret, false), false),
		html.EscapeString(secret),
		percentEncode(secret, "*-._", "+"),                           // a form
		percentEncode(secret, "-._~", "+"),                           // most servers
		percentEncode(secret, "-._~!*'()", "%20"),                    // encodeURIComponent
		percentEncode(secret, "!$%&()*+,-./:;=?@[\\]^_`{|}~", "%20"), // the address bar
	) {
		if !slices.Contains(all, spelling) {
			all = append(all, spelling)
		}
	}
	return all
}

func jsonEscape(text string, escapeHTML bool) string {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(escapeHTML)
	_ = encoder.Encode(text)
	return quoted.String()[1 : quoted.Len()-len("\"\n")]
}

func percentEncode(text, kept, space string) string {
	var out strings.Builder
	for _, c := range []byte(text) {
		switch {
		case isAlphanumeric(c) || strings.IndexByte(kept, c) >= 0:
			out.WriteByte(c)
		case c == ' ':
			out.WriteString(space)
		default:
			fmt.Fprintf(&out, "%%%02X", c)
		}
	}
	return out.String()
}
