package guard

import (
	"regexp"
	"strings"

	"pillion/backend/internal/base/policy"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/redact"
)

// keptCode is how much of a document's latest scripts is remembered.
const keptCode = 100_000

var (
	literals = regexp.MustCompile(`(?s)"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|` + "`(?:\\\\.|[^`\\\\])*`" + `|\b\d{6,}\b`)
	words    = regexp.MustCompile(`[\pL\pN]+`)
)

// TextOfCode returns the strings and long numbers of a script. Its other words are the language's, which a
// signed-in site that hosts code shows too.
func TextOfCode(code string) string { return strings.Join(literals.FindAllString(code, -1), "\n") }

// Script is the code that agents have run in a signed-in page. It can send that page's text without anyone reading it.
type Script struct {
	// Party is the page's site.
	Party string
	// spelled is the code with its decodings, in lower case.
	spelled string
}

// ScriptIn returns the Script of a page after some more code, or nil if the page is not signed in.
func (g *Guard) ScriptIn(page Source, before *Script, code string) *Script {
	party := g.signedInParty(page)
	if party == "" {
		return nil
	}
	spelled := strings.ToLower(strings.Join(redact.Decodings(quote.Head(code, keptCode)), "\n"))
	if before != nil && before.Party == party {
		if strings.Contains(before.spelled, spelled) {
			return before
		}
		spelled += "\n" + quote.Head(before.spelled, keptCode)
	}
	return &Script{party, spelled}
}

// Names reports whether the code names the site of an address.
func (s *Script) Names(address string) bool {
	return policy.Origin(address) != "" && strings.Contains(s.spelled, policy.Party(address))
}

// Requesting judges a request that the code makes. Whatever it carries that the code does not spell came from the page.
func (s *Script) Requesting(address, body string) []Concern {
	to, carried := policy.Party(address), strings.TrimSpace(policy.Carried(address)+" "+quote.Head(body, maxText))
	if to == s.Party {
		return nil
	}
	decodings, fewest := redact.Decodings(carried), len(carried)
	for _, decoded := range decodings {
		// A chance decoding says less than the text does.
		if unspelled := s.unspelled(decoded); 2*len(decoded) >= len(carried) {
			fewest = min(fewest, unspelled)
		}
	}
	if fewest < numberLength {
		return nil
	}
	return []Concern{{From: s.Party, To: to, Text: forCard(plainest(decodings))}}
}

func (s *Script) unspelled(text string) (length int) {
	for _, word := range words.FindAllString(strings.ToLower(text), -1) {
		if !strings.Contains(s.spelled, word) {
			length += len(word)
		}
	}
	return length
}

// plainest picks the decoding that a person can read best, which is the one with the most spaces.
func plainest(decodings []string) (best string) {
	for i, decoded := range decodings {
		if i == 0 || strings.Count(decoded, " ") > strings.Count(best, " ") {
			best = decoded
		}
	}
	return best
}

// Sockets judges the code's WebSockets to other sites before it runs, since the browser lets none be paused.
func (s *Script) Sockets(code string) (all []Concern) {
	for _, address := range AddressesIn(code) {
		if to := policy.Party(address); strings.HasPrefix(strings.ToLower(address), "ws") && to != "" && to != s.Party {
			all = append(all, Concern{s.Party, to, forCard(code)})
		}
	}
	return all
}
