package flow

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/base/redact"
)

// The Recorder keeps no field's type, so only words tell a secret. A wrong guess costs a request to the person.

// shortestSecret is the length from which finding a secret's text elsewhere is no accident.
const shortestSecret = 4

func lazily(source string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
}

// These match lower-case words with a space on each side.
var (
	secretWords = lazily(`passw|pass (?:word|phrase|code)|passphrase|passcode|pwd|secret|kennwort|geheim|mot ?de ?passe|` +
		`contrase[ñn]|palavra passe|parola|wachtwoord|l[öo]senord|adgangskode|kodeord|passord|salasana|has[łl]o|jelsz[óo]|` +
		`[şs]ifre|lozink|kata sandi|kata laluan|m[ậa]t ?kh[ẩa]u|парол|κωδικ|סיסמ|كلمة (?:ال)?(?:مرور|سر)|رمز|گذرواژه|पासवर्ड|` +
		`รหัสผ่าน|密码|密碼|口令|パスワード|暗証|認証コード|確認コード|비밀 ?번호|암호|인증 ?(?:번호|코드)|one time|` +
		`(?:sicherheits|best[äa]tigungs|verifizierungs|einmal|zugangs|verificatie|beveiligings)code|` +
		` (?:pass|pw|psw|pswd|mdp|senha|clave|heslo|geslo|pin|пин|nip|tan|t?otp|2fa|mfa|cv[cv]|csc|cc number)\d* `)
	codeWords = lazily(` (?:code|pincode|c[óo]digo|codice|kode?|kodu|код|mã)\d* |コード|코드`)
	// harmlessWords mark a field that is no secret, although it is called a code or lies in a form for a password.
	harmlessWords = lazily(`zip|post|promo|coupon|cup[óo]n|discount|voucher|country|area|product|item|tax|fiscale|bank code|` +
		`swift|sort|currency|language|colou?r|source|editor|mirror|search|hint|user ?name|e ?mail (?:address )?$|郵便|商品`)
	wordBreak = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	notInWord = regexp.MustCompile(`[^\pL\pM\pN]+`)
	ownPart   = regexp.MustCompile(`[^>/]*$`)
)

// spaced turns "#userPin_2" into " user pin 2 ".
func spaced(text string) string {
	return notInWord.ReplaceAllString(" "+strings.ToLower(wordBreak.ReplaceAllString(text, "$1 $2"))+" ", " ")
}

func namesSecret(text string) bool {
	return secretWords().MatchString(spaced(text)) || redact.SecretField(spaced(text), "")
}

// seemsSecret goes by the element's own name and selectors, and then by those of its ancestors.
func (r recorded) seemsSecret() bool {
	var own, around []string
	for _, c := range r.chains {
		switch c.kind {
		case "aria":
			own, around = append(own, r.name()), append(around, c.parts...)
		case "css", "xpath":
			own, around = append(own, ownPart.FindString(c.own())), append(around, c.parts...)
		}
	}
	if slices.ContainsFunc(own, namesSecret) {
		return true
	}
	fits := func(words *regexp.Regexp) bool {
		return slices.ContainsFunc(own, func(text string) bool { return words.MatchString(spaced(text)) })
	}
	return !fits(harmlessWords()) && (fits(codeWords()) || slices.ContainsFunc(around, namesSecret))
}

// screenSecrets marks the steps on secret fields, removes each selector that shows a secret, and returns the secrets.
func screenSecrets(steps []recorded) (secrets []string) {
	for i, r := range steps {
		steps[i].secret = r.seemsSecret() && !strings.HasPrefix(r.Value, `C:\fakepath\`)
		if steps[i].secret && r.Value != "" && !slices.Contains(secrets, r.Value) {
			secrets = append(secrets, r.Value)
		}
	}
	for i := range steps {
		r := &steps[i]
		// A field that repeats a password may have any name.
		r.secret = r.secret || len(r.Value) >= shortestSecret && slices.Contains(secrets, r.Value)
		r.chains = slices.DeleteFunc(r.chains, func(c chain) bool {
			// A field's text is its value, which the browser may have filled in with no step.
			return c.kind == "text" && r.secret || slices.ContainsFunc(secrets, c.shows)
		})
	}
	return secrets
}

func (c chain) shows(secret string) bool {
	whole := strings.Join(c.parts, "\n")
	switch c.kind {
	case "text":
		// The text may be cut short, or be that of a block around the field.
		return strings.Contains(secret, c.own()) || slices.ContainsFunc(strings.Fields(secret), func(word string) bool {
			return len(word) >= min(len(secret), shortestSecret) && strings.Contains(whole, word)
		})
	case "aria":
		return len(secret) >= shortestSecret && strings.Contains(whole, secret)
	}
	return strings.Contains(whole, "value=") && strings.Contains(whole, secret)
}

var (
	addressPassword = regexp.MustCompile(`^(\w+://[^/?#:@]*):[^/?#]*@`)
	queryValue      = regexp.MustCompile(`=[^&#]+`)
)

// withoutSecrets removes an address's password, and each value of its query that was typed as a secret.
func withoutSecrets(address string, secrets []string) string {
	origin := pattern.Origin(address)
	return addressPassword.ReplaceAllString(origin, "$1@") + queryValue.ReplaceAllStringFunc(address[len(origin):],
		func(given string) string {
			value, _ := url.QueryUnescape(given[1:]) // One that cannot be decoded was not sent by a form.
			if len(value) >= shortestSecret && slices.Contains(secrets, value) {
				return "="
			}
			return given
		})
}
