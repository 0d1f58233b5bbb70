// Package signin keeps the person's saved sign-ins, encrypted, and gives out a secret only to the
// sites that it is saved for.
package signin

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/policy"
	"pillion/backend/internal/base/quote"
)

const (
	maxName     = 60
	maxPassword = 4096
)

var validName = regexp.MustCompile(`^[\pL\pN][\pL\pN\pM._@+-]*$`)

// entry is one saved sign-in. It never leaves this package.
type entry struct {
	Name string `json:"name"`
	// Sites are origins.
	Sites    []string `json:"sites"`
	Username string   `json:"username,omitzero"`
	// Password is only the last output of Command, if that is set, and is kept so that it can be masked.
	Password string `json:"password,omitzero"`
	Command  string `json:"command,omitzero"`
	// TOTP is an otpauth address.
	TOTP string `json:"totp,omitzero"`
	Ask  bool   `json:"ask,omitzero"`
	// Used is set once its password has been filled.
	Used bool `json:"used,omitzero"`
}

// Summary is all that anyone is shown of a saved sign-in.
type Summary struct {
	Name     string   `json:"name"`
	Sites    []string `json:"sites"`
	Username string   `json:"username"`
	// Ask is set when an agent needs the person's approval for each use.
	Ask         bool `json:"ask"`
	HasCode     bool `json:"hasCode"`
	FromCommand bool `json:"fromCommand"`
}

func (e entry) summary() Summary {
	return Summary{
		Name: e.Name, Sites: e.Sites, Username: e.Username, Ask: e.Ask, HasCode: e.TOTP != "", FromCommand: e.Command != "",
	}
}

// Has reports whether the sign-in has a part.
func (s Summary) Has(part Part) bool {
	return part == Password || part == Username && s.Username != "" || part == Code && s.HasCode
}

// Draft is a sign-in as the person gives it. For a name that exists, an empty Password, Command and TOTP keep what is saved.
type Draft struct {
	Name     string   `json:"name"`
	Sites    []string `json:"sites"`
	Username string   `json:"username"`
	Password string   `json:"password"`
	// Command prints the password, in place of Password.
	Command string `json:"command"`
	// TOTP is a base32 key or an otpauth address.
	TOTP       string `json:"totp"`
	RemoveTOTP bool   `json:"removeTotp"`
	Ask        bool   `json:"ask"`
	// OldName is the saved sign-in that is to get Name.
	OldName string `json:"oldName,omitzero"`
}

// check returns the entry that a draft stands for by itself.
func (d Draft) check() (e entry, err error) {
	e = entry{
		Name: strings.TrimSpace(d.Name), Username: strings.TrimSpace(d.Username), Password: d.Password,
		Command: strings.TrimSpace(d.Command), Ask: d.Ask,
	}
	switch {
	case !validName.MatchString(e.Name) || utf8.RuneCountInString(e.Name) > maxName:
		return e, phrase.New(
			"“{name}” cannot be a name. Use up to {count} letters, digits and . _ - @ +, with no spaces.",
			quote.Cut(e.Name, maxName), maxName)
	case e.Password != "" && e.Command != "":
		return e, phrase.New("Give a password or a command that prints it, and not both.")
	}
	if err := checkCredentials(e.Username, e.Password); err != nil {
		return e, err
	}
	for _, typed := range d.Sites {
		if strings.TrimSpace(typed) == "" {
			continue
		}
		origin, err := policy.SignInOrigin(typed)
		if err != nil {
			return e, err
		}
		if !slices.Contains(e.Sites, origin) {
			e.Sites = append(e.Sites, origin)
		}
	}
	if len(e.Sites) == 0 {
		return e, phrase.New("A sign-in needs a site, such as https://example.com.")
	}
	if strings.TrimSpace(d.TOTP) != "" {
		e.TOTP, err = parseTOTP(d.TOTP)
	}
	return e, err
}

func checkCredentials(username, password string) error {
	if len(password) > maxPassword || strings.ContainsAny(password+username, "\r\n") || !utf8.ValidString(password+username) {
		return phrase.New("A user name or password is one line of UTF-8 text, up to {count} bytes.", maxPassword)
	}
	return nil
}

// inherit fills in the secrets that were left out. Someone who does not know the password cannot make them
// available to another site.
func (e *entry) inherit(old entry, removeTOTP bool) error {
	moved := !slices.Equal(slices.Sorted(slices.Values(e.Sites)), slices.Sorted(slices.Values(old.Sites)))
	same := e.Command == old.Command && (e.Command != "" || e.Password == old.Password)
	keepsTOTP := e.TOTP == "" && old.TOTP != "" && !removeTOTP
	switch given := e.Password != "" || e.Command != ""; {
	case moved && !given:
		return phrase.New("Changing the sites of {name} needs its password again.", old.Name)
	case moved && !same && keepsTOTP:
		return phrase.New(
			"That is not the saved password of {name}, so its TOTP key cannot move to other sites. "+
				"Give the saved password, or the key too.", old.Name)
	case !given || same:
		e.Password, e.Command, e.Used = old.Password, old.Command, old.Used
	}
	if keepsTOTP {
		e.TOTP = old.TOTP
	}
	return nil
}

// Part is the part of a sign-in that a field takes.
type Part string

// The parts.
const (
	Username Part = "username"
	Password Part = "password"
	Code     Part = "code"
)

// Reference names one part of one sign-in, and contains nothing secret.
type Reference struct {
	Name string
	Part Part
}

// Given is false for the zero Reference.
func (r Reference) Given() bool { return r.Name != "" }

// String is "" for the zero Reference.
func (r Reference) String() string { return strings.TrimSuffix(r.Name+"."+string(r.Part), ".") }

// ParseReference reads NAME.username, NAME.password or NAME.code. Its error does not repeat text, which may be a password itself.
func ParseReference(text string) (Reference, error) {
	text = strings.TrimSpace(text)
	if dot := strings.LastIndexByte(text, '.'); dot > 0 {
		if part := Part(strings.ToLower(text[dot+1:])); slices.Contains([]Part{Username, Password, Code}, part) {
			return Reference{text[:dot], part}, nil
		}
	}
	return Reference{}, fault.Invalid("secret takes NAME.username, NAME.password or NAME.code, " +
		"where NAME is a saved sign-in. The reply for a sign-in page names those that fit.")
}
