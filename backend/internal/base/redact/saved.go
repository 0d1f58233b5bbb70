package redact

import (
	"slices"
	"strings"
	"unicode/utf8"

	"pillion/backend/internal/base/quote"
)

const (
	// keyLength is how much of a saved secret's start finds it in the index.
	keyLength = 4
	// maxCodes is far more one-time codes than can be valid at once.
	maxCodes = 200
	// minCutLength is too long to guess. Masking a shorter prefix would tell an agent that its guess is right so far.
	minCutLength = 8
	ellipsis     = "…"
)

// Weak reports whether a password may also occur in ordinary text, so that masking it can damage that text.
func Weak(password string) bool {
	return utf8.RuneCountInString(password) < minSecretLength || ordinaryWord.MatchString(password) ||
		len(password) < minEmbeddedLength && strings.Trim(password, "0123456789") == ""
}

// RememberSaved has Text mask a saved password permanently: at any length, and however it is escaped or base64-encoded.
func (r *Redactor) RememberSaved(password string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.saved == nil {
		r.saved = map[string]bool{}
	}
	if password != "" && !r.saved[password] {
		r.saved[password], r.savedIndex = true, nil
	}
}

// RememberCode is RememberSaved for a one-time code, which newer ones displace.
func (r *Redactor) RememberCode(code string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.codes, r.savedIndex = append(r.codes[max(0, len(r.codes)-maxCodes):], code), nil
}

// HasSaved reports whether any saved password is known.
func (r *Redactor) HasSaved() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.saved) > 0
}

// IsSaved reports whether text is exactly a saved password.
func (r *Redactor) IsSaved(text string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.saved[text]
}

// SavedIn returns the parts of text that spell a saved password. Weak ones are left out, since they
// may occur there by chance.
func (r *Redactor) SavedIn(text string) (parts []string) {
	r.currentSaved().find(text, func(found span, what needle) {
		if part := text[found.start:found.end]; !what.weak && !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	})
	return parts
}

// A needle is one spelling of a saved secret.
type needle struct {
	text string
	// weak is set if it only matches as a whole word, and word if that word must not be part of a path either.
	weak, word bool
}

// savedIndex is never changed once built.
type savedIndex struct {
	byKey map[string][]needle
	// pairs has the first two bytes of each key, and avoids most map lookups.
	pairs [1 << 16]bool
	short []needle
}

func (r *Redactor) currentSaved() *savedIndex {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.savedIndex == nil && len(r.saved)+len(r.codes) > 0 {
		r.savedIndex = &savedIndex{byKey: map[string][]needle{}}
		for password := range r.saved {
			r.savedIndex.add(password)
		}
		for _, code := range r.codes {
			r.savedIndex.add(code)
			r.savedIndex.add(code[:len(code)/2] + " " + code[len(code)/2:])
		}
	}
	return r.savedIndex
}

func (x *savedIndex) add(secret string) {
	all := append(spellings(secret), strings.ReplaceAll(secret, " ", "+"), quote.Squeeze(secret),
		jsonEscape(jsonEscape(secret, true), false))
	// What looks like an escape within the secret is undone along with the real ones around it.
	for plain, levels := secret, 0; levels < maxEscapeLevels; levels++ {
		plain = unescape(plain).text
		all = append(all, plain, strings.ReplaceAll(plain, " ", "+"))
	}
	slices.Sort(all)
	for _, text := range slices.Compact(all) {
		one := needle{text, Weak(secret) || len(text) < minSecretLength, ordinaryWord.MatchString(secret)}
		if len(text) >= keyLength {
			x.byKey[text[:keyLength]], x.pairs[pairAt(text, 0)] = append(x.byKey[text[:keyLength]], one), true
		} else if text != "" {
			x.short = append(x.short, one)
		}
	}
}

func pairAt(text string, at int) int { return int(text[at])<<8 | int(text[at+1]) }

func (r *Redactor) findSaved(p *passage) {
	r.currentSaved().find(p.text, func(found span, _ needle) { p.add(found.start, found.end) })
}

// find reports each secret in text: verbatim, escaped, and in base64 with escapes outside or inside the encoding.
func (x *savedIndex) find(text string, report func(span, needle)) {
	if x == nil {
		return
	}
	for outer := range unescapings(text) {
		x.findPlain(outer.text, func(found span, what needle) { report(outer.source(found), what) })
		for _, decoded := range base64Readings(outer.text) {
			for inner := range unescapings(decoded.text) {
				x.findPlain(inner.text, func(found span, what needle) {
					// Any word decodes to something, in which a short secret turns up by chance.
					if found = inner.source(found); !what.weak || decoded.isTextAround(found) {
						report(outer.source(decoded.source(found)), what)
					}
				})
			}
		}
	}
}

func (x *savedIndex) findPlain(text string, report func(span, needle)) {
	try := func(at int, what needle) {
		same := commonPrefix(text[at:], what.text)
		// Text is sometimes cut before it is masked.
		cut := same >= minCutLength && !what.weak && strings.HasPrefix(text[at+same:], ellipsis)
		if cut || same == len(what.text) && what.standsAt(text, at) {
			report(span{at, at + same}, what)
		}
	}
	for at := 0; at+keyLength <= len(text); at++ {
		if x.pairs[pairAt(text, at)] {
			for _, what := range x.byKey[text[at:at+keyLength]] {
				try(at, what)
			}
		}
	}
	for _, what := range x.short {
		for at := range occurrences(text, what.text) {
			try(at, what)
		}
	}
}

func (n needle) standsAt(text string, at int) bool {
	end := at + len(n.text)
	// With the password "admin", /admin/ and admin.password have to stay usable.
	inPath := at > 0 && text[at-1] == '/' || at > 1 && text[at-1] == '.' && isAlphanumeric(text[at-2]) ||
		end+1 < len(text) && text[end] == '.' && isAlphanumeric(text[end+1])
	return !n.weak || startsWord(text, at) && endsWord(text, end) && !(n.word && inPath)
}

func commonPrefix(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}
