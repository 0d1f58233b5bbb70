// Package redact masks secrets in the text that Pillion returns, logs or stores.
package redact

import (
	"cmp"
	"slices"
	"strings"

	"pillion/backend/internal/base/quote"
)

// Mask replaces a secret.
const Mask = "••••"

// Only deliberately crafted text needs more passes.
const maxPasses = 8

// A span is a secret's byte range.
type span struct{ start, end int }

// A passage is text being searched. Its lower is the same text with ASCII in lower case, so offsets agree.
type passage struct {
	text, lower string
	found       []span
}

// Text returns text with every secret masked. Masking twice changes nothing.
func (r *Redactor) Text(text string) string {
	// Masking can put a neighbouring secret at a word boundary, so search again after a change.
	for range maxPasses {
		p := &passage{text: text, lower: lowerASCII(text)}
		r.findSaved(p)
		r.findRemembered(p)
		r.findCards(p)
		p.findCodes()
		p.findKeys()
		p.findPrivateKeys()
		p.findHeaders()
		p.findFields()
		p.findURLPasswords()
		masked := p.masked()
		if masked == text {
			break
		}
		text = masked
	}
	return text
}

func (p *passage) add(start, end int) {
	if start < end {
		p.found = append(p.found, span{start, end})
	}
}

func (p *passage) masked() string {
	if len(p.found) == 0 {
		return p.text
	}
	slices.SortFunc(p.found, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for _, secret := range p.found {
		if secret.start >= done {
			out.WriteString(p.text[done:secret.start])
			out.WriteString(Mask)
		}
		done = max(done, secret.end)
	}
	out.WriteString(p.text[done:])
	return out.String()
}

// Cell is Text for a value under a heading.
func (r *Redactor) Cell(heading, value string) string {
	lead := lowerASCII(quote.Cut(heading, 40)) + ": "
	if masked, kept := strings.CutPrefix(r.Text(lead+value), lead); kept {
		return masked
	}
	return r.Text(value)
}

// Label is Text for a name that is shown beside others, cut to a few words.
func (r *Redactor) Label(name string) string { return quote.Cut(r.Text(name), 80) }
