package signin

import (
	"context"
	"crypto/sha256"
	"slices"
)

// Account finds the saved sign-in of a user on an origin, as last read. With no user name it finds the origin's only one.
func (v *Vault) Account(origin, username string) (Summary, bool) {
	fitting := v.For(origin)
	if at := slices.IndexFunc(fitting, func(s Summary) bool { return s.Username == username }); at >= 0 {
		return fitting[at], true
	}
	if username == "" && len(fitting) == 1 {
		return fitting[0], true
	}
	return Summary{}, false
}

// HasPassword reports whether that is the named sign-in's password, as last read.
func (v *Vault) HasPassword(name, password string) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.digests[name] == sha256.Sum256([]byte(password))
}

// Keep saves a sign-in that the person made on a page: as the new password of that user's entry, or else under the site's name.
func (v *Vault) Keep(ctx context.Context, origin, username, password string, ask bool) (name string, err error) {
	err = v.change(ctx, func(entries []entry) ([]entry, error) {
		e, err := Draft{
			Name: namesOf(entries).take("", origin), Sites: []string{origin}, Username: username, Password: password, Ask: ask,
		}.check()
		if err != nil {
			return nil, err
		}
		// It has been on a page already.
		e.Used = true
		if at := slices.IndexFunc(entries, func(old entry) bool {
			return old.Username == e.Username && slices.Contains(old.Sites, origin)
		}); at >= 0 {
			old := &entries[at]
			name, old.Password, old.Command, old.Used = old.Name, password, "", true
			return entries, nil
		}
		name = e.Name
		return append(entries, e), nil
	})
	return name, err
}
