package chromium

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pillion/backend/internal/base/settings"
)

// Chromium deletes the cookies that it cannot decrypt. So it is only ever given the file of the key that it has now, and the
// files of other keys are parked until their cookies can be moved over.

const (
	keyVersion   = 1
	keyFile      = "PillionCookieKey.json"
	parkedFolder = "PillionCookies"
)

var cookieFiles = []string{
	"Default/Cookies", "Default/Cookies-journal", "Default/Network/Cookies", "Default/Network/Cookies-journal",
}

// Keychain is the system's key store.
type Keychain interface {
	// Identity tells it from any other. It is empty if there is none, or if it stays locked.
	Identity(ctx context.Context) string
}

// A cookieKey is what a cookie file is encrypted with. The zero value is the key that all of Chromium's copies know.
type cookieKey struct {
	Keychain string `json:"keychain,omitzero"`
	// Each make of browser has its own key there. Program is where that one was last found.
	Make    string `json:"make,omitzero"`
	Program string `json:"program,omitzero"`
}

func (k cookieKey) name() string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(k.Keychain+" "+k.Make)))
}

func (k cookieKey) flags() []string {
	if k.Keychain != "" {
		return []string{"--password-store=gnome-libsecret"} // It is the Secret Service, whichever desktop provides that.
	}
	// The system's key store would ask for a password where nobody can answer.
	return []string{"--password-store=basic", "--use-mock-keychain"}
}

// wantedKey is the plain one on Windows, which always encrypts for its user, and where the person has chosen a store.
func (l launch) wantedKey(ctx context.Context, keychain Keychain) (key cookieKey) {
	if l.system == "windows" || l.inGuest() || slices.ContainsFunc(l.settings.ChromiumArgs, func(flag string) bool {
		return strings.HasPrefix(flag, "--password-store") || flag == "--use-mock-keychain"
	}) {
		return key
	}
	if key.Keychain = keychain.Identity(ctx); key.Keychain != "" {
		if key.Make, key.Program = filepath.Base(l.command[0]), l.command[0]; l.build != nil {
			key.Make += " " + l.build.brand
		}
	}
	return key
}

// chooseCookies puts the best cookie file in place, with all the cookies that can be moved into it, and returns its key.
func (l launch) chooseCookies(ctx context.Context, keychain Keychain) (key cookieKey, signedOut bool, err error) {
	key = l.wantedKey(ctx, keychain)
	if err := l.profile.useCookies(key); err != nil {
		return key, false, err
	}
	parked, err := l.profile.parkedKeys()
	for _, other := range parked {
		if other.Keychain != "" && other.Keychain != key.Keychain {
			signedOut = signedOut || key.Keychain == ""
			continue
		}
		isFirst := !hasCookies(string(l.profile))
		if failure := l.moveCookies(ctx, other, key); failure != nil {
			slog.Warn("could not move cookies to their new key", "error", failure)
			if isFirst && other.Keychain == "" {
				key = other // Staying signed in matters more. The next start tries again.
			}
		}
		if err = l.profile.useCookies(key); err != nil {
			break
		}
	}
	return key, signedOut, err
}

func hasCookies(folder string) bool {
	return slices.ContainsFunc(cookieFiles, func(file string) bool {
		_, err := os.Stat(filepath.Join(folder, file))
		return err == nil
	})
}

// useCookies parks the file that is in place and brings a key's own. If it is cut short, the next call finishes it.
func (p profile) useCookies(key cookieKey) error {
	var current cookieKey
	if err := settings.Load(p.path(keyFile), keyVersion, &current); err != nil {
		return err
	}
	if parked := p.path(parkedFolder, current.name()); current.name() != key.name() && hasCookies(string(p)) {
		if err := errors.Join(settings.Save(filepath.Join(parked, keyFile), keyVersion, current),
			moveCookieFiles(string(p), parked)); err != nil {
			return err
		}
	}
	if current != key {
		if err := settings.Save(p.path(keyFile), keyVersion, key); err != nil {
			return err
		}
	}
	parked := p.path(parkedFolder, key.name())
	if err := moveCookieFiles(parked, string(p)); err != nil {
		return err
	}
	return os.RemoveAll(parked)
}

func moveCookieFiles(from, to string) error {
	for _, file := range cookieFiles {
		if _, err := os.Stat(filepath.Join(from, file)); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(filepath.Join(to, file)), 0o700),
			os.Rename(filepath.Join(from, file), filepath.Join(to, file))); err != nil {
			return err
		}
	}
	return nil
}

func (p profile) parkedKeys() (keys []cookieKey, err error) {
	folders, _ := os.ReadDir(p.path(parkedFolder)) // Most profiles have none.
	for _, folder := range folders {
		var key cookieKey
		if path := p.path(parkedFolder, folder.Name()); hasCookies(path) {
			if err := settings.Load(filepath.Join(path, keyFile), keyVersion, &key); err != nil {
				return nil, err
			}
			keys = append(keys, key)
		}
	}
	return keys, nil
}
