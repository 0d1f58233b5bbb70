package redact

import "regexp"

// Sites name their own credentials, such as X-CSRF-Token and Private-Token.
var credentialHeader = regexp.MustCompile(`(?:token|secret|password|api-?key|session(?:-?id)?|signature)$`)

// Header is Text for the value of an HTTP header.
func (r *Redactor) Header(name, value string) string {
	if SecretHeader(name) || credentialHeader.MatchString(lowerASCII(name)) {
		return Mask
	}
	return r.Text(value)
}
