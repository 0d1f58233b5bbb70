package signin

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/zalando/go-keyring"
	"golang.org/x/sync/singleflight"
)

const (
	keychainService = "Pillion"
	identityAccount = "keychain identity"
	// keychainTimeout is how long the person has to answer the system's prompt to unlock.
	keychainTimeout = 20 * time.Second
)

// Keychain is where the system keeps secrets for its user.
type Keychain interface {
	Present(ctx context.Context) bool
	// Get returns keyring.ErrNotFound for an account that it lacks.
	Get(ctx context.Context, account string) (string, error)
	Set(ctx context.Context, account, secret string) error
}

// System is the Secret Service, the macOS keychain or the Windows credential manager.
type System struct{ calls singleflight.Group }

// Get implements Keychain.
func (s *System) Get(ctx context.Context, account string) (string, error) {
	return s.await(ctx, "get "+account, func() (any, error) { return keyring.Get(keychainService, account) })
}

// Set implements Keychain.
func (s *System) Set(ctx context.Context, account, secret string) error {
	_, err := s.await(ctx, "set "+account, func() (any, error) { return "", keyring.Set(keychainService, account, secret) })
	return err
}

// Identity returns a random text that Pillion keeps in the keychain, or "" if there is none or it stays locked.
func (s *System) Identity(ctx context.Context) string {
	if !s.Present(ctx) {
		return ""
	}
	// Several profiles may start at once, and must all get the same.
	identity, _ := s.await(ctx, identityAccount, func() (any, error) {
		identity, err := keyring.Get(keychainService, identityAccount)
		if errors.Is(err, keyring.ErrNotFound) {
			identity = rand.Text()
			err = keyring.Set(keychainService, identityAccount, identity)
		}
		if err != nil {
			return "", err
		}
		return identity, nil
	})
	return identity
}

// await puts a timeout on a call that blocks while a prompt is open. Later callers share the call, so that
// there is only one prompt.
func (s *System) await(ctx context.Context, name string, call func() (any, error)) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, keychainTimeout, errors.New("it did not answer"))
	defer cancel()
	select {
	case result := <-s.calls.DoChan(name, call):
		secret, _ := result.Val.(string)
		return secret, result.Err
	case <-ctx.Done():
		// A prompt that was lost would otherwise block every later call.
		s.calls.Forget(name)
		return "", context.Cause(ctx)
	}
}
