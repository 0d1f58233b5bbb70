package signin

import (
	"context"
	"errors"
	"os"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zalando/go-keyring"

	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/base/settings"
)

const (
	shop     = "https://shop.test"
	password = "c0rrect-horse"
	// rfcKey is the key of RFC 6238's SHA-1 examples.
	rfcKey = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"
)

// fakeKeychain is absent while it has no map.
type fakeKeychain struct {
	keys   map[string]string
	locked error
}

func (k *fakeKeychain) Present(context.Context) bool { return k.keys != nil }

func (k *fakeKeychain) Get(_ context.Context, account string) (string, error) {
	if k.locked == nil && k.keys[account] == "" {
		return "", keyring.ErrNotFound
	}
	return k.keys[account], k.locked
}

func (k *fakeKeychain) Set(_ context.Context, account, secret string) error {
	if k.locked == nil {
		k.keys[account] = secret
	}
	return k.locked
}

func emptyVault(t *testing.T) *Vault {
	return Open(settings.Home(t.TempDir()), &fakeKeychain{}, &redact.Redactor{})
}

func save(t *testing.T, v *Vault, draft Draft) Saved {
	saved, err := v.Save(t.Context(), draft)
	require.NoError(t, err)
	return saved
}

func reveal(t *testing.T, v *Vault, name string, part Part, origin string) string {
	secret, err := v.Reveal(t.Context(), Reference{name, part}, origin)
	require.NoError(t, err)
	return secret.Value
}

var alice = Draft{Name: "shop", Sites: []string{"Shop.test/login"}, Username: "alice", Password: password, TOTP: rfcKey}

func TestTheFileIsEncryptedAndARestartMasksWhatItHolds(t *testing.T) {
	for name, keychain := range map[string]*fakeKeychain{"keychain": {keys: map[string]string{}}, "key file": {}} {
		home := settings.Home(t.TempDir())
		save(t, Open(home, keychain, &redact.Redactor{}), alice)
		stored, err := os.ReadFile(home.Path("signins.json"))
		require.NoError(t, err)
		assert.NotRegexp(t, "horse|alice|shop|GEZD", string(stored))
		if keyFile, err := os.Stat(home.Path("signins.key")); name == "keychain" {
			assert.ErrorIs(t, err, os.ErrNotExist)
		} else {
			assert.Equal(t, os.FileMode(0o600), keyFile.Mode())
		}

		redactor := &redact.Redactor{}
		v := Open(home, keychain, redactor)
		assert.Equal(t, redact.Mask+" "+redact.Mask, redactor.Text(password+" "+rfcKey))
		assert.Equal(t, password, reveal(t, v, "SHOP", Password, shop))
	}
}

func TestALockedKeychainLosesNothing(t *testing.T) {
	home, keychain := settings.Home(t.TempDir()), &fakeKeychain{keys: map[string]string{}, locked: errors.New("dismissed")}
	v := Open(home, keychain, &redact.Redactor{})
	_, err := v.Save(t.Context(), alice)
	require.ErrorContains(t, err, "keychain is locked")
	assert.NoFileExists(t, home.Path("signins.key"))

	keychain.locked = nil
	save(t, v, alice)
	keychain.locked = errors.New("dismissed")
	_, err = v.Reveal(t.Context(), Reference{"shop", Password}, shop)
	require.ErrorContains(t, err, "keychain is locked")
	require.ErrorContains(t, v.Remove(t.Context(), "shop"), "keychain is locked")
	keychain.locked = nil
	assert.Equal(t, password, reveal(t, v, "shop", Password, shop))
}

func TestASecretIsGivenOnlyForItsOwnOrigin(t *testing.T) {
	v := emptyVault(t)
	save(t, v, alice)
	for _, origin := range []string{"http://shop.test", "https://shop.test:8443", "https://www.shop.test", "https://shop.test.other.test", "null", ""} {
		_, err := v.Reveal(t.Context(), Reference{"shop", Password}, origin)
		assert.ErrorContains(t, err, "is saved for https://shop.test", origin)
	}
	for _, site := range []string{"http://shop.test", "*.shop.test", "file:///x", ""} {
		_, err := v.Save(t.Context(), Draft{Name: "other", Sites: []string{site}, Password: password})
		assert.Error(t, err, site)
	}
}

func TestChangingTheSitesNeedsThePasswordAgain(t *testing.T) {
	v := emptyVault(t)
	save(t, v, alice)
	moved := Draft{Name: "shop", Sites: []string{"other.test"}}
	_, err := v.Save(t.Context(), moved)
	require.ErrorContains(t, err, "needs its password again")
	moved.Password = "a-guess-123"
	_, err = v.Save(t.Context(), moved)
	require.ErrorContains(t, err, "its TOTP key cannot move")

	assert.True(t, save(t, v, Draft{Name: "shop", Sites: alice.Sites, Ask: true}).HasCode, "any other change keeps the secrets")
	assert.Equal(t, password, reveal(t, v, "shop", Password, shop))
	moved.Password = password
	assert.Equal(t, Summary{Name: "shop", Sites: []string{"https://other.test"}, HasCode: true}, save(t, v, moved).Summary)
}

