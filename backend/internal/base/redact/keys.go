package redact

import (
	"regexp"
	"strings"
)

// keyShapes are the prefixes that issuers put on API keys and tokens, with the shape of the whole.
var keyShapes = map[string]*regexp.Regexp{
	"sk-":         regexp.MustCompile(`^sk-[\w-]*\w{20}[\w-]*`),
	"sk_":         regexp.MustCompile(`^sk_(?:live|test)_\w{16,}`),
	"rk_":         regexp.MustCompile(`^rk_(?:live|test)_\w{16,}`),
	"whsec_":      regexp.MustCompile(`^whsec_\w{24,}`),
	"gh":          regexp.MustCompile(`^gh[pousr]_\w{30,}`),
	"github_pat_": regexp.MustCompile(`^github_pat_\w{30,}`),
	"glpat-":      regexp.MustCompile(`^glpat-[\w-]{20,}`),
	"xox":         regexp.MustCompile(`^xox[abeprs]-[\w-]{10,}`),
	"AKIA":        regexp.MustCompile(`^AKIA[A-Z0-9]{16}\b`),
	"ASIA":        regexp.MustCompile(`^ASIA[A-Z0-9]{16}\b`),
	"LTAI":        regexp.MustCompile(`^LTAI\w{12,}`),
	"AIza":        regexp.MustCompile(`^AIza[\w-]{35}`),
	"ya29.":       regexp.MustCompile(`^ya29\.[\w.-]{30,}`),
	"npm_":        regexp.MustCompile(`^npm_[A-Za-z0-9]{36}`),
	"hf_":         regexp.MustCompile(`^hf_[A-Za-z0-9]{30,}`),
	"eyJ":         regexp.MustCompile(`^eyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]*`),
}

const minLabelledKey = 16

var (
	keyLabels = []string{
		"bearer", "api key", "api_key", "api-key", "apikey", "secret key", "secret_key", "access_key", "access token",
		"client secret", "密钥",
	}
	keyGap = regexp.MustCompile(`^(?:[ :：="'*` + "`" + `]|\\"|is )+`)

	privateKeyStart = regexp.MustCompile(`^-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----`)
	// One line of a key's body or its end mark, after a real or escaped line break or on the next line of a snapshot.
	privateKeyLine = regexp.MustCompile(
		`^(?:\s|\\+[rn]|"\n[\s+~-]*(?:\[e\d+\] )?\w+ ")*(?:(-----END)|((?:Proc-Type|DEK-Info|Version|Comment): ` +
			`[\w ,.-]+|[A-Za-z0-9+/=]+|••••))`)
)

func (p *passage) findKeys() {
	for prefix, shape := range keyShapes {
		end := 0
		for at := range occurrences(p.text, prefix) {
			if at >= end && startsWord(p.text, at) {
				end = tokenEnd(p.text, at, "_-.")
				p.add(at, at+len(shape.FindString(p.text[at:end])))
			}
		}
	}
	for _, label := range keyLabels {
		end := 0
		for at := range occurrences(p.lower, label) {
			if at+len(label) < end {
				continue
			}
			gap := keyGap.FindString(after(p.lower, at+len(label), 16))
			if gap == "" {
				continue
			}
			start := at + len(label) + len(gap)
			end = tokenEnd(p.text, start, "_-.+/=~")
			key := strings.TrimRight(p.text[start:end], ".")
			if len(key) >= minLabelledKey && hasDigit(key) {
				p.add(start, start+len(key))
			}
		}
	}
}

// findPrivateKeys masks a key's body, also when the text was cut before its end mark.
func (p *passage) findPrivateKeys() {
	for at := range occurrences(p.text, "-----BEGIN ") {
		header := privateKeyStart.FindString(after(p.text, at, 64))
		if header == "" {
			continue
		}
		var body []span
		whole := false
		for at += len(header); !whole; {
			match := privateKeyLine.FindStringSubmatchIndex(after(p.text, at, 8192))
			if match == nil {
				break
			}
			if whole = match[2] >= 0; !whole {
				line := span{at + match[4], at + match[5]}
				if len(body) > 0 && !strings.Contains(p.text[at:line.start], `"`) {
					line.start, body = body[len(body)-1].start, body[:len(body)-1]
				}
				body = append(body, line)
			}
			at += match[1]
		}
		// Prose that only mentions the header is followed by words, not by a long run of base64.
		if whole || len(body) > 0 && tokenEnd(p.text, body[0].start, "+/=-:")-body[0].start >= 10 {
			p.found = append(p.found, body...)
		}
	}
}
