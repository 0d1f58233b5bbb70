package signin

import (
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"

	"pillion/backend/internal/base/phrase"
)

// minKeyLength is 40 bits of base32. Anything shorter is more likely a code than its key.
const minKeyLength = 8

// maxPeriod is a day in seconds.
const maxPeriod = 86_400

var errNoTOTP = phrase.New(
	"That is no TOTP key. Give the letters and digits that the site shows beside its QR code, " +
		"or an otpauth://totp address, and not a code.")

// addressOf gives the otpauth address for a key as sites print it, or as password managers export it.
func addressOf(typed string) string {
	const bare = "otpauth://totp/?"
	scheme, rest, isAddress := strings.Cut(typed, "://")
	if !isAddress {
		return bare + "secret=" + url.QueryEscape(typed)
	}
	if strings.EqualFold(scheme, "steam") {
		return bare + "encoder=steam&digits=5&secret=" + url.QueryEscape(rest)
	}
	// A label may be unescaped, as in "100% Bank" or "C#". No code depends on it.
	if key, err := otp.NewKeyFromURL(typed); err != nil || key.Secret() == "" || strings.Contains(typed, "#") {
		if match := labelled.FindStringSubmatch(typed); match != nil {
			return bare + strings.ReplaceAll(match[1], "#", "%23")
		}
	}
	return typed
}

var labelled = regexp.MustCompile(`(?i)^otpauth://totp/.*?\?((?:\w+=.*)?secret=.*)$`)

// parseTOTP returns an otpauth address that gives codes.
func parseTOTP(typed string) (address string, err error) {
	address = addressOf(strings.TrimSpace(typed))
	key, err := otp.NewKeyFromURL(address)
	// MD5 is too short for the standard's arithmetic, on which the library then panics.
	if err != nil || !strings.HasPrefix(strings.ToLower(address), "otpauth://totp") || len(keyOf(key)) < minKeyLength ||
		key.Period() == 0 || key.Period() > maxPeriod || key.Algorithm() == otp.AlgorithmMD5 || key.Digits() < 4 ||
		key.Digits() > 10 {
		return "", errNoTOTP
	}
	if _, _, err := codeAt(address, time.Now()); err != nil {
		return "", errNoTOTP
	}
	return address, nil
}

func keyOf(key *otp.Key) string {
	return strings.ToUpper(strings.ReplaceAll(strings.Join(strings.Fields(key.Secret()), ""), "-", ""))
}

// totpKey is the base32 key in an address that parseTOTP gave.
func totpKey(address string) string {
	key, err := otp.NewKeyFromURL(address)
	if err != nil {
		return ""
	}
	return keyOf(key)
}

// codeAt returns the code for a moment, and how much longer it lasts.
func codeAt(address string, now time.Time) (code string, left time.Duration, err error) {
	key, err := otp.NewKeyFromURL(address)
	if err != nil {
		return "", 0, err
	}
	period := time.Duration(key.Period()) * time.Second
	code, err = totp.GenerateCodeCustom(keyOf(key), now, totp.ValidateOpts{
		Period: uint(key.Period()), Digits: key.Digits(), Algorithm: key.Algorithm(), Encoder: key.Encoder(),
	})
	return code, period - time.Duration(now.UnixNano())%period, err
}
