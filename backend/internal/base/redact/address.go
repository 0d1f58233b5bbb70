package redact

import (
	"net/url"
	"strings"
)

// Address masks the passwords in an address that is to be stored. Unlike Text it leaves
// what only looks like a secret, such as an order number, which the page may need.
func (r *Redactor) Address(address string) string {
	p := &passage{text: address, lower: lowerASCII(address)}
	r.findSaved(p)
	r.findRemembered(p)
	p.findFields()
	p.findURLPasswords()
	return p.masked()
}

// Loadable drops the masked parts of an address, so that no site is sent the mask as a password.
func Loadable(address string) string {
	if !strings.Contains(address, Mask) {
		return address
	}
	masked := func(part string) bool { return strings.Contains(part, Mask) }
	address, fragment, _ := strings.Cut(address, "#")
	address, query, _ := strings.Cut(strings.Replace(address, ":"+Mask+"@", "@", 1), "?")
	if masked(address) {
		parsed, err := url.Parse(address)
		if err != nil || parsed.Host == "" {
			return "about:blank"
		}
		return parsed.Scheme + "://" + parsed.Host + "/"
	}
	// What is left of a sign-in form's fields would only be a failed attempt.
	if query != "" && !masked(query) {
		address += "?" + query
	}
	if fragment != "" && !masked(fragment) {
		address += "#" + fragment
	}
	return address
}
