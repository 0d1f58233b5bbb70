package redact

import (
	"regexp"
	"slices"
	"strings"
)

// A header this far into a line is taken to be in a quoted string.
const maxHeaderLead = 256

var (
	secretAutocomplete = []string{"current-password", "new-password", "one-time-code", "cc-number", "cc-csc"}
	secretLabel        = regexp.MustCompile(englishCodeLabel + `|` + chineseCodeLabel +
		`|pass ?(?:word|phrase)|\bpasswd\b|\bpwd\b|\bpin\b|card ?(?:number|num|no\b|#)|(?:credit|debit) card$|` +
		`\bcsc\b|api ?key|secret key|密码|密碼|口令|卡号|卡號`)
	// These labels are about a secret, but their fields do not contain one.
	harmlessLabel = regexp.MustCompile(`hint|policy|length|strength|manager|expir|search|pin ?code|提示|强度`)
	labelSpaces   = strings.NewReplacer("_", " ", "\u00a0", " ")

	secretHeaders = []string{"cookie", "set-cookie", "authorization", "proxy-authorization", "x-api-key", "x-auth-token"}
	cookiePair    = regexp.MustCompile(`^[^\s=,]+=`)
	plainWords    = regexp.MustCompile(`^[A-Za-z][a-z]*(?:,? [A-Za-z][a-z]*)*\.?$`)

	// Each secret field's name contains one of fieldWords.
	fieldWords = []string{"pass", "pwd", "secret", "token", "key", "otp", "cv", "card", "cookie", "authorization", "code"}
	fieldName  = regexp.MustCompile(
		`(?:pass(?:word|wd|phrase|code)(?:[_-]?(?:confirm|confirmation|again|\d))?|pwd|secret|(?:access|refresh|auth|` +
			`session|api|\bid)[_-]?token|(?:api|secret|private)[_-]?key` +
			`|(?:^|[_.\[-])(?:pass|t?otp|cv[cv]2?|cookie|authorization)|card[_-]?(?:number|num|no)|(?:verification|` +
			`verify|sms|otp|mfa)[_-]?code)(?:\]|%5d)?$`)
	jsonValue      = regexp.MustCompile(`^\\*"\s*:\s*(?:\[\s*)?(?:(\\*)"|(\d+))`)
	multipartValue = regexp.MustCompile(`^\\*"(?:\r?\n\r?\n([^\r\n]*)|(?:\\r\\n){2}((?:[^\\"\n]|\\[^r\n])*))`)
	notSecret      = regexp.MustCompile(`(?i)^(?:none|null|true|false|'')[,)]*$`)
	urlPassword    = regexp.MustCompile(`^://[^\s/:@"\\?#]*:([^\s/@"\\?#]+)@`)
)

// SecretField reports whether a form field contains a password, card number, card code or one-time code.
func SecretField(label, autocomplete string) bool {
	if slices.ContainsFunc(strings.Fields(lowerASCII(autocomplete)), func(token string) bool {
		return slices.Contains(secretAutocomplete, token)
	}) {
		return true
	}
	label = strings.TrimRight(labelSpaces.Replace(lowerASCII(label)), " :*")
	return secretLabel.MatchString(label) && !harmlessLabel.MatchString(label)
}

// SecretHeader reports whether an HTTP header's value is a credential.
func SecretHeader(name string) bool { return slices.Contains(secretHeaders, lowerASCII(name)) }

func (p *passage) findHeaders() {
	for _, name := range secretHeaders {
		end := 0
		for at := range occurrences(p.lower, name+":") {
			if at < end || !startsWord(p.text, at) {
				continue
			}
			start := at + len(name) + len(":")
			lead := before(p.text, at, maxHeaderLead)
			var line string
			if lead = lead[strings.LastIndexByte(lead, '\n')+1:]; strings.Contains(lead, `"`) || len(lead) == maxHeaderLead {
				// Inside a quoted string, the header ends with the string or at an escaped line break.
				line = p.text[start:stringEnd(p.text, start, 0)]
				line = strings.TrimRight(line[:min(indexOrEnd(line, `\r`), indexOrEnd(line, `\n`))], `\`)
			} else {
				line = p.text[start : start+indexOrEnd(p.text[start:], "\n")]
			}
			end = start + len(line)
			if value := strings.TrimSpace(line); isCredential(name, value) {
				start += strings.Index(line, value)
				p.add(start, start+len(value))
			}
		}
	}
}

// indexOrEnd is strings.Index, with the length of text for "not found".
func indexOrEnd(text, word string) int {
	head, _, _ := strings.Cut(text, word)
	return len(head)
}

// isCredential distinguishes a header from prose such as "Cookie: chocolate chip".
func isCredential(header, value string) bool {
	if strings.HasSuffix(header, "cookie") {
		return cookiePair.MatchString(value)
	}
	return !plainWords.MatchString(value) || strings.HasPrefix(value, "Bearer ") || strings.HasPrefix(value, "Basic ")
}

// findFields masks the values of secret fields in query strings, form bodies and JSON.
func (p *passage) findFields() {
	for _, word := range fieldWords {
		end := 0
		for at := range occurrences(p.lower, word) {
			if at < end {
				continue
			}
			const nameMarks = "_-.[]%"
			start := at
			for start > end && (isAlphanumeric(p.text[start-1]) || strings.IndexByte(nameMarks, p.text[start-1]) >= 0) {
				start--
			}
			end = tokenEnd(p.text, at, nameMarks)
			if end == len(p.text) || !strings.Contains(`="\`, p.text[end:end+1]) ||
				!fieldName.MatchString(p.lower[max(start, end-40):end]) {
				continue
			}
			if p.text[end] == '=' {
				end = p.findFormValue(end + 1)
			} else if start > 0 && p.text[start-1] == '"' {
				p.findQuotedValue(start, end)
			}
		}
	}
}

func (p *passage) findFormValue(start int) (end int) {
	end = len(p.text)
	if length := strings.IndexAny(p.text[start:], "&#\"\\ \t\r\n"); length >= 0 {
		end = start + length
	}
	// A bracket that the value did not open closes a Markdown link.
	if value := p.text[start:end]; !strings.Contains(value, "(") {
		end = start + len(strings.TrimRight(value, ")"))
	}
	if !notSecret.MatchString(p.text[start:end]) {
		p.add(start, end)
	}
	return end
}

func (p *passage) findQuotedValue(nameStart, nameEnd int) {
	rest := after(p.text, nameEnd, maxSecretLength)
	if match := jsonValue.FindStringSubmatchIndex(rest); match != nil && match[2] >= 0 {
		p.add(nameEnd+match[1], stringEnd(p.text, nameEnd+match[1], match[3]-match[2]))
	} else if match != nil {
		p.add(nameEnd+match[4], nameEnd+match[5])
	} else if match := multipartValue.FindStringSubmatchIndex(rest); match != nil &&
		strings.Contains(before(p.lower, nameStart, 8), "name=") {
		p.add(nameEnd+max(match[2], match[4]), nameEnd+match[1])
	}
}

func (p *passage) findURLPasswords() {
	for at := range occurrences(p.text, "://") {
		if rest := after(p.text, at, 256); strings.Contains(rest, "@") {
			if match := urlPassword.FindStringSubmatchIndex(rest); match != nil {
				p.add(at+match[2], at+match[3])
			}
		}
	}
}
