package signin

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"

	"github.com/zalando/go-keyring"

	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/settings"
)

const (
	fileVersion = 1
	keyBytes    = 32
)

// sealedFile is signins.json.
type sealedFile struct {
	// Account names the key in the keychain. It is empty when the key is in a file.
	Account string `json:"account,omitzero"`
	// Sealed is the list of entries, as JSON under AES-256-GCM.
	Sealed []byte `json:"sealed"`
}

// storage is the encrypted file and its key.
type storage struct {
	path, keyPath string
	keychain      Keychain
}

// opened is the file's content, with what it takes to write it again. Its key is nil while there is no file.
type opened struct {
	entries []entry
	account string
	key     cipher.AEAD
}

func (s storage) read(ctx context.Context) (content opened, err error) {
	var file *sealedFile
	if err := settings.Load(s.path, fileVersion, &file); err != nil || file == nil {
		return content, err
	}
	key, err := s.findKey(ctx, file.Account)
	if err != nil {
		return content, err
	}
	var plain []byte
	if content.key, err = cipherFor(key); err == nil {
		plain, err = content.key.Open(nil, nil, file.Sealed, nil)
	}
	if err != nil || json.Unmarshal(plain, &content.entries) != nil {
		return content, phrase.New(
			"{path} is damaged, or its key is another. Restore both from a backup, or delete it to start afresh.", s.path)
	}
	content.account = file.Account
	return content, nil
}

func (s storage) findKey(ctx context.Context, account string) (key string, err error) {
	if account == "" {
		if err = settings.Load(s.keyPath, fileVersion, &key); err == nil && key == "" {
			err = phrase.New(
				"{key} is missing, so the saved sign-ins cannot be read. Restore it, or delete {path} to start afresh.",
				s.keyPath, s.path)
		}
		return key, err
	}
	if !s.keychain.Present(ctx) {
		return "", locked(errors.New("this session has none"))
	}
	key, err = s.keychain.Get(ctx, account)
	if errors.Is(err, keyring.ErrNotFound) {
		return "", phrase.New(
			"The system’s keychain lacks the key to the saved sign-ins. Restore it, or delete {path} to start afresh.", s.path)
	}
	return key, locked(err)
}

func locked(cause error) error {
	if cause == nil {
		return nil
	}
	return phrase.New(
		"The system’s keychain is locked or out of reach ({cause}). Nothing is lost: unlock it and try again.", cause)
}

func (s storage) write(ctx context.Context, content opened) (err error) {
	if content.key == nil {
		if content.account, content.key, err = s.newKey(ctx); err != nil {
			return err
		}
	}
	plain, err := json.Marshal(content.entries)
	if err != nil {
		return err
	}
	return settings.Save(s.path, fileVersion, sealedFile{content.account, content.key.Seal(nil, nil, plain, nil)})
}

func (s storage) newKey(ctx context.Context) (account string, _ cipher.AEAD, err error) {
	random := make([]byte, keyBytes)
	_, _ = rand.Read(random) // It never fails.
	key := hex.EncodeToString(random)
	if s.keychain.Present(ctx) {
		// A unique name keeps two homes apart, and survives a move of the folder.
		account = "sign-ins-" + rand.Text()
		err = locked(s.keychain.Set(ctx, account, key))
	} else {
		key, err = s.keepKey(key)
	}
	if err != nil {
		return "", nil, err
	}
	sealer, err := cipherFor(key)
	return account, sealer, err
}

// keepKey stores a new key, or returns the file's own, which may be needed to open a backup of the sign-ins.
func (s storage) keepKey(key string) (kept string, err error) {
	if err := settings.Load(s.keyPath, fileVersion, &kept); err != nil {
		return "", err
	}
	if kept == "" {
		return key, settings.Save(s.keyPath, fileVersion, key)
	}
	if bytes, err := hex.DecodeString(kept); err != nil || len(bytes) != keyBytes {
		return "", settings.Damaged(s.keyPath, errors.New("it holds no key"))
	}
	return kept, nil
}

func cipherFor(key string) (cipher.AEAD, error) {
	bytes, err := hex.DecodeString(key)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(bytes)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}
