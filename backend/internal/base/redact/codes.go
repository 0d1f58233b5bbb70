package redact

import (
	"regexp"
	"strings"
)

const (
	englishCodeLabel = `(?:verification|verify|security|authentication|authenticator|auth|log-?in|sign[ -]?in|one[ ` +
		`-]time|single[ -]use|2fa|mfa|two[ -](?:factor|step)|sms|recovery|backup|\d[ -]digit)[ _-]?code` +
		`|one[ -]time (?:password|pin)|passcode|\bt?otp\b(?: code)?|\bcv[cv]2?\b`
	chineseCodeLabel = `验证码|驗證碼|校验码|动态码|动态密码|动态口令|一次性密码|安全码|短信码`
	// A code is digits, perhaps in two groups, or capitals mixed with digits.
	code = `(\d{3,4}[ -]\d{3,4}|(?-i:[A-Z0-9]{3,5}-[A-Z0-9]{3,5}|[A-Z0-9]{3,8}))`
	// What may appear between a label and its code, which can be the next line of a snapshot.
	gap = `(?:[\s:：=*"'“”「【\[(（,，\x{a0}` + "`" + `]|\\[n"]|为|是|\bis\b|\bbelow\b|` +
		`\bfor(?: [\w.@-]+){1,3}? is\b|\n[\s+~-]*(?:\[e\d+\] )?\w+ ")*`
)

var (
	codeWords  = []string{"code", "otp", "cvc", "cvv", "time password", "time pin", "码", "碼", "口令"}
	codeLabel  = regexp.MustCompile(`(?:` + englishCodeLabel + `|your code|` + chineseCodeLabel + `)$`)
	codeAfter  = regexp.MustCompile(`(?i)^` + gap + code + `(?:$|[^\w%/.,:-]|[.,](?:$|\D))`)
	codeBefore = regexp.MustCompile(`(?:^|[^\d$€£¥.,#]|\\n)(\d{3} \d{3}|\d{4,8})[*"]*(?: ` +
		`(?:is|as) (?:your|the) [\w -]{0,40}|[ ，,(（]*[是为][您你]的?[^\s"，。]{0,12})$`)
	// On a later line, only a number that stands alone is the code: "2024 Example Inc." is not.
	codeAlone = regexp.MustCompile(`^(?:$|[\r\n"*` + "`" + `]|\\n)`)
)

func (p *passage) findCodes() {
	for _, word := range codeWords {
		for at := range occurrences(p.lower, word) {
			end := at + len(word)
			label := strings.ReplaceAll(before(p.lower, end, 24), `\n`, " ")
			if !codeLabel.MatchString(label) {
				continue
			}
			lead := before(p.lower, end, 80)
			if match := codeBefore.FindStringSubmatchIndex(lead); match != nil {
				p.add(end-len(lead)+match[2], end-len(lead)+match[3])
			}
			p.findCodeAfter(end, strings.HasPrefix(word, "cv") || strings.HasSuffix(label, "security code") ||
				strings.HasSuffix(label, "安全码"))
		}
	}
}

func (p *passage) findCodeAfter(label int, mayBeShort bool) {
	match := codeAfter.FindStringSubmatchIndex(after(p.text, label, 120))
	if match == nil {
		return
	}
	start, end := label+match[2], label+match[3]
	laterLine := strings.Contains(p.text[label:start], "\n")
	if hasDigit(p.text[start:end]) && (mayBeShort || end-start >= 4) && endsWord(p.text, end) &&
		(!laterLine || codeAlone.MatchString(after(p.text, end, 2))) {
		p.add(start, end)
	}
}