func TestACodeFollowsTheRFCAndIsNeverAboutToExpire(t *testing.T) {
	code, _, err := codeAt("otpauth://totp/x?digits=8&secret="+rfcKey, time.Unix(1111111109, 0))
	require.NoError(t, err)
	assert.Equal(t, "07081804", code)

	synctest.Test(t, func(t *testing.T) {
		v := emptyVault(t)
		draft := alice
		draft.TOTP = " gezd gnbv gy3t qojq gezd gnbv gy3t qojq "
		save(t, v, draft)
		first := reveal(t, v, "shop", Code, shop)
		time.Sleep(10 * time.Second)
		again, err := v.Reveal(t.Context(), Reference{"shop", Code}, shop)
		require.NoError(t, err)
		assert.Equal(t, Secret{first, 20 * time.Second}, again)
		time.Sleep(19 * time.Second)
		assert.NotEqual(t, first, reveal(t, v, "shop", Code, shop))
	})
}

func TestAPasswordFromACommand(t *testing.T) {
	v, source := emptyVault(t), t.TempDir()+"/pass"
	saved := save(t, v, Draft{Name: "shop", Sites: []string{shop}, Command: "cat " + source})
	assert.Contains(t, saved.CommandFailure, "No such file")
	_, err := v.Reveal(t.Context(), Reference{"shop", Password}, shop)
	require.ErrorContains(t, err, "exit status 1")
	assert.NotContains(t, err.Error(), "No such file", "what it printed is not for agents")

	require.NoError(t, os.WriteFile(source, []byte(password+"\r\nnotes\n"), 0o600))
	assert.Equal(t, password, reveal(t, v, "shop", Password, shop))
	assert.Equal(t, redact.Mask, v.redactor.Text(password))
}

func TestASignInThatThePersonMadeIsAddedOrUpdatesItsUser(t *testing.T) {
	v := emptyVault(t)
	save(t, v, alice)
	only, found := v.Account(shop, "")
	assert.True(t, found && only.Name == "shop")
	for username, wanted := range map[string]string{"alice": "shop", "bob": "shop.test"} {
		name, err := v.Keep(t.Context(), shop, username, "new-"+username, false)
		require.NoError(t, err)
		assert.Equal(t, wanted, name)
		assert.Equal(t, "new-"+username, reveal(t, v, name, Password, shop))
		account, _ := v.Account(shop, username)
		assert.Equal(t, Summary{Name: name, Sites: []string{shop}, Username: username, HasCode: username == "alice"}, account)
	}
	_, found = v.Account(shop, "")
	assert.False(t, found, "it could be either")
}

func TestNoDamagedByteLosesTheSignIns(t *testing.T) {
	home := settings.Home(t.TempDir())
	v := Open(home, &fakeKeychain{}, &redact.Redactor{})
	save(t, v, alice)
	for _, path := range []string{home.Path("signins.json"), home.Path("signins.key")} {
		whole, err := os.ReadFile(path)
		require.NoError(t, err)
		for at := range whole {
			damaged := slices.Clone(whole)
			damaged[at] ^= 0x10
			require.NoError(t, os.WriteFile(path, damaged, 0o600))
			// The spare bits of base64 can change without harm.
			if known, err := v.List(t.Context()); err == nil {
				require.Len(t, known, 1, "%s", damaged)
				continue
			}
			_, err := v.Save(t.Context(), Draft{Name: "other", Sites: []string{shop}, Password: password})
			require.Error(t, err, "%s", damaged)
			after, _ := os.ReadFile(path)
			require.Equal(t, damaged, after)
		}
		require.NoError(t, os.WriteFile(path, whole, 0o600))
	}
}

func TestADamagedKeyIsKeptEvenWithoutSignIns(t *testing.T) {
	for _, damaged := range []string{`{"version":1,"data":"0123`, `{"version":1,"data":"0123"}`} {
		v := emptyVault(t)
		require.NoError(t, os.WriteFile(v.storage.keyPath, []byte(damaged), 0o600))
		_, err := v.Save(t.Context(), alice)
		require.ErrorContains(t, err, "signins.key is damaged")
		after, _ := os.ReadFile(v.storage.keyPath)
		assert.Equal(t, damaged, string(after))
	}
}

func TestARenamedSignInKeepsItsSecretsAndReplacesNoOther(t *testing.T) {
	v, sites := emptyVault(t), []string{shop}
	save(t, v, Draft{Name: "shop", Sites: sites, Password: password, TOTP: rfcKey})
	save(t, v, Draft{Name: "mail", Sites: sites, Password: "an0ther-one"})
	_, err := v.Save(t.Context(), Draft{OldName: "shop", Name: "Mail", Sites: sites})
	require.ErrorContains(t, err, "named Mail exists")
	_, err = v.Save(t.Context(), Draft{OldName: "gone", Name: "mail", Sites: sites})
	require.ErrorContains(t, err, "No sign-in is saved as “gone”")

	assert.True(t, save(t, v, Draft{OldName: "shop", Name: "store", Sites: sites}).HasCode)
	assert.Len(t, v.For(shop), 2)
	assert.Equal(t, password, reveal(t, v, "store", Password, shop))
	assert.Equal(t, []bool{true, false, false},
		[]bool{v.HasPassword("store", password), v.HasPassword("mail", password), v.HasPassword("shop", password)})
}
